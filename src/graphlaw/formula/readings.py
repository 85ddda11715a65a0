"""What a function at one level can read of the variables at another. Networks, regression and refinement share it."""

from collections.abc import Iterable

import numpy as np

from graphlaw.formula.algebra import apply, diff, rebuild, sender
from graphlaw.formula.tree import AGGREGATORS, OUTGOING, Expr, var
from graphlaw.graphs.batch import Graphs, Level, Schema


def variables_at(schema: Schema, level: Level) -> list[Expr]:
    return [var(name, column) for name, column in schema.items() if column.level == level]


def seen_from(level: Level, values: Iterable[Expr]) -> list[Expr]:
    """Values as `level` sees them: an edge has both of its ends and their difference, and vectors have lengths."""
    seen = []
    for value in values:
        on_both_ends = level == Level.EDGE and value.level == Level.NODE
        seen += [value, sender(value), diff(value)] if on_both_ends else [value]
    return seen + [apply("abs", value) for value in seen if value.dim > 1]


def component(expr: Expr, place: int, schema: Schema) -> Expr:
    """One component of a vector formula. A scalar is its own."""
    if expr.dim == 1:
        return expr
    if expr.op == "var":
        return Expr("var", name=schema[expr.name].components[place], level=expr.level)
    if expr.op == "vector":
        return expr.args[place]
    return rebuild(expr, [component(arg, place, schema) for arg in expr.args])


def scalars(values: Iterable[Expr], schema: Schema) -> list[Expr]:
    return [component(value, place, schema) for value in values for place in range(value.dim)]


def hops_of(expr: Expr) -> int:
    """1 if a row's own node and that node's edges decide the value, else 2."""
    for node in expr.walk():
        is_total = node.op in AGGREGATORS and node.level == Level.GRAPH
        reads_far_end = node.op == "sender" or (node.op == "sum" and node.name == OUTGOING)
        if is_total or (reads_far_end and any(inner.op in AGGREGATORS for inner in node.args[0].walk())):
            return 2
    return 1


def distinct_aggregators(graphs: Graphs, fine: Level, coarse: Level) -> tuple[str, ...]:
    """The aggregators that the data can tell apart. Over groups of one size a mean is only a scaled sum."""
    return AGGREGATORS if np.ptp(graphs.counts(fine, coarse)) else ("sum", "max")


def varies(values: np.ndarray) -> bool:
    """Whether a column is defined everywhere and holds more than a constant and its rounding."""
    return bool(values.size and np.isfinite(values).all() and np.ptp(values) > 1e-12 * np.abs(values).max())
