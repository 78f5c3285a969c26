import pickle
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import rollcast

RANDOM = np.random.default_rng(0)
P = RANDOM.dirichlet(np.ones(5), size=(5, 3))
R = RANDOM.normal(size=(5, 3))


def values(mdp):
    return rollcast.solve(mdp.with_discount(0.9)).state_values


class Arrays(unittest.TestCase):
    def test_values_satisfy_bellmans_equation(self):
        mdp = rollcast.Mdp.from_arrays(P, R, discount=0.9)
        best = rollcast.solve(mdp)
        q = R + 0.9 * P @ best.state_values
        assert_allclose(rollcast.q_values(mdp, best), q, atol=1e-8)
        assert_allclose(best.state_values, q.max(axis=1), atol=1e-8)
        assert_array_equal(best.policy.actions, q.argmax(axis=1))
        assert_array_equal(rollcast.optimal_actions(mdp, best), q == q.max(axis=1, keepdims=True))

    def test_every_ordinary_form_gives_the_same_model(self):
        expected = values(rollcast.Mdp.from_arrays(P, R))
        by_action = P.transpose(1, 0, 2)
        forms = {
            "lists": (P.tolist(), R.tolist(), {}),
            "Fortran": (np.asfortranarray(P), np.asfortranarray(R), {}),
            "strided": (np.repeat(P, 2, axis=2)[..., ::2], R, {}),
            "actions first": (by_action, R, {"axes": "asn"}),
            "sparse": (sparse.csr_array(P.reshape(15, 5)), R, {}),
            "stacked": (sparse.csr_array(by_action.reshape(15, 5)), R, {"axes": "asn"}),
            "sparse by action": ([sparse.csr_matrix(part) for part in by_action], R, {}),
        }
        for name, (p, r, options) in forms.items():
            with self.subTest(name):
                assert_allclose(values(rollcast.Mdp.from_arrays(p, r, **options)), expected)

    def test_bad_input_names_its_cause(self):
        lake = rollcast.load("frozenlake")
        for cause, call in {
            'axes="asn"': lambda: rollcast.Mdp.from_arrays(P.transpose(1, 0, 2), R),
            "sum": lambda: rollcast.Mdp.from_arrays(P / 2, R),
            "missing.csv": lambda: rollcast.load("missing.csv"),
            "shape": lambda: rollcast.evaluate(lake, [0, 1]),
            "0.5": lambda: rollcast.evaluate(lake, [0.5] * 16),
            "no dynamics": lambda: rollcast.evaluate(rollcast.MountainCar().tables),
            "line up": lambda: rollcast.Bandit.classification(np.zeros((3, 4)), [0, 1, 0, 1]),
            "or probabilities;": lambda: rollcast.evaluate(
                rollcast.Mdp.from_arrays(np.ones((2, 2, 2)) / 2, 0, horizon=2), [[1, 0], [1, 0]]
            ),
            "no model": lambda: rollcast.estimate(rollcast.MountainCar(), "optimal"),
        }.items():
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                call()

    def test_a_view_outlives_its_result(self):
        seen = rollcast.solve(rollcast.load("taxi")).state_values
        kept = seen.copy()
        rollcast.solve(rollcast.load("taxi", discount=0.5))
        self.assertFalse(seen.flags.owndata or seen.flags.writeable)
        assert_array_equal(seen, kept)

    def test_numpys_numbers_are_parameters_too(self):
        self.assertEqual(rollcast.load("tightrope", horizon=np.int64(32)).horizon, 32)
        self.assertEqual(rollcast.family("garnet", instances=3).make(np.int64(0)).instances, 1)


class Policies(unittest.TestCase):
    def test_tables_functions_and_files_agree(self):
        mdp = rollcast.load("frozenlake", horizon=None, discount=0.9)
        best = rollcast.solve(mdp)
        table = best.policy.actions
        with tempfile.TemporaryDirectory() as folder:
            best.policy.save(file := Path(folder, "policy.csv"), mdp)
            for given in ("optimal", table.tolist(), np.eye(4)[table], table.__getitem__, file):
                self.assertAlmostEqual(rollcast.evaluate(mdp, given).value, best.value, 8)

    def test_a_function_that_draws_is_refused(self):
        with self.assertRaisesRegex(ValueError, "probabilities"):
            rollcast.evaluate(rollcast.load("taxi"), lambda s: RANDOM.integers(6, size=len(s)))

    def test_a_controller_that_always_listens(self):
        tiger = rollcast.load("tiger")
        listen = tiger.action_names.index("listen")
        pair = rollcast.control(tiger, acts=[(0, listen, 1)], links=[(0, None, None, 0, 1)])
        self.assertAlmostEqual(rollcast.evaluate(*pair).value, -20, 6)


class Pickles(unittest.TestCase):
    def test_models_and_policies_keep_their_bits(self):
        batch = rollcast.load("garnet", instances=4, horizon=9).slice(1, 2)
        noisy = rollcast.Mdp.from_arrays(P, R, deviation=0.5, horizon=4)
        for mdp in (rollcast.load("frozenlake"), rollcast.load("tiger"), batch, noisy):
            mixed = RANDOM.dirichlet(np.ones(mdp.actions), size=mdp.states)
            for policy in (rollcast.Policy.uniform(), rollcast.Policy(mdp, mixed)):
                again = pickle.loads(pickle.dumps((mdp, policy)))
                self.assertEqual((again[0].grid, again[1]), (mdp.grid, policy))
                self.assertEqual(
                    rollcast.rollout(*again, envs=8, steps=50).digest,
                    rollcast.rollout(mdp, policy, envs=8, steps=50).digest,
                )

    def test_bandits_and_the_car(self):
        for bandit in map(rollcast.Bandit.open, ["bernoulli:arms=3", "linear"]):
            again = pickle.loads(pickle.dumps(bandit))
            self.assertEqual(*(rollcast.play(b, "ucb1", runs=4).digest for b in (bandit, again)))
        car = pickle.loads(pickle.dumps(rollcast.MountainCar(10, 50)))
        self.assertEqual((car.tables.states, car.tables.horizon), (100, 50))
