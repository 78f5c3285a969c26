"""Times one workload in one peer."""

import argparse
import importlib
import json
import statistics
import time
from collections.abc import Callable

import context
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
CONTEXT: dict[str, Callable[[], Case]] = {
    "numpy": lambda: context.numpy_steps(lake(), 4_096, 1_000),
    "gymnasium": lambda: context.gymnasium_steps(64, 1_000),
}


def build(workload: str, impl: str, scale: int, options: Options) -> Case:
    if impl in CONTEXT:
        return CONTEXT[impl]()
    family, function, arguments = WORKLOADS[workload]
    module = importlib.import_module(f"{family}_{impl}")
    return getattr(module, function)(*arguments(scale), options)


def device(impl: str) -> str:
    return importlib.import_module("jax").devices()[0].device_kind if impl == "jax" else "cpu"


def measure(case: Case) -> tuple[float, float]:
    """Returns the median seconds and the check. The first run compiles and is not timed."""
    result, times = case.run(), []
    for _ in range(REPEATS):
        begin = time.perf_counter()
        result = case.run()
        times.append(time.perf_counter() - begin)
    return statistics.median(times), case.check(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("--impl", choices=["jax", "numba", *CONTEXT], default="jax")
    parser.add_argument("--json", action="store_true", help="print one JSON line")
    parser.add_argument(
        "--rng",
        choices=["hash", "threefry2x32", "rbg", "unsafe_rbg"],
        default="hash",
        help="JAX only: the random number generator",
    )
    parser.add_argument("--unroll", type=int, default=1, help="JAX only: steps per loop iteration")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the batch; 16 for a GPU")
    args = parser.parse_args()
    if args.impl in CONTEXT and args.workload != "lake-step":
        parser.error(f"--impl {args.impl} runs only lake-step")
    if min(args.unroll, args.scale) < 1:
        parser.error("--unroll and --scale must be at least 1")

    case = build(args.workload, args.impl, args.scale, Options(args.rng, args.unroll))
    seconds, check = measure(case)
    report = {
        "workload": args.workload,
        "impl": args.impl,
        "device": device(args.impl),
        "work": case.work,
        "seconds": seconds,
        "per_second": case.work / seconds,
        "check": check,
    }
    summary = "{workload} {impl} on {device}: {per_second:,.0f}/s, check {check:.6g}"
    print(json.dumps(report) if args.json else summary.format(**report))


if __name__ == "__main__":
    main()
