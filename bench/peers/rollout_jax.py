"""Tabular rollouts and DAgger in JAX.

Each step's draws are made a step early and travel in the loop's carry. Otherwise XLA repeats
the generator inside every look-up that uses them.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from common_jax import F32, U32, Rng, take
from problems import (
    ACTIONS,
    DONE_BIT,
    ROW_WORDS,
    SLOT_BITS,
    Case,
    Mdps,
    Options,
    caller_actions,
    lake_expert,
)


class Envs(NamedTuple):
    state: Array
    age: Array


def _reset(start: Array) -> Envs:
    return Envs(start, jnp.zeros(start.shape, jnp.int32))


def _tables(mdps: Mdps, envs: int, fold: bool = False) -> tuple[Array, Array, Array]:
    return (
        jnp.asarray((mdps.folded_rows() if fold else mdps.packed_rows).reshape(-1, ROW_WORDS)),
        jnp.asarray(mdps.policy_rows().reshape(-1, ACTIONS - 1)),
        jnp.asarray(mdps.start_states(envs)),
    )


def _act(policy: Array, state: Array, draw: Array) -> Array:
    row = take(policy, state)
    return sum(((draw >= row[:, i]).astype(U32) for i in range(ACTIONS - 1)), U32(0))


def _transition(
    mdps: Mdps, rows: Array, state: Array, action: Array, draw: Array
) -> tuple[Array, Array]:
    k = mdps.branching
    row = take(rows, state * ACTIONS + action)
    outcome, reward = row[:, k - 1], row[:, 2 * k - 1]
    for i in range(k - 1):
        reached = draw >= row[:, i]
        outcome = jnp.where(reached, row[:, k + i], outcome)
        if mdps.reward_per_successor:
            reward = jnp.where(reached, row[:, 2 * k + i], reward)
    return outcome, reward


def _arrive(
    mdps: Mdps, start: Array, envs: Envs, outcome: Array, reward: Array
) -> tuple[Envs, Array, Array]:
    done = (outcome >= U32(DONE_BIT)) | (envs.age + 1 >= mdps.horizon)
    envs = Envs(jnp.where(done, start, outcome), jnp.where(done, 0, envs.age + 1))
    return envs, lax.bitcast_convert_type(reward, F32), done


def _sampler(mdps: Mdps, rng: Rng, count: int, fold: bool) -> tuple[Callable, Callable]:
    """Returns what makes a step's draws, and what turns them into action, outcome and reward."""

    def draw(key: Array) -> list[Array]:
        return rng.bits(key, 1 if fold else 2, (count,))

    def sample(draws: list[Array], rows: Array, policy: Array, state: Array) -> tuple:
        action = _act(policy, state, draws[0])
        return action, *_transition(mdps, rows, state, action, draws[1])

    def sample_folded(draws: list[Array], rows: Array, _: Array, state: Array) -> tuple:
        shift = 31 - SLOT_BITS
        row = take(rows, (state << SLOT_BITS) + (draws[0] >> shift))
        keep = draws[0] & ((1 << shift) - 1) < row[:, 0]
        outcome, reward, action = (jnp.where(keep, row[:, i], row[:, i + 3]) for i in (2, 3, 4))
        return action, outcome, reward

    return draw, sample_folded if fold else sample


def statistics(mdps: Mdps, count: int, steps: int, fold: bool, options: Options) -> Case:
    rng, tables = Rng(options.rng), _tables(mdps, count, fold)
    draw, sample = _sampler(mdps, rng, count, fold)

    @jax.jit
    def rollout(key: Array, rows: Array, policy: Array, start: Array) -> tuple[Array, ...]:
        def step(carry: tuple, key: Array) -> tuple[tuple, None]:
            envs, pending, draws, running, (episodes, total, squares) = carry
            envs, reward, done = _arrive(mdps, start, envs, *pending)
            running += reward
            ended = jnp.where(done, running, 0)
            sums = (episodes + done, total + ended, squares + ended**2)
            pending = sample(draws, rows, policy, envs.state)[1:]
            return (envs, pending, draw(key), running - ended, sums), None

        keys, zero = jax.random.split(key, steps + 2), jnp.zeros(count, F32)
        pending = sample(draw(keys[0]), rows, policy, start)[1:]
        sums = (jnp.zeros(count, jnp.int32), zero, zero)
        carry = (_reset(start), pending, draw(keys[1]), zero, sums)
        carry, _ = lax.scan(step, carry, keys[2:], unroll=options.unroll)
        return tuple(x.sum() for x in carry[-1])

    key = rng.key()
    return Case(
        count * steps,
        lambda: jax.block_until_ready(rollout(key, *tables)),
        lambda sums: float(sums[1] / sums[0]),
    )


