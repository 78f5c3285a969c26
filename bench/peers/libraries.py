"""FrozenLake 8x8 in the libraries that people run it in today."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from problems import ACTIONS, Case, Mdps, caller_actions

Play = Callable[[], Iterator[tuple[np.ndarray, np.ndarray]]]


def _case(work: int, play: Play) -> Case:
    def check(_: int) -> float:
        reward, done = np.sum([(r.sum(), d.sum()) for r, d in play()], axis=0)
        return float(reward / done)

    return Case(work, lambda: sum(1 for _ in play()), check)


def numpy_steps(mdps: Mdps, count: int, steps: int) -> Case:
    actions = caller_actions(steps, count).astype(np.intp)
    cumulative = mdps.probability.cumsum(axis=-1).reshape(-1, mdps.branching).T[:-1]
    cumulative = np.ascontiguousarray(cumulative, np.float32)
    successor = mdps.successor.astype(np.intp)

    def play() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        rng = np.random.Generator(np.random.SFC64(1))
        state, age = np.zeros(count, np.intp), np.zeros(count, np.int32)
        for action in actions:
            row, draw = state * ACTIONS + action, rng.random(count, np.float32)
            outcome = row * mdps.branching
            for column in cumulative:
                outcome += draw >= column.take(row)
            age += 1
            done = mdps.terminal.take(outcome) | (age >= mdps.horizon)
            state = successor.take(outcome)
            state[done], age[done] = 0, 0
            yield mdps.reward.take(outcome), done

    return _case(count * steps, play)


def gymnasium_steps(count: int, steps: int) -> Case:
    import gymnasium

    envs = gymnasium.vector.SyncVectorEnv(
        [lambda: gymnasium.make("FrozenLake8x8-v1", disable_env_checker=True)] * count,
        copy=False,
        autoreset_mode=gymnasium.vector.AutoresetMode.SAME_STEP,
    )
    actions = caller_actions(steps, count).astype(np.int64)

    def play() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        envs.reset(seed=0)
        for action in actions:
            _, reward, terminated, truncated, _ = envs.step(action)
            yield reward, terminated | truncated

    return _case(count * steps, play)


def envpool_steps(count: int, steps: int) -> Case:
    """EnvPool spends a step on each reset, and that counts as work here."""
    import envpool

    envs = envpool.make_gymnasium("FrozenLake8x8-v1", num_envs=count)
    actions = caller_actions(steps, count).astype(np.int32)

    def play() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        envs.reset()
        for action in actions:
            _, reward, terminated, truncated, _ = envs.step(action)
            yield reward, terminated | truncated

    return _case(count * steps, play)


def _gymnax_lake(count: int) -> tuple[Any, Callable[..., Any]]:
    """The first state of `count` environments, and what takes them a step."""
    import gymnax
    import jax

    env, params = gymnax.make("FrozenLake-misc", map_name="8x8")

    def step(state: Any, action: Any, key: Any) -> Any:
        step_all = jax.vmap(partial(env.step, params=params))
        _, state, reward, terminated, truncated, _ = step_all(
            jax.random.split(key, count), state, action
        )
        return state, (reward, terminated | truncated)

    return jax.vmap(env.reset)(jax.random.split(jax.random.key(0), count))[1], step


def gymnax_steps(count: int, steps: int) -> Case:
    import jax

    first, step = _gymnax_lake(count)
    step = jax.jit(step)
    actions = list(jax.numpy.asarray(caller_actions(steps, count), int))
    keys = list(jax.random.split(jax.random.key(1), steps))

    def play() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        state = first
        for action, key in zip(actions, keys, strict=True):
            state, seen = step(state, action, key)
            yield jax.block_until_ready(seen)

    return _case(count * steps, play)


def gymnax_statistics(count: int, steps: int) -> Case:
    import jax

    first, step = _gymnax_lake(count)

    def act(state: Any, key: Any) -> Any:
        for_action, for_step = jax.random.split(key)
        action = jax.random.randint(for_action, (count,), 0, ACTIONS)
        state, (reward, done) = step(state, action, for_step)
        return state, (reward.sum(), done.sum())

    keys = jax.random.split(jax.random.key(1), steps)
    rollout = jax.jit(lambda: jax.lax.scan(act, first, keys)[1])
    return Case(
        count * steps,
        lambda: jax.block_until_ready(rollout()),
        lambda sums: float(sums[0].sum() / sums[1].sum()),
    )
