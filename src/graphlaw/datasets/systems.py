"""The five systems of the SR paper (A.1, Table 3), in plain NumPy and apart from the formula evaluator.

Each graph keeps its topology and its edge values; node values are drawn afresh for every snapshot.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Floats
from graphlaw.graphs.tables import write_tables

PAIRS = 100_000
MOST_PAIRS = 2_000_000
WIDER = 1.5  # the extrapolation sample's ranges, relative to the paper's


@dataclass(frozen=True)
class Draw:
    """Random values for one graph, in the paper's ranges or in wider ones."""

    rng: np.random.Generator
    snapshots: int
    nodes: int
    widen: float

    def normal(self, *components: int) -> Floats:
        return self.widen * self.rng.standard_normal((self.snapshots, self.nodes, *components))

    def positive(self, low: float, high: float, size: int | tuple[int, int]) -> Floats:
        """Uniform values. A wider range grows at both ends, but stays above half of its lower end."""
        start = max(low - (self.widen - 1) * (high - low) / 2, low / 2)
        return start + self.widen * (high - low) * (1 - self.rng.random(size))

    def topology(self) -> Floats:
        """A random adjacency matrix: each pair is joined with probability 1/2, and no node is alone."""
        while True:
            joined = _symmetric(self.rng.random((self.nodes, self.nodes)) < 0.5)
            if joined.any(axis=1).all():
                return joined

    def edge_values(self, low: float, high: float) -> Floats:
        return _symmetric(self.positive(low, high, (self.nodes, self.nodes)))


@dataclass(frozen=True)
class Sample:
    """One graph. Node values are (snapshots, nodes[, components]); edge values are matrices."""

    adjacency: Floats
    edges: dict[str, Floats]
    nodes: dict[str, Floats]
    graphs: dict[str, Floats]


def springs(draw: Draw, driven: bool) -> Sample:
    """Springs of rest length 1. If driven by outside forces, the target is relative to the centre of mass."""
    adjacency, k = draw.topology(), draw.edge_values(0.5, 2)
    pos, mass = draw.normal(2), np.exp(draw.normal())
    offset = pos[:, None, :] - pos[:, :, None]
    length = np.linalg.norm(offset, axis=-1) + np.eye(draw.nodes)
    pull = ((adjacency * k * (length - 1) / length)[..., None] * offset).sum(axis=2)
    nodes = {"m": mass, "pos": pos}
    acc = pull / mass[..., None]
    if driven:
        nodes["force"] = draw.normal(2)
        acc = acc + nodes["force"] / mass[..., None]
        acc = acc - (mass[..., None] * acc).sum(axis=1, keepdims=True) / mass.sum(axis=1)[:, None, None]
    return Sample(adjacency, {"k": k}, nodes | {"acc": acc}, {})


def circuit(draw: Draw) -> Sample:
    """Joule's law, summed over resistors."""
    adjacency, resistance, potential = draw.topology(), draw.edge_values(0.01, 1.01), draw.normal()
    first, second = np.nonzero(np.triu(adjacency))
    power = ((potential[:, first] - potential[:, second]) ** 2 / resistance[first, second]).sum(axis=1)
    return Sample(adjacency, {"R": resistance}, {"V": potential}, {"power": power})


def conduction(draw: Draw, heated: bool) -> Sample:
    """Entropy production on a square grid: Fourier's law into each node, over its temperature."""
    side = round(draw.nodes**0.5)
    line = np.eye(side, k=1) + np.eye(side, k=-1)
    adjacency = np.kron(line, np.eye(side)) + np.kron(np.eye(side), line)
    alpha = draw.positive(1, 3, 1)
    nodes = {"T": draw.positive(0, 1, (draw.snapshots, draw.nodes))}
    inflow = alpha * nodes["T"] @ (adjacency - np.diag(adjacency.sum(axis=1)))
    if heated:
        nodes["Q"] = draw.normal()
        inflow = inflow + nodes["Q"]
    return Sample(adjacency, {"alpha": alpha * adjacency}, nodes, {"entropy": (inflow / nodes["T"]).sum(axis=1)})


@dataclass(frozen=True)
class System:
    sample: Callable[[Draw], Sample]
    target: str
    graphs: int
    nodes: int
    more_nodes: int  # in the extrapolation sample


SYSTEMS = {
    "spring": System(partial(springs, driven=False), "acc", 100, 5, 8),
    "spring_com": System(partial(springs, driven=True), "acc", 100, 5, 8),
    "circuit": System(circuit, "power", 100, 5, 8),
    "heat": System(partial(conduction, heated=False), "entropy", 50, 9, 16),
    "heat_source": System(partial(conduction, heated=True), "entropy", 50, 9, 16),
}


def simulate(
    name: str, pairs: int = PAIRS, seed: int = 0, *, extrapolate: bool = False, out: str | PathLike[str] | None = None
) -> dict[str, pd.DataFrame]:
    """The tables of a built-in system, with `pairs` snapshots. Edges are listed in both directions."""
    if name not in SYSTEMS:
        raise InputError(f"unknown system {name!r}: choose from {', '.join(SYSTEMS)}")
    if not 1 <= pairs <= MOST_PAIRS or seed < 0:
        raise InputError(f"pairs must be from 1 to {MOST_PAIRS:,}, and the seed at least 0")
    system = SYSTEMS[name]
    rng = np.random.default_rng([seed, extrapolate])
    nodes, widen = (system.more_nodes, WIDER) if extrapolate else (system.nodes, 1.0)
    shares = np.array_split(np.arange(pairs), min(system.graphs, pairs))
    parts = [_tables(graph, system.sample(Draw(rng, len(share), nodes, widen))) for graph, share in enumerate(shares)]
    tables = {table: pd.concat([part[table] for part in parts], ignore_index=True) for table in parts[0]}
    if out is not None:
        write_tables(tables, Path(out))
    return tables


def _tables(graph: int, sample: Sample) -> dict[str, pd.DataFrame]:
    time, node = np.indices(next(iter(sample.nodes.values())).shape[:2]).reshape(2, -1)
    nodes = {"time": time, "node": node}
    for name, values in sample.nodes.items():
        labels = [name] if values.ndim == 2 else [f"{name}_{axis}" for axis in "xyz"[: values.shape[2]]]
        nodes |= dict(zip(labels, values.reshape(len(node), -1).T, strict=True))
    source, target = np.nonzero(sample.adjacency)
    edges = {"source": source, "target": target} | {
        name: values[source, target] for name, values in sample.edges.items()
    }
    tables: dict[str, dict[str, Any]] = {"nodes": nodes, "edges": edges}
    if sample.graphs:
        tables["graphs"] = {"time": np.unique(time), **sample.graphs}
    return {name: pd.DataFrame({"graph": graph, **columns}) for name, columns in tables.items()}


def _symmetric(matrix: np.ndarray) -> Floats:
    upper = np.triu(matrix, k=1).astype(np.float64)
    return upper + upper.T
