import pickle
import unittest

import numpy as np
from numpy.testing import assert_array_equal

import rollcast

LAKE = rollcast.load("frozenlake")


class Stepping(unittest.TestCase):
    def test_replays_a_rollout_from_any_kind_of_array(self):
        maze = rollcast.load("cliffwalking", horizon=25)
        record = rollcast.rollout(maze, envs=33, steps=60, record=True).trajectories
        kinds = [
            np.ndarray.tolist,
            *(lambda a, kind=kind: a.astype(kind) for kind in ("u1", "i4", "i8", "f8")),
            lambda a: np.repeat(a.astype("i8"), 2)[::2],
        ]
        stepper = rollcast.Stepper(maze, 33)
        steps = [stepper.step(kinds[i % len(kinds)](a)) for i, a in enumerate(record.action)]
        # Compared only now, so a later step has not overwritten an earlier one.
        for name in ("next_state", "reward", "terminated", "truncated"):
            assert_array_equal([getattr(step, name) for step in steps], getattr(record, name))

    def test_out_is_overwritten_in_place(self):
        stepper, twin = (rollcast.Stepper(LAKE, 50) for _ in range(2))
        out = stepper.current()
        state = out.state
        self.assertIs(stepper.step([1] * 50, out=out), out)
        assert_array_equal(state, twin.step([1] * 50).state)
        with self.assertRaisesRegex(ValueError, "does not fit"):
            stepper.step([1] * 50, out=rollcast.Stepper(LAKE, 2).current())

    def test_a_bad_action_is_refused_and_its_environment_stays(self):
        stepper = rollcast.Stepper(LAKE, 2)
        for bad in ([0, 4], [0, -1], [0, 2**32 + 1], [0, 0.5], [0], [[0], [1], [2]]):
            with self.subTest(bad), self.assertRaises(ValueError):
                stepper.step(np.array(bad))
        self.assertEqual(stepper.current().state[1], 0)

    def test_a_saved_state_pickles_and_replays(self):
        stepper = rollcast.Stepper(LAKE, 40)
        stepper.step([2] * 40)
        saved = pickle.dumps(stepper.save())
        expected = stepper.step([1] * 40).state
        stepper.restore(pickle.loads(saved))
        assert_array_equal(stepper.step([1] * 40).state, expected)

    def test_a_record_is_new_unless_it_is_passed_as_out(self):
        whole = rollcast.rollout(LAKE, envs=8, steps=30, record=True).trajectories.state
        simulator = rollcast.Simulator(LAKE, envs=8)
        first, second = simulator.record(10), simulator.record(10)
        self.assertIs(simulator.record(out=second), second)
        assert_array_equal(first.state, whole[:10])
        assert_array_equal(second.state, whole[20:])

    def test_a_bandit_replays_what_an_agent_met(self):
        bandit = rollcast.Bandit([0.2, 0.7])
        history = rollcast.play(bandit, "ucb1", runs=5, rounds=20, record=True).history
        stepper = rollcast.BanditStepper(bandit, 5)
        assert_array_equal([stepper.step(arms).reward for arms in history.arm], history.reward)

    def test_a_sampler_draws_a_rows_outcomes(self):
        drawn = rollcast.Sampler(LAKE).draw([4] * 300, [1] * 300).next_state
        self.assertEqual(set(drawn), {o.next_state for o in LAKE.outcomes(4, 1)})
