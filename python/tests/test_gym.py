import copy
import pickle
import unittest

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics, TransformReward
from numpy.testing import assert_array_equal

import rollcast


def corridor():
    """Three steps to the right pay 1, 2 and 3, and end it. Action 0 stays, for nothing."""
    return rollcast.Mdp.from_outcomes(
        state=[0, 1, 2, 0, 1, 2],
        action=[1, 1, 1, 0, 0, 0],
        next_state=[1, 2, 3, 0, 1, 2],
        probability=[1] * 6,
        reward=[1, 2, 3, 0, 0, 0],
        terminal=[0, 0, 1, 0, 0, 0],
        start=[1, 0, 0, 0],
    ).with_horizon(4)


class Kept(dict):
    """SyncVectorEnv pops the mask, which would hide it from the wrappers."""

    pop = dict.get


def play(envs, mode):
    """All that a trainer sees."""
    envs = RecordEpisodeStatistics(TransformReward(envs, lambda reward: 2 * reward))
    seen = [envs.reset(seed=0)[0]]
    for actions in np.random.default_rng(0).integers(2, size=(60, envs.num_envs)):
        *arrays, info = envs.step(actions)
        seen += arrays
        if "episode" in info:
            seen += [info["_episode"], info["episode"]["r"], info["episode"]["l"]]
        if "final_obs" in info:
            seen += [info["final_obs"], info["_final_obs"]]
        if mode == AutoresetMode.DISABLED and (ended := arrays[2] | arrays[3]).any():
            seen.append(envs.reset(options=Kept(reset_mask=ended))[0])
    return seen


class Interfaces(unittest.TestCase):
    def test_check_env_passes(self):
        for mdp in (*map(rollcast.load, ["frozenlake", "taxi", "tiger"]), corridor()):
            check_env(rollcast.gym.Env(mdp), skip_render_check=True)

    def test_a_negative_action_is_a_value_error(self):
        env = rollcast.gym.Env(corridor())
        env.reset()
        self.assertRaisesRegex(ValueError, "is -1", env.step, -1)

    def test_wrappers_see_what_they_do_on_gymnasiums_own_vector(self):
        for mode in AutoresetMode:
            theirs = gymnasium.vector.SyncVectorEnv(
                [lambda: rollcast.gym.Env(corridor())] * 5, autoreset_mode=mode
            )
            ours = rollcast.gym.VectorEnv(corridor(), 5, autoreset_mode=mode)
            with self.subTest(mode):
                for own, expected in zip(play(ours, mode), play(theirs, mode), strict=True):
                    assert_array_equal(own, expected)

    def test_recorded_episodes_are_right_in_each_mode(self):
        for mode in AutoresetMode:
            envs = RecordEpisodeStatistics(
                rollcast.gym.VectorEnv(corridor(), 2, autoreset_mode=mode)
            )
            envs.reset(seed=0)
            for _ in range(24):
                _, _, ended, _, _ = envs.step(np.ones(2, dtype=int))
                if mode == AutoresetMode.DISABLED and ended.any():
                    envs.reset(options={"reset_mask": ended})
            with self.subTest(mode):
                self.assertEqual((set(envs.return_queue), set(envs.length_queue)), ({6}, {3}))

    def test_a_copy_goes_on_as_its_original_does(self):
        lake = rollcast.load("frozenlake", size=8)
        for env, action in [
            (rollcast.gym.Env(lake), 3),
            (rollcast.gym.VectorEnv(lake, 4), [3] * 4),
        ]:
            env.reset()
            env.step(action)
            twins = [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
            paths = [[twin.step(action)[0] for _ in range(30)] for twin in twins]
            assert_array_equal(paths[1:], paths[:2])


class ToyText(unittest.TestCase):
    def test_the_horizon_is_the_shortest_time_limit(self):
        for limit, expected in [(7, 7), (500, 100)]:
            env = gymnasium.wrappers.TimeLimit(gymnasium.make("FrozenLake-v1"), limit)
            self.assertEqual(rollcast.Mdp.from_gymnasium(env).horizon, expected)

    def test_every_table_converts_and_earns_what_gymnasium_samples(self):
        random = np.random.default_rng(0)
        names = [n for n, s in gymnasium.registry.items() if "toy_text" in str(s.entry_point)]
        envs = [gymnasium.make(name, max_episode_steps=60) for name in names]
        envs = [env for env in envs if hasattr(env.unwrapped, "P")]
        self.assertGreaterEqual(len(envs), 5)
        for env in envs:
            mdp = rollcast.Mdp.from_gymnasium(env)
            best = rollcast.solve(mdp).policy.probabilities(mdp)[0]
            policy = 0.9 * best + 0.1 / mdp.actions
            edges, returns = policy.cumsum(axis=1), np.zeros(600)
            for episode in range(len(returns)):
                state, ended = env.reset(seed=episode)[0], False
                while not ended:
                    action = np.searchsorted(edges[state], random.random())
                    state, reward, *flags, _ = env.step(int(action))
                    returns[episode] += reward
                    ended = any(flags)
            with self.subTest(env.spec.id):
                own = rollcast.estimate(mdp, policy)
                error = np.hypot(returns.std() / len(returns) ** 0.5, own.standard_error)
                self.assertAlmostEqual(own.mean_return, returns.mean(), delta=4 * error)
