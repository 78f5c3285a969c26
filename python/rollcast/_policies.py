"""Makes a Policy of a name, a file, an array or a function."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import host_array, indices
from ._core import InvalidArgument, Mdp, Policy, solve


def make(mdp: Mdp, given: Any, per_step: bool = False, observes: bool = False) -> Policy:
    if isinstance(given, Policy):
        return given
    if isinstance(given, str) and given == "uniform":
        return Policy.uniform()
    if isinstance(given, str) and given == "optimal":
        if mdp.stands_in:
            raise InvalidArgument("there is no model to solve for the optimal policy; pass one")
        return solve(mdp).policy
    if isinstance(given, str | os.PathLike):
        return Policy._load(given, mdp)
    if observes and not mdp.observations:
        raise InvalidArgument("the policy goes by observations, and the model has none")
    rows = mdp.observations if observes else mdp.states
    table = _tabulate(mdp, given, rows, per_step) if callable(given) else host_array(given)
    stochastic = _holds_probabilities(mdp, table, rows)
    instances, steps = _leading_axes(mdp, table.shape[: -2 if stochastic else -1], per_step)
    if not stochastic:
        # As in Policy.actions, -1 draws among the available actions.
        table = indices(np.where(table == -1, np.int64(2**32 - 1), table), "actions")
    return Policy._from_table(mdp, table, stochastic, instances, steps, observes)


def _tabulate(mdp: Mdp, function: Callable[..., Any], rows: int, per_step: bool) -> NDArray[Any]:
    if per_step and not mdp.horizon:
        raise InvalidArgument("a policy for each step needs a horizon")
    shape = (mdp.instances, mdp.horizon or 1 if per_step else 1, rows)

    def ask() -> NDArray[Any]:
        instances, steps, states = np.indices(shape).reshape(3, -1)
        more = {"steps": steps} if per_step else {}
        if mdp.instances > 1:
            more["instances"] = instances
        return host_array(function(states, **more))

    answers = ask()
    count = np.prod(shape)
    if answers.shape not in {(count,), (count, mdp.actions)}:
        raise InvalidArgument(
            f"the policy returned the shape {answers.shape}; expected {count} actions, "
            f"or probabilities of the shape ({count}, {mdp.actions})"
        )
    if answers.ndim == 2:
        return answers.reshape(*shape, -1).astype(np.float64)
    # One draw for each state would silently stand for all its visits.
    if not np.array_equal(answers, ask()):
        raise InvalidArgument("the policy draws its actions; expected it to return probabilities")
    return indices(answers, "actions").reshape(shape)


def _holds_probabilities(mdp: Mdp, table: NDArray[Any], rows: int) -> bool:
    as_probabilities = 2 <= table.ndim <= 4 and table.shape[-2:] == (rows, mdp.actions)
    as_actions = 1 <= table.ndim <= 3 and table.shape[-1] == rows
    if as_probabilities and as_actions:
        if table.dtype.kind in "fb" or (
            table.ndim == 2 and rows not in (mdp.horizon, mdp.instances)
        ):
            return True
        if (table >= 0).all() and (table.sum(axis=-1) == 1).all():
            raise InvalidArgument(
                "the policy may hold actions or probabilities; expected floats for probabilities, "
                "or Policy(mdp, function, per_step=True) for actions"
            )
        return False
    if as_probabilities or as_actions:
        return as_probabilities
    raise InvalidArgument(
        f"the policy has the shape {table.shape}; expected actions [..., {rows}] "
        f"or probabilities [..., {rows}, {mdp.actions}]"
    )


def _leading_axes(mdp: Mdp, axes: tuple[int, ...], per_step: bool) -> tuple[int, int]:
    if len(axes) != 1:
        return (axes[0], axes[1]) if axes else (1, 1)
    if per_step or axes[0] != mdp.instances:
        return 1, axes[0]
    if axes[0] > 1 and axes[0] == mdp.horizon:
        raise InvalidArgument("the policy's first axis may be of instances or of steps; give both")
    return axes[0], 1
