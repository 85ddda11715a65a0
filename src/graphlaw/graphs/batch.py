"""The one batch type: many graph snapshots laid end to end."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Level(IntEnum):
    """What a value belongs to, from coarse to fine."""

    GRAPH = 0
    NODE = 1
    EDGE = 2


@dataclass(frozen=True)
class Column:
    """The type of a variable. A vector names its scalar components; `period` gives a box length for each."""

    level: Level
    components: tuple[str, ...] = ()
    period: tuple[float, ...] = ()

    @property
    def dim(self) -> int:
        return len(self.components) or 1


Schema = Mapping[str, Column]


def with_components(schema: Schema) -> dict[str, Column]:
    """The schema, plus each vector's components as scalars of their own."""
    parts = {
        name: Column(column.level, period=column.period[axis : axis + 1])
        for column in schema.values()
        for axis, name in enumerate(column.components)
    }
    return parts | dict(schema)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate `arange(start, start + length)` for each pair."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


@dataclass(frozen=True, eq=False)
class Graphs:
    """Snapshots with their variables. Nodes are sorted by snapshot, and edges by receiver, then sender.

    A scalar has the shape (rows,) and a vector (components, rows), so the two broadcast together.
    A target row that holds NaN is not scored.
    """

    system: Ints  # for each snapshot, the independent system that it shows
    node_graph: Ints
    sender: Ints
    receiver: Ints
    schema: Schema
    values: Mapping[str, Floats]
    target_level: Level = Level.NODE
    target: Floats = field(default_factory=lambda: np.empty(0))

    def rows(self, level: Level) -> int:
        return len((self.system, self.node_graph, self.sender)[level])

    @property
    def target_dim(self) -> int:
        return 1 if self.target.ndim == 1 else len(self.target)

    @cached_property
    def scored(self) -> NDArray[np.bool_]:
        """The target mask: rows that have a target value."""
        return np.asarray(~np.isnan(np.atleast_2d(self.target)).any(axis=0))

    @cached_property
    def observed(self) -> Floats:
        """The scored target values, flat."""
        return self.target[..., self.scored].ravel()

    def at_scored(self, values: Floats) -> Floats:
        """Values at the target's level, laid out like `observed`."""
        return np.broadcast_to(values, self.target.shape)[..., self.scored].ravel()

    @cached_property
    def columns(self) -> dict[str, Column]:
        return with_components(self.schema)

    def column(self, name: str) -> Floats:
        """The values of a variable, or of one component of a vector."""
        if name in self.values:
            return self.values[name]
        vector = next(vector for vector, column in self.schema.items() if name in column.components)
        return self.values[vector][self.schema[vector].components.index(name)]

    @cached_property
    def _edge_graph(self) -> Ints:
        return self.node_graph[self.receiver]

    def owner(self, fine: Level, coarse: Level) -> Ints:
        """For each row of `fine`, its row of `coarse`, in rising order. An edge belongs to its receiver."""
        if fine == coarse:
            return np.arange(self.rows(fine))
        if fine == Level.NODE:
            return self.node_graph
        return self.receiver if coarse == Level.NODE else self._edge_graph

    @cached_property
    def _counts(self) -> dict[tuple[Level, Level], Ints]:
        return {}

    def counts(self, fine: Level, coarse: Level) -> Ints:
        """For each row of `coarse`, how many rows of `fine` it owns."""
        if (fine, coarse) not in self._counts:
            self._counts[fine, coarse] = np.bincount(self.owner(fine, coarse), minlength=self.rows(coarse))
        return self._counts[fine, coarse]

    @cached_property
    def reverse(self) -> Ints | None:
        """For each edge, the opposite edge with the same values; None if some edge has none."""
        values = [
            part
            for name, column in self.schema.items()
            if column.level == Level.EDGE
            for part in np.atleast_2d(self.values[name])
        ]
        forward = np.lexsort([*values, self.sender, self.receiver])
        backward = np.lexsort([*values, self.receiver, self.sender])
        reverse = np.empty_like(forward)
        reverse[forward] = backward
        pairs = [(self.sender, self.receiver), (self.receiver, self.sender), *((part, part) for part in values)]
        return reverse if all(np.array_equal(mine, theirs[reverse]) for mine, theirs in pairs) else None

    @cached_property
    def _starts(self) -> dict[Level, Ints]:
        return {level: np.cumsum(size := self.counts(level, Level.GRAPH)) - size for level in Level}

    def take(self, snapshots: Ints) -> "Graphs":
        """The given snapshots, in the given order."""
        sizes = {level: self.counts(level, Level.GRAPH) for level in Level}
        starts = {level: start[snapshots] for level, start in self._starts.items()}
        kept = {level: runs(starts[level], sizes[level][snapshots]) for level in Level}
        nodes, edges = sizes[Level.NODE][snapshots], sizes[Level.EDGE][snapshots]
        shift = np.repeat(np.cumsum(nodes) - nodes - starts[Level.NODE], edges)
        sender, receiver = (end[kept[Level.EDGE]] + shift for end in (self.sender, self.receiver))
        return self.select(kept, np.repeat(np.arange(len(snapshots)), nodes), sender, receiver)

    def select(self, kept: Mapping[Level, Ints], node_graph: Ints, sender: Ints, receiver: Ints) -> "Graphs":
        """The rows `kept` at each level. The other arguments join them, by their new places."""
        return replace(
            self,
            system=self.system[kept[Level.GRAPH]],
            node_graph=node_graph,
            sender=sender,
            receiver=receiver,
            values={name: value.take(kept[self.schema[name].level], axis=-1) for name, value in self.values.items()},
            target=self.target.take(kept[self.target_level], axis=-1) if self.target.size else self.target,
        )

    def scoring_only(self, rows: Ints) -> "Graphs":
        """The same graphs, with a target value in `rows` alone."""
        target = np.full_like(self.target, np.nan)
        target[..., rows] = self.target[..., rows]
        return replace(self, target=target)

    def with_variables(self, schema: Schema, values: Mapping[str, Floats]) -> "Graphs":
        return replace(self, schema={**self.schema, **schema}, values={**self.values, **values})
