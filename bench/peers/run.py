"""Times one workload in one peer."""

import argparse
import fcntl
import importlib
import itertools
import json
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path

import libraries
from problems import Case, Options, garnets, lake

REPEATS = 5
ENVS = 65_536
FOLDED, PLAIN = True, False  # Whether the policy is folded into the transition table.

# Workload: family module, function, and a builder of that function's arguments at scale k.
WORKLOADS: dict[str, tuple[str, str, Callable[[int], tuple]]] = {
    "lake-stats": ("rollout", "statistics", lambda k: (lake(), k * ENVS, 1_000, FOLDED)),
    "lake-record": ("rollout", "record", lambda k: (lake(), k * ENVS, 256, FOLDED)),
    "lake-step": ("rollout", "single_steps", lambda k: (lake(), k * 4_096, 1_000)),
    "garnet-many": (
        "rollout",
        "statistics",
        lambda k: (garnets(k * 4_096, 64), k * ENVS, 1_000, PLAIN),
    ),
    "garnet-big": ("rollout", "statistics", lambda k: (garnets(1, 10**6), k * ENVS, 256, PLAIN)),
    "solve-many": ("solve", "solve", lambda k: (garnets(k * 4_096, 64), 0.95, 1e-6)),
    "bandit-ucb": ("bandit", "ucb", lambda k: (k * 4_096, 10, 2_000)),
    "bandit-thompson": ("bandit", "thompson", lambda k: (k * 4_096, 10, 2_000)),
    "linucb": ("bandit", "linucb", lambda k: (k * 1_024, 10, 8, 500)),
    "dagger": ("rollout", "dagger", lambda k: (lake(), k * ENVS, 100, 10)),
}
# The slower libraries take a smaller batch, which does not change their speed.
LIBRARIES: dict[tuple[str, str], Callable[[], Case]] = {
    ("lake-stats", "gymnax"): lambda: libraries.gymnax_statistics(8_192, 1_000),
    ("lake-step", "gymnax"): lambda: libraries.gymnax_steps(4_096, 1_000),
    ("lake-step", "numpy"): lambda: libraries.numpy_steps(lake(), 4_096, 1_000),
    ("lake-step", "envpool"): lambda: libraries.envpool_steps(1_024, 1_000),
    ("lake-step", "gymnasium"): lambda: libraries.gymnasium_steps(64, 1_000),
}
TUNED = ["jax", "numba"]


@cache
def arguments(workload: str, scale: int) -> tuple:
    return WORKLOADS[workload][2](scale)


def build(workload: str, impl: str, scale: int, options: Options) -> Case:
    if impl not in TUNED:
        return LIBRARIES[workload, impl]()
    family, function, _ = WORKLOADS[workload]
    module = importlib.import_module(f"{family}_{impl}")
    return getattr(module, function)(*arguments(workload, scale), options)


def device(impl: str) -> str:
    return importlib.import_module("jax").devices()[0].device_kind if impl == "jax" else "cpu"


class Turns:
    """Programs that share a folder compile side by side, and then are timed one at a time."""

    def __init__(self, folder: Path) -> None:
        self.machine, self.queue = ((folder / name).open("w") for name in ("machine", "queue"))
        fcntl.flock(self.machine, fcntl.LOCK_SH)

    @contextmanager
    def alone(self) -> Iterator[None]:
        fcntl.flock(self.queue, fcntl.LOCK_SH)
        fcntl.flock(self.machine, fcntl.LOCK_EX)
        yield
        fcntl.flock(self.machine, fcntl.LOCK_UN)
        fcntl.flock(self.queue, fcntl.LOCK_EX)  # Waits until all in the queue have had their turn.
        fcntl.flock(self.queue, fcntl.LOCK_UN)
        fcntl.flock(self.machine, fcntl.LOCK_SH)


def measure(case: Case, turns: Turns | None) -> tuple[float, float]:
    """Returns the median seconds and the check. The first run compiles and is not timed."""
    result, times = case.run(), []
    with turns.alone() if turns else nullcontext():
        for _ in range(REPEATS):
            begin = time.perf_counter()
            result = case.run()
            times.append(time.perf_counter() - begin)
    return statistics.median(times), case.check(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument(
        "--impl", choices=sorted({*TUNED, *(impl for _, impl in LIBRARIES)}), default="jax"
    )
    parser.add_argument("--json", action="store_true", help="print a JSON line for each variant")
    parser.add_argument(
        "--rng",
        nargs="+",
        choices=["hash", "threefry2x32", "rbg", "unsafe_rbg"],
        default=["hash"],
        help="JAX only: the random number generators to try",
    )
    parser.add_argument(
        "--unroll", nargs="+", type=int, default=[1], help="JAX only: steps per loop iteration"
    )
    parser.add_argument("--scale", type=int, default=1, help="multiplies the batch; 16 for a GPU")
    parser.add_argument(
        "--turns",
        type=Path,
        help="a folder for locks, shared with other runs that must wait while this one is timed",
    )
    args = parser.parse_args()
    if args.impl not in TUNED and (args.workload, args.impl) not in LIBRARIES:
        parser.error(f"{args.impl} has no {args.workload}")
    if min(*args.unroll, args.scale) < 1:
        parser.error("--unroll and --scale must be at least 1")

    turns = Turns(args.turns) if args.turns else None
    for rng, unroll in itertools.product(args.rng, args.unroll):
        case = build(args.workload, args.impl, args.scale, Options(rng, unroll))
        seconds, check = measure(case, turns)
        report = {
            "workload": args.workload,
            "impl": args.impl,
            "rng": rng,
            "unroll": unroll,
            "device": device(args.impl),
            "work": case.work,
            "seconds": seconds,
            "per_second": case.work / seconds,
            "check": check,
        }
        summary = "{workload} {impl} on {device}: {per_second:,.0f}/s, check {check:.6g}"
        print(json.dumps(report) if args.json else summary.format(**report), flush=True)


if __name__ == "__main__":
    main()
