"""Times rollcast and its peers one after the other, and checks that their answers agree."""

import argparse
import sys
from pathlib import Path

from launch import (
    LIBRARIES,
    WORKLOADS,
    Figures,
    LaunchError,
    Peer,
    checks_agree,
    run_jax_on_gpu,
    run_peer,
    run_rollcast,
)
from tables import format_table, millions

Launches = dict[Peer, list[Figures]]


def time_on_cpu(bench: Path, workload: str, scale: int, launches: int) -> tuple[Figures, Launches]:
    """The programs take turns, so that a busy spell of the machine hits them alike."""
    own: list[Figures] = []
    peers: Launches = {}
    for launch in range(launches):
        print(f"timing {workload}, launch {launch + 1}", file=sys.stderr)
        own.append(run_rollcast(bench, "cpu", scale, workloads=[workload])[workload])
        for impl in ["numba", "jax", *(LIBRARIES.get(workload, []) if launch == 0 else [])]:
            for peer, figures in run_peer(workload, scale, [f"--impl={impl}"], "cpu").items():
                peers.setdefault(peer, []).append(figures)
    return fastest(own), peers


def time_on_gpu(bench: Path, workloads: list[str], scale: int) -> list[tuple[Figures, Launches]]:
    ours = run_rollcast(bench, "cuda", scale, workloads=workloads)
    return [
        (ours[workload], {peer: [figures] for peer, figures in variants.items()})
        for workload, variants in run_jax_on_gpu(workloads, scale).items()
    ]


def fastest(launches: list[Figures]) -> Figures:
    return max(launches, key=lambda figures: figures.per_second)


def compare(bench: Path, backend: str, workloads: list[str], scale: int, launches: int) -> bool:
    """Prints the table, and returns whether every launch of every peer agreed with rollcast."""
    if backend == "cuda":
        timed = time_on_gpu(bench, workloads, scale)
    else:
        timed = [time_on_cpu(bench, workload, scale, launches) for workload in workloads]
    rows = [["Workload", "Program", "Million/s", "rollcast's lead", "Check", "Agrees"]]
    all_agree = True
    for workload, (own, peers) in zip(workloads, timed, strict=True):
        rows.append(
            [workload, f"rollcast {backend}", millions(own.per_second), "-", f"{own.check:.5f}", ""]
        )
        for peer, runs in peers.items():
            best = fastest(runs)
            agrees = all(checks_agree(workload, scale, own, figures) for figures in runs)
            all_agree &= agrees
            speeds = [millions(best.per_second), f"{own.per_second / best.per_second:.2f}x"]
            rows.append(["", str(peer), *speeds, f"{best.check:.5f}", "yes" if agrees else "NO"])
    print(format_table(rows))
    return all_agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, help="the rollcast_bench program")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the batch; 16 for a GPU")
    parser.add_argument("--launches", type=int, default=3, help="on a CPU; the best counts")
    args = parser.parse_args()
    if min(args.scale, args.launches) < 1:
        parser.error("--scale and --launches must be at least 1")

    try:
        if not compare(
            args.bench.resolve(), args.backend, args.workloads, args.scale, args.launches
        ):
            sys.exit("error: the check values differ by more than sampling error")
    except LaunchError as error:
        sys.exit(f"{error.output}error: {error}")


if __name__ == "__main__":
    main()
