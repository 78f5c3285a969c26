"""Draws three agents' regret on ten-armed Bernoulli bandits, with new means in each run."""

import sys

from matplotlib import pyplot as plt

import rollcast

bandit = rollcast.Bandit.open("bernoulli:arms=10")
results = {
    agent: rollcast.play(bandit, agent, runs=1000, rounds=5000, checkpoints=50)
    for agent in ("epsilon-greedy", "ucb1", "thompson")
}
rollcast.plot.regret(results)
plt.savefig(sys.argv[1] if len(sys.argv) > 1 else "regret.png")
