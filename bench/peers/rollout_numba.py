"""Tabular rollouts and DAgger in Numba.

Each thread takes a block of environments through all its steps. A step is split into short
loops, so that generation and bookkeeping vectorise and table misses overlap.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numba import prange

from common_numba import F32, U32, Floats, Words, fill_bits, kernel, parallel, seeds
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

LANES = 256
U64 = np.uint64  # Unsigned indices spare Numba's test for negative ones.


@kernel
def _act(generator: Words, policy: Words, state: Words, action: Words) -> None:
    fill_bits(generator, action)
    for i in range(len(state)):
        at, draw = U64(state[i] * (ACTIONS - 1)), action[i]
        reached = (draw >= policy[at]) + (draw >= policy[at + U64(1)])
        action[i] = reached + (draw >= policy[at + U64(2)])


@kernel
def _arrive(envs: Words, horizon: int) -> None:
    """`envs` holds four rows: start state, state (on entry, the outcome drawn), age and done."""
    start, state, age, done = envs[0], envs[1], envs[2], envs[3]
    for i in range(len(state)):
        first, outcome, older = start[i], state[i], U32(age[i] + 1)
        ended = (outcome >= U32(DONE_BIT)) | (older >= U32(horizon))
        state[i], age[i], done[i] = first if ended else outcome, U32(0) if ended else older, ended


def _stepper(mdps: Mdps) -> Callable[..., None]:
    """One step with the caller's actions."""
    k, horizon, reward_stride = mdps.branching, mdps.horizon, int(mdps.reward_per_successor)

    @kernel
    def advance(generator: Words, rows: Words, envs: Words, action: Words, reward: Floats) -> None:
        state, draws, reward_bits = envs[1], envs[3], reward.view(U32)
        fill_bits(generator, draws)
        for i in range(len(state)):
            at, pick = (state[i] * ACTIONS + action[i]) * ROW_WORDS, 0
            for j in range(k - 1):
                pick += draws[i] >= rows[U64(at + j)]
            state[i] = rows[U64(at + k - 1 + pick)]
            reward_bits[i] = rows[U64(at + 2 * k - 1 + pick * reward_stride)]
        _arrive(envs, horizon)

    return advance


def _mover(mdps: Mdps, fold: bool) -> Callable[..., None]:
    """One step under the policy."""
    advance, horizon, shift = _stepper(mdps), mdps.horizon, 31 - SLOT_BITS

    @kernel
    def move(
        generator: Words, rows: Words, policy: Words, envs: Words, action: Words, reward: Floats
    ) -> None:
        _act(generator, policy, envs[1], action)
        advance(generator, rows, envs, action, reward)

    @kernel
    def move_folded(
        generator: Words, rows: Words, _: Words, envs: Words, action: Words, reward: Floats
    ) -> None:
        state, reward_bits = envs[1], reward.view(U32)
        fill_bits(generator, action)
        for i in range(len(state)):
            at = U64(((state[i] << SLOT_BITS) + (action[i] >> shift)) * ROW_WORDS)
            at += U64(3) * U64(action[i] & ((1 << shift) - 1) >= rows[at])
            state[i], reward_bits[i] = rows[at + U64(2)], rows[at + U64(3)]
            action[i] = rows[at + U64(4)]
        _arrive(envs, horizon)

    return move_folded if fold else move


@kernel
def _reset(start: Words) -> Words:
    envs = np.zeros((4, len(start)), U32)
    envs[0], envs[1] = start, start
    return envs


def _tables(mdps: Mdps, count: int, lanes: int, fold: bool = False) -> tuple[Words, ...]:
    start = mdps.start_states(count).reshape(-1, lanes)
    rows = mdps.folded_rows() if fold else mdps.packed_rows
    return seeds(*start.shape), rows, mdps.policy_rows(), start


@kernel
def _tally(reward: Floats, done: Words, sums: Floats) -> None:
    running, episodes, total, squares = sums[0], sums[1], sums[2], sums[3]
    for i in range(len(reward)):
        flag, so_far = F32(np.int32(done[i])), running[i] + reward[i]
        ended = flag * so_far
        running[i] = so_far - ended
        episodes[i] += flag
        total[i] += ended
        squares[i] += ended * ended


