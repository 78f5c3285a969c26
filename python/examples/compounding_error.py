"""Draws how cloning's error grows with the square of the horizon, and DAgger's in proportion."""

import sys

from matplotlib import pyplot as plt

import rollcast

cloned, daggered = {}, {}
for horizon in (8, 16, 32, 64):
    mdp = rollcast.load("tightrope", horizon=horizon)
    # Each learner gets the labels of 2,000 episodes.
    cloned[horizon] = rollcast.clone(mdp, "optimal", episodes=2000, repeats=200)
    daggered[horizon] = rollcast.dagger(mdp, "optimal", rounds=20, envs=100, repeats=200)

_, ax = plt.subplots(figsize=(5.5, 3.4), layout="constrained")
rollcast.plot.gap_by_horizon({"Cloning": cloned, "DAgger": daggered}, ax=ax)
plt.savefig(sys.argv[1] if len(sys.argv) > 1 else "compounding_error.png", dpi=110)
