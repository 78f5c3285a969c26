"""Times rollcast and its peers one after the other, and checks that their answers agree."""

import argparse
import sys
from pathlib import Path

from launch import PEERS, WORKLOADS, LaunchError, checks_agree, run_peer, run_rollcast
from tables import format_table, millions


def compare(bench: Path, backend: str, workloads: list[str], scale: int, launches: int) -> bool:
    """Prints the table, and returns whether every launch of every peer agreed with rollcast."""
    ours = run_rollcast(bench, backend, scale, workloads=workloads)
    rows = [["Workload", "Program", "Million/s", "rollcast's lead", "Check", "Agrees"]]
    all_agree = True
    for workload in workloads:
        own = ours[workload]
        rows.append(
            [workload, f"rollcast {backend}", millions(own.per_second), "-", f"{own.check:.5f}", ""]
        )
        for peer in PEERS[backend]:
            print(f"timing {workload} in {peer}", file=sys.stderr)
            runs = [run_peer(peer, workload, scale) for _ in range(launches)]
            best = max(runs, key=lambda figures: figures.per_second)
            agrees = all(checks_agree(workload, scale, own, figures) for figures in runs)
            all_agree &= agrees
            speeds = [millions(best.per_second), f"{own.per_second / best.per_second:.2f}x"]
            rows.append(["", str(peer), *speeds, f"{best.check:.5f}", "yes" if agrees else "NO"])
    print(format_table(rows))
    return all_agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, help="the rollcast_bench program")
    parser.add_argument("--backend", choices=PEERS, default="cpu")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the batch; 16 for a GPU")
    parser.add_argument("--launches", type=int, default=3, help="of each peer; its best counts")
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
