"""DAgger on Taxi, with a small PyTorch network as the learner."""

import torch

import rollcast

torch.manual_seed(0)
mdp = rollcast.load("taxi")
network = torch.nn.Sequential(
    torch.nn.Embedding(mdp.states, 32), torch.nn.ReLU(), torch.nn.Linear(32, mdp.actions)
)
optimiser = torch.optim.Adam(network.parameters(), lr=0.03)


def fit(examples: rollcast.Examples) -> torch.Tensor:
    # Each state counts once, however often it was seen: the rare ones matter as much.
    states = torch.from_dlpack(examples.state)
    labels = torch.from_dlpack(examples.label).long()
    for _ in range(100):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(states), labels).backward()
        optimiser.step()
    return torch.argmax(network(torch.arange(mdp.states)), dim=1)


result = rollcast.dagger(mdp, "optimal", learner=fit, rounds=12, envs=512)
print(f"the network earns {result.value:.2f}, and the expert {result.expert_value:.2f}")
