"""Graphs as tensors: the scaled inputs that each layer reads from the data's own variables."""

from functools import cached_property

import numpy as np
import torch

from graphlaw.flow.skeleton import level_of
from graphlaw.formula.algebra import aggregate, apply, inverse, mul
from graphlaw.formula.error import typical_size
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import scalars, seen_from, variables_at, varies
from graphlaw.formula.tree import SPAN_BETWEEN, Expr
from graphlaw.graphs.batch import Floats, Graphs, Level, Schema

Feed = tuple[Level, str, str]  # the layer's level, a raw source, and its aggregator or ""


def raw_values(schema: Schema, level: Level, source: str, aggregator: str) -> list[Expr]:
    """What a layer at `level` gets from a raw source, as typed formulas."""
    variables = variables_at(schema, level_of(source))
    if not aggregator:
        return seen_from(level, variables)
    return [aggregate(aggregator, SPAN_BETWEEN[level_of(source), level], variable) for variable in variables]


class Scaling:
    """The inputs of networks and their scales, learned from training data.

    Every method gets Δx and r, at a standard deviation of 1 (A.8). `enriched` adds the direction of each
    difference and the log of each positive input, and scales the target by its median, not its tails.
    """

    def __init__(self, sample: Graphs, enriched: bool) -> None:
        self.sample, self.enriched = sample, enriched
        self.target_scale = typical_size(sample.observed) if enriched else float(np.std(sample.observed) or 1.0)
        self.mean_count = {levels: max(float(sample.counts(*levels).mean()), 1.0) for levels in SPAN_BETWEEN}
        self._evaluate = Evaluator(sample)
        self._inputs: dict[Feed, list[tuple[Expr, float, float]]] = {}

    def inputs(self, feed: Feed) -> list[tuple[Expr, float, float]]:
        """Each input column of a feed, with its centre and its spread."""
        if feed not in self._inputs:
            columns = [(column, self._evaluate(column, feed[0])) for column in self._columns(feed)]
            self._inputs[feed] = [
                (column, values.mean(), values.std()) if varies(values) else (column, 0.0, np.inf)
                for column, values in columns
            ]
        return self._inputs[feed]

    def _columns(self, feed: Feed) -> list[Expr]:
        level, source, aggregator = feed
        schema = self.sample.schema
        values = raw_values(schema, *feed)
        if not self.enriched:
            return scalars(values, schema)
        directions = [
            mul(value, inverse(apply("abs", value))) for value in values if value.op == "diff" and value.dim > 1
        ]
        # The same columns whichever the aggregator, so that the search can mix them.
        plain = raw_values(schema, level, source, "sum") if aggregator else values
        logs = [
            apply("log", value)
            for value, twin in zip(values, plain, strict=True)
            if value.dim == 1 and (self._evaluate(twin, level) > 0).all()
        ]
        return scalars([*values, *directions, *logs], schema)


class Batch:
    """A few snapshots as tensors, with one row for each edge, node or graph."""

    def __init__(self, graphs: Graphs, scaling: Scaling) -> None:
        self.graphs, self.scaling = graphs, scaling
        self.sender = torch.from_numpy(graphs.sender)
        self.owner = {levels: torch.from_numpy(graphs.owner(*levels)) for levels in SPAN_BETWEEN}
        self.count = {levels: _tensor(np.maximum(graphs.counts(*levels), 1)) for levels in SPAN_BETWEEN}
        self.scored = None if graphs.scored.all() else torch.from_numpy(np.flatnonzero(graphs.scored))
        self._raw: dict[Feed, torch.Tensor] = {}

    @cached_property
    def target(self) -> torch.Tensor:
        return _tensor(self.graphs.target[..., self.graphs.scored] / self.scaling.target_scale)

    def raw(self, feed: Feed) -> torch.Tensor:
        if feed not in self._raw:
            evaluate = Evaluator(self.graphs)
            with np.errstate(all="ignore"):
                scaled = [
                    (evaluate(column, feed[0]) - centre) / spread
                    for column, centre, spread in self.scaling.inputs(feed)
                ]
            self._raw[feed] = _tensor(np.nan_to_num(np.stack(scaled), posinf=0.0, neginf=0.0))
        return self._raw[feed]


def _tensor(values: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.ascontiguousarray(np.atleast_2d(values).T, dtype=np.float32))


def to_array(rows: torch.Tensor) -> Floats:
    """Back to the batch type's layout: (channels, rows)."""
    return rows.detach().numpy().T.astype(np.float64)
