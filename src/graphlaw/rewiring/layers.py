"""What both backbones share: the inputs of a pair of nodes, and the scalar readout."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.spec import Spec

DEPTH, WIDTH = 3, 32  # C.2
BUMPS = 16


def normed(hidden: Tensor) -> Tensor:
    """By the root mean square. DGL's CUDA build comes with a torch that has no rms_norm."""
    return hidden * (hidden.square().mean(-1, keepdim=True) + 1e-5).rsqrt()


class PairInputs(nn.Module):
    """Bumps in the log of the distance, the distance, a one, the edge's features, and its ends' vectors along it.

    The one stands in for the biases of the layers that read these, which would each cost a pass over all edges.
    """

    centres: Tensor

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        shortest, usual, self.longest = spec.distances
        self.shift = 0.3 * usual
        low, high = (math.log(length + self.shift) for length in (shortest, max(self.longest, 2 * usual)))
        self.step = (high - low) / (BUMPS - 1)
        self.register_buffer("centres", torch.linspace(low, high, BUMPS) / self.step, persistent=False)
        self.size = BUMPS + 2 + spec.edge_features + 2 * spec.vectors

    def forward(self, batch: Batch) -> Tensor:
        lengths = batch.lengths
        # The clamp keeps out denormal numbers, which are slow.
        bumps = ((lengths + self.shift).log() / self.step - self.centres).square_().clamp_(max=20).mul_(-1.5).exp2_()
        parts = [bumps, lengths * (2 / self.longest), torch.ones_like(lengths), batch.edge_features]
        return torch.cat([*parts, batch.along] if batch.vectors.shape[1] else parts, dim=1)


class Readout(nn.Module):
    """For a graph, a sum over nodes, as for an energy, plus a function of their maxima, as for an excitation."""

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.nodes = None if spec.of_nodes else spec.nodes
        self.hidden, self.output = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, spec.outputs)
        if self.nodes:
            self.of_maxima = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, spec.outputs))

    def forward(self, batch: Batch, hidden: Tensor) -> Tensor:
        each = self.output(silu(self.hidden(hidden)))
        if not self.nodes:
            return each
        maxima = batch.padded(hidden).masked_fill(~batch.mask[:, :, None], -torch.inf).max(1).values
        return batch.totals(each) / self.nodes**0.5 + self.of_maxima(maxima)


class VectorReadout(nn.Module):
    """Adds multiples of a node's own vectors to what its neighbours give it. A graph's vector is its nodes' sum."""

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.of_nodes = spec.of_nodes
        self.own = nn.Linear(WIDTH, spec.vectors) if spec.vectors else None

    def forward(self, batch: Batch, hidden: Tensor, received: Tensor) -> Tensor:
        if self.own is not None:
            received = received + (self.own(hidden)[:, :, None] * batch.vectors).sum(1)
        return received if self.of_nodes else batch.totals(received)
