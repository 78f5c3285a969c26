"""Runs the examples, the manual's code and the plots."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from matplotlib import pyplot as plt
from numpy.testing import assert_array_equal

import rollcast

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "python/examples"


class Programs(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def python(self, *arguments):
        env = {**os.environ, "MPLBACKEND": "agg"}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=env, text=True)

    def test_the_manuals_code_runs(self):
        promised = 0
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            text = page.read_text(encoding="utf-8")
            if code := "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)):
                with self.subTest(page.name):
                    output = self.python("-c", code)
                    for promise in re.findall(r"# prints (.*)", code):
                        self.assertIn(promise, output)
                        promised += 1
        self.assertGreater(promised, 0)

    def test_figures_are_drawn(self):
        for name in ("compounding_error", "regret_curves"):
            self.python(EXAMPLES / f"{name}.py", f"{name}.png")
            self.assertGreater(plt.imread(self.folder / f"{name}.png").std(), 0)

    def test_tasks_are_labelled_with_their_own_solutions(self):
        self.python(EXAMPLES / "labelled_tasks.py")
        last = rollcast.family("garnet", instances=10_000, discount=0.95).make(9_999)
        alone = rollcast.rollout(last, envs=1, steps=100, record=True).trajectories
        with np.load(self.folder / "tasks.npz") as saved:
            assert_array_equal(saved["optimal_action"][-1], rollcast.solve(last).policy.actions)
            assert_array_equal(saved["state"][-1], np.asarray(alone.state)[:, 0])


class Plots(unittest.TestCase):
    def setUp(self):
        plt.switch_backend("agg")
        self.addCleanup(plt.close, "all")

    def test_curves_show_their_results(self):
        lake = rollcast.load("frozenlake")
        played = rollcast.play(rollcast.Bandit([0.1, 0.9]), "ucb1", runs=20)
        learned = rollcast.learn(lake, runs=8, steps=500)
        imitated = rollcast.dagger(lake, "optimal", rounds=3, envs=8, repeats=4)
        for ax, last in [
            (rollcast.plot.regret(played), played.mean_regret),
            (rollcast.plot.learning({"Q": learned}), learned.value),
            (rollcast.plot.gap_by_round(imitated), imitated.rounds[-1].gap),
        ]:
            self.assertEqual(ax.lines[0].get_ydata()[-1], last)
            self.assertEqual(len(ax.collections), 1)

    def test_a_grid_shows_values_and_an_arrow_wherever_one_acts(self):
        lake = rollcast.load("frozenlake")
        best = rollcast.solve(lake)
        ax = rollcast.plot.grid(lake, best.policy, values=best.state_values)
        assert_array_equal(ax.images[0].get_array().ravel(), best.state_values[0])
        self.assertEqual(sum(text.get_text() in lake.action_symbols for text in ax.texts), 11)
