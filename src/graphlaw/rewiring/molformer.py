"""Molformer (Wu et al. 2021) without motifs. The graph is its attention mask."""

import torch
from torch import Tensor, nn

from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.layers import DEPTH, WIDTH, PairInputs, Readout, VectorReadout, normed
from graphlaw.rewiring.spec import Spec

HEADS, FEED_FORWARD, BARS = 4, 128, (0.8, 1.6, 3.0, torch.inf)  # C.2
LEAST_SCORE = -30  # below the highest of a row; so a near bar still has weights where the far nodes take them all


class Molformer(nn.Module):
    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.embed, self.pair_inputs = nn.Linear(spec.features, WIDTH), PairInputs(spec)
        self.of_distance = nn.Sequential(nn.Linear(self.pair_inputs.size, WIDTH, bias=False), nn.SiLU())
        self.layers = nn.ModuleList(Layer(spec.dropout) for _ in range(DEPTH))
        self.pushes = Scores() if spec.equivariant else None
        self.readout = VectorReadout(spec) if spec.equivariant else Readout(spec)

    def forward(self, batch: Batch) -> Tensor:
        hidden, (pairs, within) = batch.padded(self.embed(batch.features)), self._pairs(batch)
        for depth, layer in enumerate(self.layers):
            if depth == DEPTH - 1 and batch.last is not None:
                batch = batch.last
                pairs, within = self._pairs(batch)
            hidden = layer(batch, hidden, pairs, within)
        if self.pushes is None:
            return self.readout(batch, batch.unpadded(hidden))
        # Attention without a softmax, whose values are the directions to the other nodes.
        along = batch.matrix(batch.directions if batch.weight is None else batch.directions * batch.weight[:, None])
        received = (self.pushes(batch, normed(hidden), pairs).mean(1)[..., None] * along).sum(2)
        return self.readout(batch, batch.unpadded(hidden), batch.unpadded(received))

    def _pairs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each edge's embedding, and the weights [graphs, 1, bars, n, n] with which nodes may attend to each other."""
        weight = torch.ones_like(batch.lengths) if batch.weight is None else batch.weight[:, None]
        within = batch.matrix(weight * (batch.lengths < weight.new_tensor(BARS))).permute(0, 3, 1, 2)
        within = within + torch.eye(within.shape[-1]).to(within)
        return self.of_distance(self.pair_inputs(batch)), within.contiguous()[:, None]


class Scores(nn.Module):
    """Query times key, scaled by a learned function of the distance: [graphs, heads, n, n]."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.scale = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, HEADS)

    def forward(self, batch: Batch, state: Tensor, pairs: Tensor) -> Tensor:
        scale = batch.matrix(self.scale(pairs)).permute(0, 3, 1, 2) + (HEADS / WIDTH) ** 0.5
        return (_by_head(self.query(state)) @ _by_head(self.key(state)).mT) * scale


class Layer(nn.Module):
    """Attends once within each distance bar, and merges the results with an MLP."""

    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.scores, self.value, self.dropout = Scores(), nn.Linear(WIDTH, WIDTH), nn.Dropout(dropout)
        self.merge = nn.Sequential(nn.Linear(len(BARS) * WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH))
        self.feed_forward = nn.Sequential(nn.Linear(WIDTH, FEED_FORWARD), nn.SiLU(), nn.Linear(FEED_FORWARD, WIDTH))

    def forward(self, batch: Batch, hidden: Tensor, pairs: Tensor, within: Tensor) -> Tensor:
        state = normed(hidden)
        scores = self.scores(batch, state, pairs).masked_fill(within[:, :, -1] == 0, -torch.inf)
        # The bars share one exponential; a column of ones beside the values gives each softmax its denominator.
        raised = (scores - scores.detach().amax(3, keepdim=True)).clamp(min=LEAST_SCORE).exp()
        values = nn.functional.pad(_by_head(self.value(state)), (0, 1), value=1.0)
        sums = ((raised[:, :, None] * within).flatten(2, 3) @ values).unflatten(2, (len(BARS), -1))
        attended = (sums[..., :-1] / sums[..., -1:]).permute(0, 3, 1, 2, 4).flatten(2)
        hidden = hidden + self.dropout(self.merge(attended))
        return hidden + self.dropout(self.feed_forward(normed(hidden)))


def _by_head(values: Tensor) -> Tensor:
    return values.unflatten(2, (HEADS, -1)).transpose(1, 2)