def statistics(mdps: Mdps, count: int, steps: int, fold: bool, _options: Options) -> Case:
    move, tables = _mover(mdps, fold), _tables(mdps, count, LANES, fold)

    @parallel
    def rollout(seed: Words, rows: Words, policy: Words, start: Words) -> Floats:
        sums = np.zeros((len(start), 4, LANES), F32)
        for block in prange(len(start)):
            generator, envs = seed[block].copy(), _reset(start[block])
            action, reward = np.empty(LANES, U32), np.empty(LANES, F32)
            for _ in range(steps):
                move(generator, rows, policy, envs, action, reward)
                _tally(reward, envs[3], sums[block])
        return sums

    return Case(
        count * steps,
        lambda: rollout(*tables).sum(axis=(0, 2), dtype=np.float64)[1:],
        lambda sums: float(sums[1] / sums[0]),
    )


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(len(source)):
        target[i] = source[i]


def record(mdps: Mdps, count: int, steps: int, fold: bool, _options: Options) -> Case:
    lanes = 4 * LANES
    move, tables = _mover(mdps, fold), _tables(mdps, count, lanes, fold)
    log = tuple(np.zeros((steps, count // lanes, lanes), t) for t in (U32, np.uint8, F32, np.uint8))

    @parallel
    def rollout(seed: Words, rows: Words, policy: Words, start: Words, *log: np.ndarray) -> None:
        states, actions, rewards, dones = log
        for block in prange(len(start)):
            generator, envs = seed[block].copy(), _reset(start[block])
            action = np.empty(lanes, U32)
            for t in range(steps):
                _copy(envs[1], states[t, block])
                move(generator, rows, policy, envs, action, rewards[t, block])
                _copy(action, actions[t, block])
                _copy(envs[3], dones[t, block])

    return Case(
        count * steps, lambda: rollout(*tables, *log), lambda _: float(log[2].sum() / log[3].sum())
    )


def single_steps(mdps: Mdps, count: int, steps: int, _options: Options) -> Case:
    """Runs on one thread: a call is too short to repay waking a second."""
    advance, (seed, rows, _, start) = _stepper(mdps), _tables(mdps, count, count)
    actions = list(caller_actions(steps, count))

    def play() -> Iterator[tuple[Floats, Words]]:
        generator, envs, reward = seed[0].copy(), _reset(start[0]), np.empty(count, F32)
        done = envs[3]
        for action in actions:
            advance(generator, rows, envs, action, reward)
            yield reward, done

    def check(_: int) -> float:
        reward, done = np.sum([(r.sum(), d.sum()) for r, d in play()], axis=0)
        return float(reward / done)

    return Case(count * steps, lambda: sum(1 for _ in play()), check)


@kernel
def _label(expert: Words, state: Words, labels: Words) -> None:
    for i in range(len(state)):
        labels[U64(i & 3), U64(state[i] * ACTIONS + expert[state[i]])] += 1


@kernel
def _sum(values: Floats) -> F32:
    total = F32(0)
    for i in range(len(values)):
        total += values[i]
    return total


def dagger(mdps: Mdps, count: int, steps: int, rounds: int, _options: Options) -> Case:
    move, expert = _mover(mdps, fold=False), lake_expert()
    seed, rows, initial_policy, start = _tables(mdps, count, LANES)

    @parallel
    def collect(
        generators: Words, rows: Words, policy: Words, start: Words, labels: Words
    ) -> float:
        total = 0.0
        for block in prange(len(start)):
            generator, envs = generators[block], _reset(start[block])
            action, reward = np.empty(LANES, U32), np.empty(LANES, F32)
            for _ in range(steps):
                _label(expert, envs[1], labels[block])
                move(generator, rows, policy, envs, action, reward)
                total += _sum(reward)  # type: ignore[assignment]  # Numba widens it.
        return total / count

    def train() -> float:
        generators, policy = seed.copy(), initial_policy.reshape(-1, ACTIONS - 1)
        labels = np.zeros((len(start), 4, mdps.states * ACTIONS), U32)
        for _ in range(rounds):
            mean_reward = collect(generators, rows, policy.ravel(), start, labels)
            counts = labels.sum(axis=(0, 1)).reshape(-1, ACTIONS)
            greedy = (np.arange(ACTIONS - 1) >= counts.argmax(axis=1)[:, None]).astype(U32) << 31
            policy = np.where(counts.any(axis=1)[:, None], greedy, policy)
        return mean_reward

    return Case(rounds * count * steps, train, float)
