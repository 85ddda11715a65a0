"""Random point clouds, and networks for them."""

import torch

from graphlaw.repeatable import repeatable
from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.spec import Spec, factory_of


def cloud(sizes, seed=0):
    rng, nodes, none = torch.Generator().manual_seed(seed), sum(sizes), torch.zeros(0, dtype=torch.int64)
    features, positions, velocities = torch.randn(3, nodes, 3, generator=rng)
    return Batch(features, positions, velocities[:, None], torch.tensor(sizes), none, none, torch.zeros(0, 0))


def network(model, of_nodes, vector=False, vectors=1, dropout=0.0):
    spec = Spec(3, 0, vectors, 3, 3 if vector else 1, of_nodes, vector, 8, (0.2, 1.0, 5.0), dropout)
    with repeatable(0):
        return factory_of(model)(spec)


class Pairwise(torch.nn.Module):
    """A user's own model: torch alone, with an embedding that SOAP does not take."""

    def __init__(self, spec):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.ones(1))
        self.push = torch.nn.Sequential(
            torch.nn.Linear(1, 8), torch.nn.Tanh(), torch.nn.Dropout(0.01), torch.nn.Linear(8, 1)
        )

    def forward(self, batch):
        pushes = self.scale * self.push(batch.lengths) * batch.directions
        return torch.zeros_like(batch.positions).index_add(0, batch.receiver, pushes)
