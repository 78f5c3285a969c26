"""Python and the command line give the same bits."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import rollcast

LAKE = rollcast.load("frozenlake", size=8)


def cli(line):
    command = [os.environ["ROLLCAST"], *line.split(), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


class Digests(unittest.TestCase):
    def test_every_command(self):
        bandit = rollcast.Bandit.open("bernoulli:arms=5")
        tasks = rollcast.load("garnet", instances=8, discount=0.9, seed=3)
        for line, result in {
            "rollout frozenlake:size=8 --envs 99 --steps 77 --seed 5": rollcast.rollout(
                LAKE, envs=99, steps=77, seed=5
            ),
            "rollout garnet:instances=8 --discount 0.9 --seed 3 --policy optimal": rollcast.rollout(
                tasks, "optimal", envs=1024, steps=1e3, seed=3
            ),
            "rollout mountaincar": rollcast.rollout(rollcast.MountainCar(), envs=1024, steps=1000),
            "evaluate frozenlake:size=8": rollcast.estimate(LAKE),
            "clone frozenlake:size=8": rollcast.clone(LAKE, "optimal"),
            "dagger frozenlake:size=8 --rounds 3": rollcast.dagger(LAKE, "optimal", rounds=3),
            "bandit bernoulli:arms=5 --agent ucb1": rollcast.play(bandit, "ucb1"),
            "learn frozenlake:size=8 --runs 9 --steps 999": rollcast.learn(LAKE, runs=9, steps=999),
        }.items():
            with self.subTest(line):
                self.assertEqual(int(cli(line)["digest"], 16), result.digest)

    def test_a_log_as_a_file_and_as_columns(self):
        mdp = rollcast.load("riverswim", horizon=5)
        log = rollcast.sample_log(mdp, episodes=500)
        columns = {
            name: getattr(log, name)
            for name in ("state", "action", "reward", "next_state", "propensity")
        }
        columns["episode"] = [f"run {i // 5:03}" for i in range(2500)]
        with tempfile.TemporaryDirectory() as folder:
            log.save(file := Path(folder, "log.npz"))
            expected = cli(f"ope {file} --model riverswim --horizon 5")["estimates"]
        for given in (log, rollcast.Log.from_columns(columns)):
            for name, own in rollcast.evaluate_off_policy(given, "uniform").estimates.items():
                self.assertAlmostEqual(own.value, expected[name]["value"], 12, name)
        self.assertEqual(rollcast.fit(log).mdp.horizon, 5)
