"""Launches rollcast_bench and the peers, and reads their figures. Standard library only."""

import json
import math
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# The workloads that both sides have, each with the standard error of its `check` at scale 1.
STANDARD_ERRORS = {
    "lake-stats": 3e-5,
    "lake-record": 6e-5,
    "lake-step": 1.2e-4,
    "garnet-many": 0.03,
    "garnet-big": 0.15,
    "solve-many": 0.007,
    "dagger": 2e-3,
    "bandit-ucb": 0.6,
    "bandit-thompson": 0.4,
    "linucb": 0.05,
}
ONE_RANDOM_MODEL = {"garnet-big"}  # The two sides draw different ones, whatever the scale.
WORKLOADS = list(STANDARD_ERRORS)


class LaunchError(Exception):
    """A program gave no usable result. The message is one line; `output` is what it printed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


@dataclass(frozen=True)
class Figures:
    per_second: float
    check: float
    work: float  # In one run.
    bytes_per_second: float = 0.0


@dataclass(frozen=True)
class Peer:
    """An implementation and its tuning."""

    impl: str
    rng: str = "hash"
    unroll: int = 1

    def __str__(self) -> str:
        return f"jax ({self.rng}, unroll {self.unroll})" if self.impl == "jax" else self.impl


# Beside Numba and JAX, on a CPU.
LIBRARIES = {"lake-stats": ["gymnax"], "lake-step": ["numpy", "gymnax", "envpool", "gymnasium"]}
# JAX's variants on a GPU. The likeliest winners come first, in case time runs out.
GENERATORS = ["hash", "threefry2x32", "unsafe_rbg", "rbg"]
UNROLLINGS = [16, 4, 1]


def run(
    command: Sequence[str | Path], seconds: float | None = None, env: Mapping[str, str] = {}
) -> str:
    """Returns the command's standard output. After `seconds` it is killed, with its children."""
    name = Path(command[0]).name
    if seconds is not None and seconds <= 0:
        raise LaunchError("no time was left")
    # Files, unlike pipes, need no waiting for a process that is stuck in the GPU's driver.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env={**os.environ, **env},
                start_new_session=True,
            )
        except OSError as error:
            raise LaunchError(f"cannot run {command[0]}: {error.strerror}") from error
        try:
            status = process.wait(seconds)
            problem = f"exited with status {status}" if status else None
        except subprocess.TimeoutExpired as expired:
            problem = f"did not finish in {expired.timeout:.0f} s"
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
        stdout.seek(0)
        stderr.seek(0)
        output = stdout.read().decode(errors="replace")
        if problem:
            raise LaunchError(f"{name} {problem}", output + stderr.read().decode(errors="replace"))
        return output


def run_rollcast(
    bench: Path,
    backend: str,
    scale: int,
    *,
    workloads: Sequence[str] = (),
    block_size: int = 0,
    seconds: float | None = None,
) -> dict[str, Figures]:
    """The figures of each workload on `backend`: of all that it has, unless some are named."""
    with tempfile.NamedTemporaryFile("r") as report:
        flags = [
            f"--benchmark_filter=^({'|'.join(workloads) or '[^/]+'})/{backend}(/|$)",
            f"--benchmark_out={report.name}",
            f"--scale={scale}",
            f"--block_size={block_size}",
        ]
        output = run([bench, *flags], seconds)
        rows = json.loads(report.read() or "{}").get("benchmarks", [])

    figures = {}
    for row in rows:
        if row.get("error_occurred") or row.get("skipped"):
            reason = row.get("error_message") or row.get("skip_message")
            raise LaunchError(f"{row['name']}: {reason}", output)
        if row.get("aggregate_name", "median") == "median":  # It follows the repetitions.
            figures[row["name"].split("/")[0]] = Figures(
                row.get("items_per_second", 0.0),
                row.get("check", math.nan),
                row.get("work", math.nan),
                row.get("bytes_per_second", 0.0),
            )
    if missing := [name for name in workloads or WORKLOADS if name not in figures]:
        raise LaunchError(f"{bench.name} has no {missing[0]}/{backend}", output)
    return figures


def run_peer(
    workload: str, scale: int, flags: Sequence[str], platform: str, seconds: float | None = None
) -> dict[Peer, Figures]:
    """The figures of each variant that finishes. It is an error if none does."""
    script = Path(__file__).with_name("run.py")
    # Naming the platform stops JAX from quietly falling back to the CPU.
    env = {"JAX_PLATFORMS": platform, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    command = [sys.executable, str(script), workload, *flags, f"--scale={scale}", "--json"]
    try:
        output = run(command, seconds, env)
    except LaunchError as error:
        output = error.output
        if not output.startswith("{"):
            raise
    reports = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    return {
        Peer(row["impl"], row["rng"], row["unroll"]): Figures(
            row["per_second"], row["check"], row["work"]
        )
        for row in reports
    }


def run_jax_on_gpu(
    workloads: Sequence[str], scale: int, seconds: float | None = None
) -> dict[str, dict[Peer, Figures]]:
    """Compiling takes most of the time, so workloads do that together, and are timed alone."""
    with tempfile.TemporaryDirectory() as turns, ThreadPoolExecutor(len(workloads)) as pool:
        flags = [f"--turns={turns}", "--rng", *GENERATORS, "--unroll", *map(str, UNROLLINGS)]
        results = pool.map(lambda name: run_peer(name, scale, flags, "cuda", seconds), workloads)
        return dict(zip(workloads, results, strict=True))


def checks_agree(workload: str, scale: int, ours: Figures, theirs: Figures) -> bool:
    """Whether two independent estimates lie within five standard errors of each other."""
    samples = 1 if workload in ONE_RANDOM_MODEL else scale
    variance = STANDARD_ERRORS[workload] ** 2 / samples
    return abs(ours.check - theirs.check) <= 5 * math.sqrt(variance * (1 + ours.work / theirs.work))
