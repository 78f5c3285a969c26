"""What people see: reprs and progress bars."""

from . import _core

# Each makes a copy that grows with the model or the runs.
_NOT_SHOWN = frozenset(
    {"state_names", "action_names", "policies", "curve", "rounds", "trajectories"}
)


def describe(result: object) -> str:
    shown = []
    for kind in reversed(type(result).__mro__):
        for name, member in vars(kind).items():
            if not isinstance(member, property) or name in _NOT_SHOWN:
                continue
            value = getattr(result, name)
            if name == "digest":
                shown.append(f"digest={value:#018x}")
            elif isinstance(value, float):
                shown.append(f"{name}={value:.6g}")
            elif isinstance(value, int | str | _core.Summary | _core.OffPolicyEstimate) or (
                name == "warnings" and value
            ):
                shown.append(f"{name}={value!r}")
    return f"{type(result).__name__}({', '.join(shown)})"


class Bar:
    """Shows on a terminal or in a notebook, and leaves no trace."""

    def __init__(self, name: str) -> None:
        from tqdm.auto import tqdm

        layout = "{l_bar}{bar}| {elapsed}<{remaining}"
        self._bar = tqdm(desc=name, total=1.0, leave=False, disable=None, bar_format=layout)

    def __call__(self, fraction: float) -> None:
        self._bar.update(min(fraction, 1.0) - self._bar.n)

    def close(self) -> None:
        self._bar.close()
