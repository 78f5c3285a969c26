"""Saves random tasks for in-context learning: experience of each, and its optimal actions."""

import sys
from collections import defaultdict

import numpy as np

import rollcast

columns = defaultdict(list)
for tasks in rollcast.family("garnet", instances=10_000, discount=0.95).chunks():
    seen = rollcast.rollout(tasks, envs=tasks.instances, steps=100, record=True).trajectories
    for name in ("state", "action", "reward", "next_state"):
        columns[name].append(np.asarray(getattr(seen, name)).T)  # As [task, step].
    columns["optimal_action"].append(rollcast.solve(tasks).policy.actions)

np.savez(
    sys.argv[1] if len(sys.argv) > 1 else "tasks.npz",
    allow_pickle=False,
    **{name: np.concatenate(parts) for name, parts in columns.items()},
)
