"""From a data set's variables to a network's inputs, and from its outputs back to the target."""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np
import torch
from scipy.spatial.distance import cdist

from graphlaw.formula.kernels import aggregate
from graphlaw.graphs.batch import Floats, Graphs, Level
from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.spec import Spec

SAMPLE = 20_000  # nodes, to learn the range of distances from


@dataclass(frozen=True)
class Encoding:
    """The network learns what a linear fit leaves: for molecules, one on the counts of the elements."""

    position: str | None
    length: float  # the unit of positions: the power of ten next to a nearest neighbour's distance
    dim: int
    vectors: dict[str, float]  # those that turn with the positions, and their sizes
    node_scales: list[list[float]]  # the centre and spread of each feature
    edge_scales: list[list[float]]
    linear_fit: list[list[float]]  # for each output, a factor for each feature, and a constant
    target_scale: float

    @classmethod
    def learn(cls, train: Graphs, position: str | None, dropout: float) -> tuple["Encoding", Spec]:
        turning = {name: one.dim for name, one in train.schema.items() if one.dim > 1 and one.level != Level.EDGE}
        dim = train.schema[position].dim if position else next(iter(turning.values()), 1)
        sizes = {name: _size(train.values[name]) for name in turning if turning[name] == dim and name != position}
        distances = _distances(train, position) if position else (1.0, 1.0, 1.0)
        length = 10.0 ** round(np.log10(distances[1]))
        found = cls(position, length, dim, sizes, [], [], [], 1.0)
        found = replace(found, node_scales=_scales(found._of_nodes(train)), edge_scales=_scales(found._of_edges(train)))

        equivariant = train.target_dim == dim > 1
        design = found._design(train)[:, train.scored]
        target = np.atleast_2d(train.target)[:, train.scored]
        fit = np.zeros((len(target), len(design))) if equivariant else np.linalg.lstsq(design.T, target.T, 1e-9)[0].T
        found = replace(found, linear_fit=fit.tolist(), target_scale=_size(target - fit @ design))
        shortest, usual, longest = (distance / length for distance in distances)
        return found, Spec(
            features=len(found.node_scales),
            edge_features=len(found.edge_scales),
            vectors=len(sizes),
            dim=dim,
            outputs=train.target_dim,
            of_nodes=train.target_level == Level.NODE,
            equivariant=equivariant,
            nodes=round(train.rows(Level.NODE) / train.rows(Level.GRAPH)),
            distances=(shortest, usual, longest),
            dropout=dropout,
        )

    def batch(self, graphs: Graphs) -> Batch:
        nodes, positions = graphs.rows(Level.NODE), np.zeros((self.dim, graphs.rows(Level.NODE)))
        if self.position:
            # Centred first, because single precision would lose small distances far from the origin.
            positions = np.atleast_2d(graphs.values[self.position])
            centres = aggregate("mean", positions, graphs.node_graph, graphs.rows(Level.GRAPH))
            positions = (positions - centres[:, graphs.node_graph]) / self.length
        return Batch(
            _rows(_standardised(self._of_nodes(graphs), self.node_scales)),
            _rows(positions),
            _rows(np.reshape(self._vectors(graphs), (-1, nodes))).view(nodes, len(self.vectors), self.dim),
            torch.from_numpy(graphs.counts(Level.NODE, Level.GRAPH)),
            torch.from_numpy(graphs.sender),
            torch.from_numpy(graphs.receiver),
            _rows(_standardised(self._of_edges(graphs), self.edge_scales)),
        )

    def linear_guess(self, graphs: Graphs) -> Floats:
        """[outputs, rows]; zero for a vector that turns with the positions."""
        return np.array(self.linear_fit) @ self._design(graphs)

    def target(self, graphs: Graphs) -> torch.Tensor:
        """What the network is to give, with NaN where a row is not scored."""
        return _rows(np.where(graphs.scored, graphs.target - self.linear_guess(graphs), np.nan) / self.target_scale)

    def guess(self, graphs: Graphs, output: torch.Tensor) -> Floats:
        return self.linear_guess(graphs) + self.target_scale * output.double().cpu().numpy().T

    def _design(self, graphs: Graphs) -> Floats:
        features = _standardised(self._of_nodes(graphs), self.node_scales)
        if graphs.target_level == Level.NODE:
            return np.vstack([features, np.ones(graphs.rows(Level.NODE))])
        return np.vstack(
            [aggregate("sum", features, graphs.node_graph, len(graphs.system)), np.ones(len(graphs.system))]
        )

    def _vectors(self, graphs: Graphs) -> list[Floats]:
        return [_at_nodes(graphs, name) / size for name, size in self.vectors.items()]

    def _of_nodes(self, graphs: Graphs) -> Floats:
        """Ones, every scalar of nodes and graphs, and the vectors' dot products."""
        plain = [name for name, one in graphs.schema.items() if one.level != Level.EDGE]
        plain = [name for name in plain if name != self.position and name not in self.vectors]
        dots = [(first * second).sum(0) for first, second in combinations_with_replacement(self._vectors(graphs), 2)]
        return np.vstack([np.ones(graphs.rows(Level.NODE)), *(_at_nodes(graphs, name) for name in plain), *dots])

    def _of_edges(self, graphs: Graphs) -> Floats:
        """Ones, which mark an edge as the data's own, and every variable of edges."""
        values = [graphs.values[name] for name, one in graphs.schema.items() if one.level == Level.EDGE]
        return np.vstack([np.ones(graphs.rows(Level.EDGE)), *values])


def _at_nodes(graphs: Graphs, name: str) -> Floats:
    values = graphs.values[name]
    return values if graphs.schema[name].level == Level.NODE else values[..., graphs.node_graph]


def _size(values: Floats) -> float:
    return float(np.abs(values).mean()) or 1.0


def _scales(features: Floats) -> list[list[float]]:
    """Columns of zeros and ones stay as they are, or a rare element would get a huge value."""

    def scale(values: Floats) -> list[float]:
        if ((values == 0) | (values == 1)).all():
            return [0.0, 1.0]
        return [float(values.mean()), float(values.std()) if np.ptp(values) else _size(values)]

    return [scale(values) for values in features if len(values)]


def _standardised(features: Floats, scales: list[list[float]]) -> Floats:
    centres, spreads = np.reshape(scales, (-1, 2)).T[:, :, None]
    return (features[: len(scales)] - centres) / spreads


def _distances(train: Graphs, position: str) -> tuple[float, float, float]:
    sizes, points = train.counts(Level.NODE, Level.GRAPH), np.atleast_2d(train.values[position]).T
    ends = np.cumsum(sizes[: 1 + np.searchsorted(np.cumsum(sizes), SAMPLE)])
    matrices = [cdist(one, one) for one in np.split(points, ends)[:-1]]
    nearest = np.concatenate([one.min(axis=1, initial=np.inf, where=one > 0) for one in matrices])
    if np.isinf(nearest).all():
        return 1.0, 1.0, 1.0
    shortest, usual = np.quantile(nearest[nearest < np.inf], [0.001, 0.5])
    longest = np.quantile(np.concatenate([one.max(axis=1) for one in matrices]), 0.99)
    return float(shortest), float(usual), float(max(longest, usual))


def _rows(values: Floats) -> torch.Tensor:
    return torch.from_numpy(np.ascontiguousarray(values.T, dtype=np.float32))
