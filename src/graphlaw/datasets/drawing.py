"""What simulators share: random values, one simulated graph, and the description of a system."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphlaw.graphs.batch import Floats


@dataclass(frozen=True)
class Draw:
    """Random values for one graph, in the usual ranges or in wider ones."""

    rng: np.random.Generator
    snapshots: int
    nodes: int
    widen: float

    def normal(self, *components: int) -> Floats:
        return self.widen * self.rng.standard_normal((self.snapshots, self.nodes, *components))

    def positive(self, low: float, high: float, size: int | tuple[int, ...]) -> Floats:
        """Uniform values. A wider range grows at both ends, but stays above half of its lower end."""
        start = max(low - (self.widen - 1) * (high - low) / 2, low / 2)
        return start + self.widen * (high - low) * (1 - self.rng.random(size))

    def between(self, low: float, high: float) -> Floats:
        """A uniform value for each node. Values that cannot be negative stay so in a wider range."""
        if low >= 0:
            return self.positive(low, high, self.nodes)
        return self.widen * self.rng.uniform(low, high, self.nodes)

    def topology(self) -> Floats:
        """A random adjacency matrix: each pair is joined with probability 1/2, and no node is alone."""
        while True:
            joined = _symmetric(self.rng.random((self.nodes, self.nodes)) < 0.5)
            if joined.any(axis=1).all():
                return joined

    def network(self, density: float) -> Floats:
        """An undirected graph with this share of all pairs joined, and no node alone."""
        order = self.rng.permutation(self.nodes)
        priority = _symmetric(self.rng.random((self.nodes, self.nodes)))
        partner = np.roll(order, -1)
        priority[order[::2], partner[::2]] = priority[partner[::2], order[::2]] = 2
        edges = round(density * self.nodes * (self.nodes - 1) / 2) * 2
        return (priority >= np.sort(priority, axis=None)[-edges]).astype(np.float64)

    def edge_values(self, low: float, high: float) -> Floats:
        return _symmetric(self.positive(low, high, (self.nodes, self.nodes)))


@dataclass(frozen=True)
class Sample:
    """One graph. Node values are (snapshots, nodes[, components]); edge values are ([snapshots, ]source, target)."""

    adjacency: Floats
    edges: dict[str, Floats]
    nodes: dict[str, Floats]
    graphs: dict[str, Floats]


@dataclass(frozen=True)
class System:
    """Only scoring may read `law`. Graphs take their sizes from `nodes` in turn."""

    sample: Callable[[Draw], Sample]
    target: str
    law: str
    nodes: tuple[int, ...]
    more_nodes: tuple[int, ...]  # in the extrapolation sample
    pairs: int  # snapshots, unless the user asks for another number
    graphs: int = 100
    steps: int | None = None  # of one trajectory: further snapshots start further graphs


def _symmetric(matrix: np.ndarray) -> Floats:
    upper = np.triu(matrix, k=1).astype(np.float64)
    return upper + upper.T
