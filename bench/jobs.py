"""Times whole jobs through the command line and Python, each at sizes ten times apart.

Run it with a Python that can import rollcast. Each figure is the best of three runs.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rollcast

# A name, its command, and the same job in Python. Later jobs read the files of earlier.
Job = tuple[str, str, Callable[[int], object] | None]
SIZES = [100, 1_000, 10_000, 100_000]
LAKE = "frozenlake:size=8"


def garnet(states: int) -> rollcast.Mdp:
    return rollcast.load(f"garnet:states={states}", discount=0.95)


def record(envs: int, steps: int) -> object:
    return rollcast.rollout(rollcast.load(LAKE), envs=envs, steps=steps, record=True)


def step(envs: int) -> None:
    stepper = rollcast.Stepper(rollcast.load(LAKE), envs)
    seen = stepper.current()
    for _ in range(1000):
        seen = stepper.step(seen.state & 3)


JOBS: list[Job] = [
    (
        "write CSV model",
        "convert garnet:states={n} --out {n}.csv",
        lambda n: rollcast.load(f"garnet:states={n}").save(f"{n}.csv"),
    ),
    (
        "write .npz model",
        "convert garnet:states={n} --out {n}.npz",
        lambda n: rollcast.load(f"garnet:states={n}").save(f"{n}.npz"),
    ),
    ("read CSV model", "info {n}.csv", lambda n: rollcast.load(f"{n}.csv")),
    ("read .npz model", "info {n}.npz", lambda n: rollcast.load(f"{n}.npz")),
    (
        "solve states",
        "solve garnet:states={n} --discount 0.95",
        lambda n: rollcast.solve(garnet(n)),
    ),
    (
        "solve instances",
        "solve garnet:instances={n} --discount 0.95",
        lambda n: rollcast.solve(rollcast.load(f"garnet:instances={n}", discount=0.95)),
    ),
    (
        "fold and roll out",
        "rollout garnet:states={n} --discount 0.95 --envs 1024",
        lambda n: rollcast.rollout(garnet(n), envs=1024, steps=1000),
    ),
    ("record", f"rollout {LAKE} --envs {{n}} --record", partial(record, steps=1000)),
    ("step", "", step),
    ("write CSV log", f"rollout {LAKE} --envs {{n}} --steps 50 --out log{{n}}.csv", None),
    ("write .npz log", f"rollout {LAKE} --envs {{n}} --steps 50 --out log{{n}}.npz", None),
    ("ope from CSV", f"ope log{{n}}.csv --model {LAKE}", None),
    ("fit from .npz", "fit log{n}.npz --discount 0.95", None),
    (
        "evaluate",
        f"evaluate {LAKE} --episodes {{n}}00",
        lambda n: rollcast.estimate(rollcast.load(LAKE), episodes=100 * n),
    ),
    (
        "dagger",
        f"dagger {LAKE} --envs {{n}}",
        lambda n: rollcast.dagger(rollcast.load(LAKE), "optimal", envs=n),
    ),
    (
        "bandit",
        "bandit bernoulli:arms=10 --agent ucb1 --runs {n}",
        lambda n: rollcast.play(
            rollcast.Bandit.open("bernoulli:arms=10"), "ucb1", runs=n, rounds=1000
        ),
    ),
    (
        "learn",
        "learn riverswim --runs {n} --steps 1000",
        lambda n: rollcast.learn(rollcast.load("riverswim"), "q-learning", runs=n, steps=1000),
    ),
]


def milliseconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        begin = time.perf_counter()
        job()
        times.append(time.perf_counter() - begin)
    return 1000 * min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the rollcast command")
    program = parser.parse_args().program.resolve()

    def run(command: str, size: int) -> None:
        words = command.format(n=size).split()
        subprocess.run([program, *words], check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, command, call in JOBS:
            for interface, job in [("CLI", command and partial(run, command)), ("Python", call)]:
                if job:
                    figures = (f"{n:>8}: {milliseconds(partial(job, n)):7.1f} ms" for n in SIZES)
                    print(f"{name:<18}{interface:<7}", *figures, flush=True)


if __name__ == "__main__":
    main()
