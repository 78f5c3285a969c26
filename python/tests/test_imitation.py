import unittest

import numpy as np

import rollcast

TAXI = rollcast.load("taxi", horizon=None, discount=0.95)
BEST = rollcast.solve(TAXI).policy.actions
OPTIONS = {"rounds": 4, "envs": 64, "steps": 50}


class Functions(unittest.TestCase):
    def test_a_deterministic_expert_is_asked_once_about_each_state_in_batches(self):
        asked = []

        def expert(states):
            asked.append(states)
            return BEST[states]

        own = rollcast.dagger(TAXI, rollcast.Expert(expert, deterministic=True), **OPTIONS)
        self.assertEqual(own.policy, rollcast.dagger(TAXI, BEST, **OPTIONS).policy)
        self.assertLessEqual(len(asked), 4)
        self.assertEqual(len(np.unique(np.concatenate(asked))), own.queries)

    def test_a_learner_in_numpy_does_what_the_table_does(self):
        def fit(examples):
            actions = np.full(examples.mdp.states, -1)
            actions[examples.state] = examples.label
            return actions

        own = rollcast.dagger(TAXI, BEST, learner=fit, **OPTIONS)
        self.assertEqual(own.digest, rollcast.dagger(TAXI, BEST, **OPTIONS).digest)

    def test_their_exceptions_arrive_as_they_were_raised(self):
        def fail(_):
            raise KeyError("mine")

        for options in ({"expert": fail}, {"expert": BEST, "learner": fail}):
            with self.assertRaisesRegex(KeyError, "mine"):
                rollcast.dagger(TAXI, repeats=3, **options, **OPTIONS)

    def test_rounds_by_hand_are_those_of_one_call(self):
        dagger = rollcast.Dagger(TAXI, BEST, **OPTIONS)
        for _ in range(4):
            dagger.aggregate(dagger.label(dagger.collect()))
            dagger.fit()
        self.assertEqual(dagger.result().digest, rollcast.dagger(TAXI, BEST, **OPTIONS).digest)

    def test_labels_of_ones_own(self):
        policy = rollcast.clone_labels(TAXI, rollcast.DataSet([7, 7, 7], [1, 2, 2]))
        self.assertEqual(policy.actions[6:9].tolist(), [-1, 2, -1])