def record(mdps: Mdps, count: int, steps: int, fold: bool, options: Options) -> Case:
    rng, tables = Rng(options.rng), _tables(mdps, count, fold)
    draw, sample = _sampler(mdps, rng, count, fold)

    @jax.jit(donate_argnames="log", keep_unused=True)
    def rollout(log: tuple, key: Array, rows: Array, policy: Array, start: Array) -> tuple:
        keys = jax.random.split(key, steps + 1)

        def step(t: Array, carry: tuple) -> tuple:
            envs, draws, log = carry
            action, *pending = sample(draws, rows, policy, envs.state)
            following, reward, done = _arrive(mdps, start, envs, *pending)
            entry = (envs.state, action.astype(jnp.uint8), reward, done)
            columns = zip(log, entry, strict=True)
            log = tuple(lax.dynamic_update_index_in_dim(x, y, t, 0) for x, y in columns)
            return following, draw(keys[t + 1]), log

        carry = (_reset(start), draw(keys[0]), log)
        return lax.fori_loop(0, steps, step, carry, unroll=options.unroll)[-1]

    key = rng.key()
    log = tuple(jnp.zeros((steps, count), dtype) for dtype in (U32, jnp.uint8, F32, bool))

    def run() -> tuple:
        nonlocal log
        log = jax.block_until_ready(rollout(log, key, *tables))
        return log

    return Case(count * steps, run, lambda log: float(log[2].sum() / log[3].sum()))


def single_steps(mdps: Mdps, count: int, steps: int, options: Options) -> Case:
    rng, (rows, _, start) = Rng(options.rng), _tables(mdps, count)
    actions = [jnp.asarray(row) for row in caller_actions(steps, count)]
    keys = [jax.random.key_data(key) for key in jax.random.split(rng.key(), steps)]
    impl = jax.random.key_impl(rng.key())

    @jax.jit
    def step(envs: Envs, action: Array, key: Array) -> tuple[Envs, Array, Array]:
        (draw,) = rng.bits(jax.random.wrap_key_data(key, impl=impl), 1, (count,))
        return _arrive(mdps, start, envs, *_transition(mdps, rows, envs.state, action, draw))

    def play() -> Iterator[tuple[Array, Array]]:
        envs = _reset(start)
        for action, key in zip(actions, keys, strict=True):
            envs, reward, done = step(envs, action, key)
            yield reward.block_until_ready(), done

    def check(_: int) -> float:
        reward, done = np.sum([(np.asarray(r).sum(), np.asarray(d).sum()) for r, d in play()], 0)
        return float(reward / done)

    return Case(count * steps, lambda: sum(1 for _ in play()), check)


def dagger(mdps: Mdps, count: int, steps: int, rounds: int, options: Options) -> Case:
    rng, tables, expert = Rng(options.rng), _tables(mdps, count), jnp.asarray(lake_expert())
    draw, sample = _sampler(mdps, rng, count, fold=False)
    cells, replicas = mdps.states * ACTIONS, 32  # Replicated counters ease write contention.

    @jax.jit
    def train(key: Array, rows: Array, policy: Array, start: Array, expert: Array) -> tuple:
        replica = jnp.arange(count, dtype=U32) % replicas * cells

        def collect_and_refit(carry: tuple, keys: Array) -> tuple[tuple, Array]:
            policy, labels = carry

            def step(carry: tuple, key: Array) -> tuple[tuple, None]:
                envs, draws, labels, total = carry
                cell = replica + envs.state * ACTIONS + take(expert, envs.state)
                labels = labels.at[cell].add(
                    1, mode="promise_in_bounds", wrap_negative_indices=False
                )
                pending = sample(draws, rows, policy, envs.state)[1:]
                envs, reward, _ = _arrive(mdps, start, envs, *pending)
                return (envs, draw(key), labels, total + reward), None

            carry = (_reset(start), draw(keys[0]), labels, jnp.zeros(count, F32))
            (*_, labels, total), _ = lax.scan(step, carry, keys[1:], unroll=options.unroll)
            counts = labels.reshape(replicas, -1, ACTIONS).sum(axis=0)
            greedy = (jnp.arange(ACTIONS - 1) >= counts.argmax(axis=1)[:, None]).astype(U32) << 31
            policy = jnp.where(counts.any(axis=1)[:, None], greedy, policy)
            return (policy, labels), total.mean()

        carry = (policy, jnp.zeros(replicas * cells, jnp.int32))
        return lax.scan(collect_and_refit, carry, jax.random.split(key, (rounds, steps + 1)))

    key = rng.key()
    return Case(
        rounds * count * steps,
        lambda: jax.block_until_ready(train(key, *tables, expert)),
        lambda result: float(result[1][-1]),
    )
