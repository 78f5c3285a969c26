"""Makes models of names, files, arrays and Gymnasium's tables."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import host_array, indices, reals
from ._core import Context, Family, InvalidArgument, Mdp, built_ins


def spec(name: str, **parameters: Any) -> str:
    """The text for a built-in model, bandit or agent, such as "sarsa:step_size=0.5"."""

    def text(value: Any) -> str:
        if isinstance(value, bool | np.bool_):
            return str(value).lower()
        return "/".join(map(str, np.ravel(value)))

    listed = ",".join(f"{key}={text(value)}" for key, value in parameters.items())
    return f"{name}{',' if ':' in name else ':'}{listed}" if listed else name


def family(
    source: str | os.PathLike[str],
    *,
    horizon: int | EllipsisType | None = ...,
    discount: float | None = None,
    seed: int = 0,
    actions_first: bool = False,
    **parameters: Any,
) -> Family:
    """As `load`, but the instances are made on demand: `for chunk in family(...).chunks()`."""
    name = str(source) if isinstance(source, str) else str(Path(source).absolute())
    own = next(
        (b.parameters for b in built_ins() if b.name == name.partition(":")[0].lower()), None
    )
    if own is None and parameters:
        raise TypeError(f"{name} is not a built-in, and takes no {next(iter(parameters))}")
    if own and "horizon=" in own and horizon not in (..., None) and "horizon=" not in name:
        parameters["horizon"] = horizon
    made = Family(spec(name, **parameters), seed=seed, actions_first=actions_first)
    if horizon is not ...:
        made = made.with_horizon(horizon)
    return made if discount is None else made.with_discount(discount)


def load(
    source: str | os.PathLike[str],
    *,
    horizon: int | EllipsisType | None = ...,
    discount: float | None = None,
    seed: int = 0,
    actions_first: bool = False,
    context: Context | None = None,
    **parameters: Any,
) -> Mdp:
    """A file, or one of `built_ins()` with its parameters: `load("frozenlake", size=8)`.

    `horizon` and `discount` replace the model's own, and a horizon of None removes it. `seed` draws
    a generated model. `actions_first` says that the P of a .npz is [A, S, S].
    """
    return family(
        source,
        horizon=horizon,
        discount=discount,
        seed=seed,
        actions_first=actions_first,
        **parameters,
    ).make(context=context)


def chunks(instances: Family, size: int, context: Context | None) -> Iterator[Mdp]:
    for offset in range(0, len(instances), size):
        yield instances.make(offset, min(size, len(instances) - offset), context=context)


def _is_sparse(given: Any) -> bool:
    return hasattr(given, "tocoo") or (
        (isinstance(given, list | tuple) or getattr(given, "dtype", "") == "O")
        and any(hasattr(part, "tocoo") for part in given)
    )


def _sparse(given: Any, axes: str | None) -> tuple[Any, ...]:
    """Of one matrix [S * A, S] or [A * S, S], or of a matrix [S, S] for each action."""
    from scipy import sparse

    listed = not hasattr(given, "tocoo")
    axes = axes or ("asn" if listed else "san")
    if axes not in (["asn"] if listed else ["san", "asn"]):
        raise InvalidArgument(f"these sparse matrices cannot have the axes {axes!r}")
    matrix = (
        sparse.vstack([sparse.coo_array(part) for part in given]) if listed else given
    ).tocoo()
    rows, states = matrix.shape
    if states == 0 or rows % states or (listed and rows != len(given) * states):
        raise InvalidArgument(f"a sparse array has the shape {matrix.shape}; expected [S * A, S]")
    shape = [rows // states, states] if axes == "asn" else [states, rows // states]
    places = np.column_stack([*np.unravel_index(matrix.row, shape), matrix.col])
    return axes, [*shape, states], reals(matrix.data), indices(places, "indices")


def _dense(name: str, given: Any, forms: Sequence[str]) -> tuple[Any, ...]:
    array = host_array(given)
    for axes in forms:
        if len(axes) == array.ndim:
            return axes, list(array.shape), reals(array), None
    raise InvalidArgument(
        f"{name} has the shape {array.shape}; expected the axes {' or '.join(map(repr, forms))}"
    )


def from_arrays(
    P: Any,
    R: Any,
    *,
    start: ArrayLike | None = None,
    terminal: ArrayLike | None = None,
    axes: str | None = None,
    reward_axes: str | None = None,
    deviation: Any = None,
    observation: Any = None,
    horizon: int | None = None,
    discount: float = 1.0,
    state_names: Sequence[str] = (),
    action_names: Sequence[str] = (),
) -> Mdp:
    arrays = {"transition": _sparse(P, axes) if _is_sparse(P) else _dense("P", P, [axes or "san"])}
    layout, shape = arrays["transition"][:2]
    if axes is None and shape[layout.index("s")] != shape[-1]:
        raise InvalidArgument(
            f'P has the shape {tuple(shape)}; expected [S, A, S], or axes="asn" for [A, S, S]'
        )
    leading = "".join(axis for axis in layout if axis in "ih")
    forms = (
        [reward_axes] if reward_axes else [layout, leading + "sa", *([] if leading else ["s"]), ""]
    )
    for name, given in [("reward", R), ("deviation", deviation)]:
        if hasattr(given, "tocoo") and given.shape == (shape[-1], shape[layout.index("a")]):
            given = given.toarray()
        if given is not None:
            own_axes = reward_axes or (layout if hasattr(given, "tocoo") and axes else None)
            arrays[name] = (
                _sparse(given, own_axes) if _is_sparse(given) else _dense(name, given, forms)
            )
    for name, given, own in [
        ("start", start, ["s", "is"]),
        ("terminal", terminal, ["s", "is"]),
        ("observation", observation, ["no"]),
    ]:
        if given is not None:
            arrays[name] = _dense(name, given, own)
    names = [list(map(str, listed)) for listed in (state_names, action_names)]
    mdp = Mdp._from_arrays(arrays, names).with_discount(discount)
    return mdp if horizon is None else mdp.with_horizon(horizon)


def from_gymnasium(env: Any, *, start: ArrayLike | None = None) -> Mdp:
    inner = env.unwrapped
    if not hasattr(inner, "P"):
        raise InvalidArgument(f"{inner} has no P table")
    if getattr(inner, "fickle_passenger", False):
        raise InvalidArgument("a fickle passenger is not in Taxi's P table")
    if start is None and (start := getattr(inner, "initial_state_distrib", None)) is None:
        raise InvalidArgument(f"{inner} has no initial_state_distrib; give start=")

    def items(table: Any) -> Any:
        return table.items() if hasattr(table, "items") else enumerate(table)

    rows = [
        (state, action, next_state, probability, reward, terminal)
        for state, actions in items(inner.P)
        for action, outcomes in items(actions)
        for probability, next_state, reward, terminal in outcomes
    ]
    state, action, next_state, probability, reward, terminal = np.array(rows, dtype=float).T
    mdp = Mdp.from_outcomes(state, action, next_state, probability, reward, terminal, start)
    limits = []
    while env is not inner:
        limits.append(vars(env).get("_max_episode_steps"))
        env = env.env
    return mdp.with_horizon(min(filter(None, limits), default=None))


def reduce(mdp: Mdp) -> tuple[Any, ...]:
    """A pickle holds the model's .npz, which every later version reads."""
    with tempfile.TemporaryDirectory() as folder:
        mdp.save(file := Path(folder, "model.npz"))
        return unpickle, (file.read_bytes(), mdp.grid, mdp.action_symbols)


def unpickle(saved: bytes, grid: list[str], action_symbols: list[str]) -> Mdp:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "model.npz")).write_bytes(saved)
        return load(file)._drawn_as(grid, action_symbols)
