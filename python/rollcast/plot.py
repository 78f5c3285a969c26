"""Figures of results, on Matplotlib. Each function draws on `ax`, or a new figure, and returns it.

A band is a 95% interval of the mean. Pass several results as a dict from their labels.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ._core import DaggerResult, LearnResult, Mdp, PlayResult
from ._policies import make

__all__ = ["gap_by_horizon", "gap_by_round", "grid", "learning", "regret"]

_Result = TypeVar("_Result")
_Point = tuple[float, float, float]  # x, the mean, and its standard error.


def _named(results: _Result | Mapping[Any, _Result]) -> Mapping[Any, _Result]:
    return results if isinstance(results, Mapping) else {"": results}


def _axes(ax: Axes | None) -> Axes:
    return ax or plt.subplots(layout="constrained")[1]


def _bands(
    ax: Axes | None, curves: Mapping[str, Sequence[_Point]], x: str, y: str, **style: Any
) -> Axes:
    ax = _axes(ax)
    for label, points in curves.items():
        at, mean, error = np.transpose(points)
        (line,) = ax.plot(at, mean, label=str(label).replace("$", r"\$"), **style)
        ax.fill_between(
            at,
            mean - 1.96 * error,
            mean + 1.96 * error,
            color=line.get_color(),
            alpha=0.2,
            linewidth=0,
        )
    ax.set(xlabel=x, ylabel=y)
    if any(curves):
        ax.legend()
    return ax


def regret(results: PlayResult | Mapping[Any, PlayResult], *, ax: Axes | None = None) -> Axes:
    """The mean pseudo-regret by round."""
    curves = {
        label: [
            (p.round, p.pseudo_regret.mean, p.pseudo_regret.standard_error) for p in result.curve
        ]
        for label, result in _named(results).items()
    }
    return _bands(ax, curves, "Round", "Regret")


def learning(
    results: LearnResult | Mapping[Any, LearnResult],
    *,
    returns: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """The learned policies' exact value, or the `returns` while learning, under the optimum."""
    named = _named(results)
    curves = {
        label: [
            (p.time, s.mean, s.standard_error)
            for p in result.curve
            for s in [p.mean_return if returns else p.value]
        ]
        for label, result in named.items()
    }
    first = next(iter(named.values()))
    ax = _bands(
        ax,
        curves,
        "Episodes" if first.counts_episodes else "Steps",
        "Return while learning" if returns else "Value of the learned policy",
    )
    ax.axhline(first.optimal_value, color="grey", linestyle="--", linewidth=1)
    return ax


def gap_by_round(
    results: DaggerResult | Mapping[Any, DaggerResult], *, ax: Axes | None = None
) -> Axes:
    """How far the learner is behind an expert that is a table, after each round."""
    curves = {
        label: [(i + 1.0, r.gap, r.standard_error) for i, r in enumerate(result.rounds)]
        for label, result in _named(results).items()
    }
    if any(np.isnan(result.expert_value) for result in _named(results).values()):
        raise ValueError("the expert is a function, whose value is unknown; make a Policy of it")
    ax = _bands(ax, curves, "Round", "Gap to the expert", marker="o")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def gap_by_horizon(
    results: Mapping[str, Mapping[int, DaggerResult]], *, ax: Axes | None = None
) -> Axes:
    """Each method's gap at several horizons, on logarithmic axes and with its slope there."""
    curves = {}
    for label, by_horizon in results.items():
        points = [(float(h), r.gap, r.standard_error) for h, r in sorted(by_horizon.items())]
        horizons, gaps, _ = np.transpose(points)
        if len(points) > 1 and (gaps > 0).all():
            label += f" (slope {np.polyfit(np.log(horizons), np.log(gaps), 1)[0]:.1f})"
        curves[label] = points
    ax = _bands(ax, curves, "Horizon", "Gap to the expert", marker="o")
    ax.set(xscale="log", yscale="log")
    ticks = sorted({horizon for by_horizon in results.values() for horizon in by_horizon})
    ax.set_xticks(ticks, [str(horizon) for horizon in ticks])
    ax.set_xticks([], minor=True)
    return ax


def grid(
    mdp: Mdp,
    policy: Any = None,
    *,
    values: ArrayLike | None = None,
    visits: ArrayLike | None = None,
    step: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """A built-in's map, with a policy's likeliest actions, shaded by `values` or by `visits`.

    Those two are [state] or [step, state], as `state_values` and `Occupancy.visits` are.
    """
    if not mdp.grid or mdp.instances > 1:
        raise ValueError("the model has no map; expected one instance of a built-in on a grid")
    if values is not None and visits is not None:
        raise ValueError("both values and visits are given; expected one to shade the map")
    ax = _axes(ax)
    shape = len(mdp.grid), len(mdp.grid[0])
    shade = np.asarray(next((x for x in (values, visits) if x is not None), np.zeros(mdp.states)))
    shade = shade[step] if shade.ndim == 2 else shade
    image = ax.imshow(shade[: shape[0] * shape[1]].reshape(shape), cmap="Blues", alpha=0.7)
    if values is not None or visits is not None:
        ax.figure.colorbar(image, ax=ax, label="Value" if visits is None else "Visits")
    for (row, column), cell in np.ndenumerate([list(line) for line in mdp.grid]):
        if cell not in ".F":
            ax.text(column - 0.42, row - 0.42, cell, va="top", fontsize="small", fontweight="bold")
    if policy is not None:
        _draw_actions(ax, mdp, make(mdp, policy).probabilities(mdp), step)
    ax.set(xticks=[], yticks=[])
    return ax


def _draw_actions(ax: Axes, mdp: Mdp, table: Any, step: int) -> None:
    if not mdp.action_symbols:
        raise ValueError("the model's actions have no symbols to draw")
    width = len(mdp.grid[0])
    for state, row in enumerate(table[step] if table.ndim == 3 else table):
        outcomes = [o for action in range(mdp.actions) for o in mdp.outcomes(state, action)]
        if all(o.terminal and o.next_state == state for o in outcomes):
            continue
        likeliest = "".join(
            mdp.action_symbols[action] for action in np.flatnonzero(row == row.max())
        )
        ax.text(state % width, state // width, likeliest, ha="center", va="center")
