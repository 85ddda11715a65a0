"""Evaluating a formula on a batch."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from graphlaw.formula import kernels
from graphlaw.formula.tree import AGGREGATORS, OUTGOING, SPANS, Expr
from graphlaw.graphs.batch import Floats, Graphs, Ints, Level

# A plain constant is a number; an indexed one is a table with an axis for each index.
Constants = Mapping[str, float | Floats]

CACHE_BYTES = 200_000_000


def pointwise(op: str, args: Sequence[Any]) -> Floats:
    if op in ("add", "mul"):
        return reduce(np.add if op == "add" else np.multiply, args)
    if op != "pow":
        return getattr(np, op)(*args)
    if np.ndim(args[1]) or abs(exponent := float(args[1])) not in (2, 3, 4, 6) or exponent == 2:
        return args[0] ** (args[1] if np.ndim(args[1]) else float(args[1]))
    raised = reduce(np.multiply, [args[0]] * abs(int(exponent)))  # many times faster than the general power
    return raised if exponent > 0 else 1 / raised


def owners(span: str, graphs: Graphs) -> Ints:
    """For each row that an aggregation runs over, the row of its result."""
    return graphs.sender if span == OUTGOING else graphs.owner(*SPANS[span])


class Evaluator:
    """Evaluates many formulas on one batch, and computes what they share once. Undefined values are NaN or inf."""

    def __init__(self, graphs: Graphs, constants: Constants | None = None) -> None:
        self.graphs = graphs
        self.constants = constants or {}
        self._cache: dict[tuple[str, Level], Floats] = {}
        self._cached_bytes = 0
        self._base: Evaluator | None = None
        self._changed: frozenset[str] = frozenset()

    def __call__(self, expr: Expr, level: Level | None = None) -> Floats:
        """One value for each row of `level`, which is the target's unless given."""
        level = self.graphs.target_level if level is None else level
        with np.errstate(all="ignore"):
            values = self._at(expr, level)
        shape = (self.graphs.rows(level),) if expr.dim == 1 else (expr.dim, self.graphs.rows(level))
        return values if np.shape(values) == shape else np.broadcast_to(values, shape)

    def unshaped(self, expr: Expr) -> Floats:
        """The values of a formula of constants, which may be arrays of any shapes that broadcast."""
        with np.errstate(all="ignore"):
            return self._at(expr, expr.level)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_cache": {}, "_cached_bytes": 0}

    def guess(self, expr: Expr) -> Floats:
        """The values to set against `graphs.observed`."""
        return self.graphs.at_scored(self(expr))

    def changing(self, constants: Constants) -> "Evaluator":
        """An evaluator with some other constants, which leaves all that they do not touch to this one."""
        other = Evaluator(self.graphs, {**self.constants, **constants})
        other._base, other._changed = self, frozenset(constants)
        return other

    def _at(self, expr: Expr, level: Level) -> Floats:
        if expr.op == "const":
            return np.asarray(expr.value)
        if self._base is not None and self._changed.isdisjoint(expr.parameters):
            return self._base._at(expr, level)
        values = self._cache.get((expr.key, level))
        if values is None:
            if level == expr.level:
                values = self._compute(expr)
            else:
                values = kernels.spread(self._at(expr, expr.level), self.graphs.owner(level, expr.level))
            if self._cached_bytes > CACHE_BYTES:
                self._cache.clear()
                self._cached_bytes = 0
            self._cache[expr.key, level] = values
            self._cached_bytes += values.nbytes
        return values

    def _compute(self, expr: Expr) -> Floats:
        graphs = self.graphs
        if expr.op == "var":
            return graphs.column(expr.name)
        if expr.op == "param":
            return np.asarray(self.constants[expr.name], dtype=np.float64)
        if expr.op in AGGREGATORS:
            rows, level = SPANS[expr.name]
            owner = owners(expr.name, graphs)
            return kernels.aggregate(expr.op, self._at(expr.args[0], rows), owner, graphs.rows(level))
        if expr.op == "sender":
            return kernels.spread(self._at(expr.args[0], Level.NODE), graphs.sender)
        if expr.op == "diff":
            return self._difference(expr.args[0])
        args = [self._at(arg, expr.level) for arg in expr.args]
        match expr.op:
            case "abs" if expr.args[0].dim > 1:
                return kernels.norm(*args)
            case "dot":
                return kernels.dot(*args)
            case "vector":
                return kernels.stack(*args)
            case "indexed":
                return np.asarray(self.constants[expr.name])[tuple(arg.astype(np.int64) for arg in args)]
        return pointwise(expr.op, args)

    def _difference(self, variable: Expr) -> Floats:
        values = self.graphs.column(variable.name)
        difference = values.take(self.graphs.sender, axis=-1) - self._at(variable, Level.EDGE)
        if period := self.graphs.columns[variable.name].period:
            box = np.reshape(period, (-1, 1) if variable.dim > 1 else 1)
            difference -= box * np.round(difference / box)
        return difference
