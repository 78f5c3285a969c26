"""The command line, as scripts use it."""

import csv
import json
import math
import os
import resource
import shutil
import tempfile
import unittest
from pathlib import Path

from program import limits_memory, results, run

DATA = os.environ.get("ROLLCAST_DATA")
COMMUTE = """state,action,next_state,probability,reward,terminal
home,walk,work,1,-3,1
home,bus,work,0.5,-1,1
home,bus,home,0.5,-1,0
"""


class Commands(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.model = Path(folder.name, "commute.csv")
        self.model.write_text(COMMUTE)
        self.out = Path(folder.name, "out.csv")

    def written(self):
        return list(csv.DictReader(self.out.read_text().splitlines()))

    def test_info_describes_a_model_or_the_program(self):
        info = results("info", self.model)
        self.assertEqual((info["states"], info["actions"], info["instances"]), (2, 2, 1))
        listing = results("info")
        self.assertIn("frozenlake", [model["name"] for model in listing["built_ins"]])
        self.assertEqual([b["name"] for b in listing["backends"]], ["cuda", "cpu", "reference"])

    def test_a_solved_policy_can_be_evaluated_from_its_file(self):
        solved = results("solve", self.model, "--out", self.out)
        self.assertAlmostEqual(solved["value"], -2, delta=solved["error_bound"])
        self.assertEqual([(r["state"], r["action"]) for r in self.written()], [("home", "bus")])
        seen = results("evaluate", self.model, "--policy", self.out, "--episodes", "1e5")
        self.assertAlmostEqual(seen["exact_value"], -2)
        self.assertAlmostEqual(seen["mean_return"], -2, delta=4 * seen["standard_error"])
        self.assertEqual(seen["mean_length"], -seen["mean_return"])

    def test_evaluate_writes_the_value_of_each_state(self):
        results("evaluate", self.model, "--horizon", 2, "--out", self.out)
        values = {(r["step"], r["state"]): float(r["value"]) for r in self.written()}
        self.assertEqual((values["0", "home"], values["1", "home"]), (-2.5, -2))

    def test_digests_of_parts_add_up_whatever_is_recorded(self):
        def digest(*options):
            return int(results("rollout", "frozenlake", "--steps", 50, *options)["digest"], 16)

        whole = digest("--envs", 99)
        parts = digest("--envs", 70, "--record") + digest("--envs", 29, "--first-replica", 70)
        self.assertEqual(parts % 2**64, whole)
        self.assertEqual(digest("--envs", 99, "--backend", "reference", "--out", self.out), whole)
        self.assertNotEqual(digest("--envs", 99, "--seed", 1), whole)

    def test_the_log_holds_whole_episodes_in_the_users_names(self):
        seen = results("rollout", self.model, "--envs", 3, "--steps", 40, "--out", self.out)
        rows = self.written()
        self.assertEqual(len(rows), seen["steps"])
        self.assertEqual(sum(row["terminated"] == "1" for row in rows), seen["episodes"])
        lengths = {}
        for row in rows:
            self.assertEqual(int(row["step"]), lengths.get(row["episode"], 0))
            lengths[row["episode"]] = int(row["step"]) + 1
            self.assertEqual(row["reward"], {"walk": "-3", "bus": "-1"}[row["action"]])
            self.assertEqual(row["terminated"] == "1", row["next_state"] == "work")
            self.assertEqual(row["propensity"], "0.5")

    def test_dagger_shows_its_rounds_and_the_grid(self):
        options = ("dagger", "gridworld", "--horizon", 5, "--rounds", 3, "--envs", 2)
        self.assertEqual([r["labels"] for r in results(*options)["rounds"]], [10, 20, 30])
        self.assertRegex(run(*options).stdout, r"(?s)round +beta +value.*[→↓].*per second")

    def test_clone_writes_labels_that_it_can_learn_from_again(self):
        labels = self.out.with_suffix(".npz")
        first = results("clone", "frozenlake", "--episodes", 50, "--noise", 0.2, "--data", labels)
        again = results("clone", "frozenlake", "--from", labels)
        self.assertEqual((again["value"], again["labels"]), (first["value"], first["labels"]))

    def test_a_data_set_tells_the_label_from_the_action(self):
        options = ("--rounds", 2, "--beta", "exponential:0", "--data", self.out, "--trajectories")
        seen = results("dagger", self.model, "--expert", "uniform", "--envs", 40, *options)
        rows = self.written()
        self.assertEqual(len(rows), seen["labels"])
        for row in rows:
            self.assertEqual(row["expert_acted"], {"0": "1", "1": "0"}[row["round"]])
            self.assertEqual(row["reward"], {"walk": "-3", "bus": "-1"}[row["action"]])
        differing = {row["round"] for row in rows if row["label"] != row["action"]}
        self.assertEqual(differing, {"1"})

    def test_dagger_goes_on_from_its_checkpoint(self):
        options = ("dagger", "frozenlake", "--envs", 20, "--repeats", 3, "--beta", "linear:3")
        saving = (*options, "--checkpoint", self.out.with_suffix(".npz"))
        results(*saving, "--rounds", 2)
        resumed, whole = results(*saving, "--rounds", 5), results(*options, "--rounds", 5)
        for key in ("rounds", "value", "digest", "queries"):
            self.assertEqual(resumed[key], whole[key])
        self.assertIn("another set of options", run(*saving, "--seed", 1).stderr)

    def test_a_run_saved_in_format_1_goes_on(self):
        saved = shutil.copy(Path(__file__).with_name("run_v1.npz"), self.out.with_suffix(".npz"))
        options = ("--envs", 8, "--noise", 0.5, "--learner", "frequencies", "--checkpoint", saved)
        seen = results("dagger", self.model, *options, "--rounds", 3)
        self.assertEqual([r["labels"] for r in seen["rounds"][:2]], [12, 25])
        self.assertGreater(seen["rounds"][2]["labels"], seen["rounds"][1]["labels"])

    def test_errors_compound_on_the_tightrope_as_published(self):
        def gaps(command, *options):
            models = [f"tightrope:horizon={horizon}" for horizon in (8, 16, 32, 64)]
            return [results(command, m, *options, "--repeats", 200)["gap"] for m in models]

        cloned = gaps("clone", "--episodes", 2000)
        learned = gaps("dagger", "--rounds", 20, "--envs", 100)
        published = [0.027, 0.099, 0.38, 1.47, 0.012, 0.025, 0.051, 0.10]
        for gap, expected in zip(cloned + learned, published, strict=True):
            self.assertAlmostEqual(gap / expected, 1, delta=0.1)
        self.assertGreater(math.log(cloned[-1] / cloned[0], 8), 1.8)
        self.assertLess(math.log(learned[-1] / learned[0], 8), 1.2)

    def test_bandit_compares_agents_and_writes_their_curves(self):
        agents = ("--agent", "fixed:arm=1", "--agent", "ucb1")
        options = ("--runs", 50, "--rounds", 10, "--checkpoints", 2, "--out", self.out)
        seen = results("bandit", *agents, "bernoulli:means=1/0.5", *options)
        self.assertEqual((seen["mean_regret"], seen["standard_error"]), (5, 0))
        self.assertAlmostEqual(seen["mean_reward"], 10 - seen["realised_regret"])
        curves = [(r["agent"], r["round"], float(r["pseudo_regret"])) for r in self.written()]
        self.assertEqual(curves[:2], [("fixed:arm=1", "5", 2.5), ("fixed:arm=1", "10", 5)])
        self.assertEqual(curves[3], ("ucb1", "10", seen["agents"][1]["mean_regret"]))

    def test_a_bandits_history_has_the_users_classes(self):
        self.model.write_text("size,animal\n1,cat\n5,dog\n")
        bandit = f"classification:file={self.model},label=animal,sequence=rows"
        results("bandit", bandit, "--agent=fixed", "--runs=1", "--rounds=2", "--history", self.out)
        pulls = [(r["arm"], r["best_arm"], r["reward"], r["propensity"]) for r in self.written()]
        self.assertEqual(pulls, [("cat", "cat", "1", "1"), ("cat", "dog", "0", "1")])

    def test_a_family_in_chunks_gives_what_its_parts_give(self):
        def run_on(first, count):
            model = (f"garnet:first={first},instances={count}", "--horizon", 9, "--threads", 1)
            solved = results("solve", *model)
            played = results("rollout", *model, "--policy=optimal", "--envs", count, "--steps", 9)
            return solved["value"] * count, int(played["digest"], 16)

        # One thread takes a few hundred garnets at a time.
        (value, digest), parts = run_on(0, 2000), [run_on(0, 1), run_on(1, 1999)]
        self.assertAlmostEqual(value, sum(part[0] for part in parts), delta=1e-8)
        self.assertEqual(digest, sum(part[1] for part in parts) % 2**64)

    def test_the_log_of_a_family_is_the_same_file_whatever_runs_it(self):
        def log(*options):
            results("rollout", "garnet:instances=1500", "--steps", 2, "--out", self.out, *options)
            return self.out.read_bytes()

        self.assertTrue(log("--backend", "reference") == log("--threads", 3))

    def test_many_environments_are_worked_through_in_parts(self):
        def run_on(first, count):
            model = f"garnet:first={first},instances={count}"
            return results("rollout", model, "--envs", count * (2**22 + 1), "--steps", 1)

        whole, parts = run_on(0, 2), [run_on(0, 1), run_on(1, 1)]
        self.assertEqual(whole["steps"], 2**23 + 2)
        self.assertEqual(int(whole["digest"], 16), sum(int(p["digest"], 16) for p in parts) % 2**64)

    def test_a_family_has_exact_and_sampled_values(self):
        seen = results("evaluate", "dirichlet:instances=3000", "--threads", 1, "--out", self.out)
        self.assertEqual(seen["episodes"], 102_000)
        self.assertAlmostEqual(
            seen["mean_return"], seen["exact_value"], delta=4 * seen["standard_error"]
        )
        starts = [float(r["value"]) for r in self.written() if r["step"] == r["state"] == "0"]
        self.assertEqual(len(starts), 3000)
        self.assertAlmostEqual(sum(starts) / 3000, seen["exact_value"])

    def test_learn_compares_agents_and_writes_their_curves(self):
        agents = ["--agent", "q-learning:step_size=0.5", "--agent", "r-max:visits=1"]
        job = ["learn", "cliffwalking", "--runs", 8, "--episodes", 500, *agents]
        seen = results(*job, "--checkpoints", 2, "--out", self.out)
        self.assertAlmostEqual(seen["optimal_value"], -13)
        self.assertAlmostEqual(seen["value"], -13)
        self.assertEqual(seen["digest"], results(*job)["digest"])
        rows = [(row["agent"][0], row["episodes"]) for row in self.written()]
        self.assertEqual(rows, [("q", "250"), ("q", "500"), ("r", "250"), ("r", "500")])

    def test_learn_writes_its_history_and_its_policy(self):
        policy = self.out.with_name("policy.csv")
        job = ["--runs", 1, "--steps", 600, "--history", self.out, "--save-policy", policy]
        value = results("learn", self.model, *job)["value"]
        history = self.written()
        self.assertEqual(len(history), 600)
        chances = {round(float(row["propensity"]), 6) for row in history}
        self.assertEqual(chances, {0.05, 0.5, 0.95})
        self.assertEqual(results("evaluate", self.model, "--policy", policy)["exact_value"], value)

    def test_a_controller_is_evaluated_and_logged(self):
        controller = self.out.with_name("ear.csv")
        controller.write_text("node,action,observation,next_node\near,listen,,ear\n")
        seen = results("evaluate", "tiger", "--controller", controller, "--episodes", 10)
        self.assertAlmostEqual(seen["exact_value"], -20, delta=1e-7)
        self.assertAlmostEqual(seen["mean_return"], -20, delta=1e-6)
        results("rollout", "tiger", "--controller", controller, "--steps", 1, "--out", self.out)
        states = {row["state"] for row in self.written()}
        self.assertEqual(states, {"tiger-left in node ear", "tiger-right in node ear"})

    def test_mountaincar_is_solved_on_its_cells_and_played_on_its_true_dynamics(self):
        self.assertTrue(results("solve", "mountaincar", "--out", self.out)["discretised"])
        seen = results("evaluate", "mountaincar", "--policy", self.out, "--episodes", 1000)
        self.assertIsNone(seen["exact_value"])
        self.assertAlmostEqual(seen["mean_return"], -99, delta=1)
        self.assertAlmostEqual(results("dagger", "mountaincar")["value"], -99, delta=1)

    def test_a_log_is_evaluated_fitted_and_cloned(self):
        log, policy = self.out.with_name("log.npz"), self.out.with_name("policy.csv")
        results("rollout", self.model, "--envs", 200, "--steps", 100, "--out", log)
        fitted = results("fit", log, "--out", self.out, "--save-policy", policy)
        self.assertEqual((fitted["states"], fitted["actions"]), (2, 2))
        self.assertAlmostEqual(fitted["value"], -2, delta=0.1)
        self.assertAlmostEqual(results("solve", self.out)["value"], fitted["value"])

        seen = results("ope", log, "--policy", policy, "--model", self.model)
        self.assertAlmostEqual(seen["exact_value"], -2)
        self.assertEqual(seen["estimates"], results("ope", log, "--policy", policy)["estimates"])
        self.assertEqual(len(seen["estimates"]), 6)
        self.assertAlmostEqual(seen["estimates"]["doubly_robust"]["value"], -2, delta=0.15)

        results("rollout", self.model, "--policy", policy, "--steps", 5, "--out", self.out)
        self.assertAlmostEqual(results("clone", self.model, "--from", self.out)["value"], -2)
        self.assertEqual(results("clone", "--from", self.out)["labels"], 5 * 1024)
        refused = results("ope", self.out, "--model", self.model)
        self.assertFalse(refused["supported"])
        self.assertIsNone(refused["estimates"]["importance_sampling"]["value"])

    def test_convert_goes_round_the_formats(self):
        source = "gridworld"
        for name in ["a.mdp", "b.npz", "c.csv", "d.pomdp"]:
            results("convert", source, "--out", source := self.out.with_name(name))
        self.assertAlmostEqual(results("solve", source, "--discount", 0.9)["value"], 7.29)

    @limits_memory
    def test_what_cannot_fit_is_refused_under_a_cap_on_memory(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

        dense, cut = self.out.with_name("dense.mdp"), self.out.with_name("cut.npz")
        dense.write_text("states: 10000 actions: 2 T: * uniform")
        results("convert", "taxi", "--out", cut)
        cut.write_bytes(cut.read_bytes()[:5000])
        for arguments, cause in [
            (("solve", dense), "allows 1.00 GB"),
            (("solve", cut), "whole archive"),
            (("rollout", "taxi", "--envs", "1e8"), "allows 1.00 GB"),
            (("solve", "garnet:states=1e7", "--discount", 0.9), "allows 1.00 GB"),
        ]:
            with self.subTest(arguments):
                done = run(*arguments, "--threads", 2, preexec_fn=cap)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn(cause, done.stderr)

    def test_bad_input_exits_with_2_and_names_the_cause(self):
        for arguments, cause in [
            (("solve", "missing.csv"), "missing.csv"),
            (("solve", "gridworld"), "unbounded"),
            (("solve", "gridworld", "--discount", 2), "discount is 2"),
            (("solve", "frozenlake", "--discount", ""), "--discount is ''"),
            (("solve", "frozenlake", "--out", ""), "--out is empty"),
            (("rollout", "garnet:instances=3", "--envs", 10), "multiple of the 3 instances"),
            (("rollout", "gridworld", "--envs", -1), "--envs is '-1'"),
            (("rollout", "gridworld", "--backend", "tpu"), "tpu"),
            (("rollout", "gridworld", "--stepz", 3), "--stepz"),
            (("evaluate", "gridworld"), "never end"),
            (("dagger", "frozenlake", "--beta", "fast"), "--beta is 'fast'"),
            (("dagger", "frozenlake", "--max-queries", 3), "3 of the 3 queries are left"),
            (("clone", "frozenlake", "--learner", "softmax"), "--features"),
            (("clone", "frozenlake", "--episodes", "1e12", "--out", "policy.xls"), ".xls"),
            (("dagger", "taxi", "--data", "a.npz", "--checkpoint", "./a.npz"), "given twice"),
            (("learn", "mountaincar"), "discretised=true"),
            (("learn", "taxi", "--steps", 5, "--episodes", 5), "excludes"),
            (("evaluate", "mountaincar", "--horizon", "none"), "expected a horizon"),
            (("simulate",), "simulate"),
        ]:
            with self.subTest(arguments):
                done = run(*arguments)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)


@unittest.skipUnless(DATA, "ROLLCAST_DATA is not set")
class ReferenceModels(unittest.TestCase):
    def test_every_model_has_its_reference_values(self):
        expected = json.loads(Path(DATA, "expected.json").read_text())
        models = {n: e for n, e in expected.items() if "states" in e}
        self.assertGreaterEqual(len(models), 18)
        for name, entry in models.items():
            for kind, option in [("discounted", "discount"), ("finite_horizon", "horizon")]:
                with self.subTest(name=name, kind=kind):
                    settings = {"discount": 1, option: entry[kind][option]}
                    options = [f"--{key}={value}" for key, value in settings.items()]
                    self.check_values(entry[kind], Path(DATA, name), *options)

    def test_cassandras_files_survive_a_round_trip(self):
        with tempfile.TemporaryDirectory() as folder:
            for source in Path(DATA, "cassandra").iterdir():
                with self.subTest(source.name):
                    results("convert", source, "--out", Path(folder, "a.npz"))
                    results("convert", Path(folder, "a.npz"), "--out", Path(folder, "b.pomdp"))
                    value = results("solve", Path(folder, "b.pomdp"))["value"]
                    self.assertAlmostEqual(value, results("solve", source)["value"], delta=1e-8)

    def check_values(self, expected, *model):
        self.assertAlmostEqual(results("solve", *model)["value"], expected["optimal"], delta=1e-8)
        for policy, key in [("optimal", "optimal"), ("uniform", "uniform_random")]:
            seen = results("evaluate", *model, "--policy", policy, "--episodes", 20_000)
            value = expected[key]
            self.assertAlmostEqual(seen["exact_value"], value, delta=1e-8)
            margin = 4 * seen["standard_error"] + 1e-6 * max(1, abs(value))
            self.assertAlmostEqual(seen["mean_return"], value, delta=margin)

    def test_dagger_learns_taxi(self):
        taxi = Path(DATA, "gymnasium/taxi.csv")
        seen = results("dagger", taxi, "--horizon", 200, "--rounds", 20, "--envs", 4096)
        self.assertLess(seen["rounds"][0]["value"], 0)
        self.assertAlmostEqual(seen["value"], 7.93, delta=0.01)
