"""The atoms that terms are multiplied together from. They follow from the columns and their ranges alone."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from graphlaw.formula.algebra import add, aggregate, apply, axis, dot, inverse, mul, power, scale, sender
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import distinct_aggregators, scalars, seen_from, variables_at, varies
from graphlaw.formula.tree import ONE, SPAN_BETWEEN, Expr, const
from graphlaw.graphs.batch import Level

MOST_VECTORS = 8  # in dot products, whose number grows as the square
REAL_POWER = 0.4  # not a whole or half number, so that tuning frees it


class Grammar:
    def __init__(self, evaluate: Evaluator) -> None:
        self.evaluate, self.graphs = evaluate, evaluate.graphs

    def readings(self, level: Level) -> list[Expr]:
        """Columns at both ends, differences and lengths: all that `level` sees without aggregating."""
        schema = self.graphs.schema
        return seen_from(level, [value for own in Level if own <= level for value in variables_at(schema, own)])

    def totals(self, level: Level) -> list[Expr]:
        """Degrees, aggregates of neighbours and of all nodes, and what a sender has summed (a second hop)."""
        of_nodes = self._aggregates(Level.NODE, Level.GRAPH, variables_at(self.graphs.schema, Level.NODE))
        if level == Level.GRAPH:
            return of_nodes
        of_edges = [value for value in self.readings(Level.EDGE) if value.level == Level.EDGE]
        near = self._aggregates(Level.EDGE, Level.NODE, of_edges)
        if level == Level.NODE:
            return [*near, *of_nodes]
        passed_on = [value for value in near if value.args[0].op != "diff"]
        return [*passed_on, *map(sender, passed_on), *of_nodes]

    def vectors(self, level: Level) -> list[Expr]:
        """The atoms that can give a term the target's direction."""
        dim = self.graphs.target_dim
        found = [value for value in (*self.readings(level), *self.totals(level)) if value.dim == dim]
        return [*found, *(axis(place, dim) for place in range(dim))]

    def simple(self, level: Level) -> list[Expr]:
        """Scalar readings, dot products and components that vary."""
        readings = self.readings(level)
        vectors = sorted((value for value in readings if value.dim > 1), key=lambda value: value.op != "diff")
        dots = [dot(a, b) for a, b in combinations(vectors[:MOST_VECTORS], 2) if a.dim == b.dim]
        found = [*(value for value in readings if value.dim == 1), *dots, *scalars(vectors, self.graphs.schema)]
        return [value for value in found if varies(self.evaluate(value, value.level))]

    def plain(self, level: Level) -> list[Expr]:
        """Atoms without an inner constant."""
        atoms = [ONE]
        for value in self.simple(level):
            exponents = (1, 2, 3, -1, -2, -3) if self._keeps_sign(value) else (1, 2, 3)
            atoms += [power(value, const(exponent)) for exponent in exponents]
        for value in self.totals(level):
            if value.dim == 1 and varies(self.evaluate(value, value.level)):
                atoms += [value, inverse(value)] if self._keeps_sign(value) else [value]
        return atoms

    def shaped(self, level: Level) -> list[Expr]:
        """Functions of the scalar readings."""
        return [atom for value in self.readings(level) if value.dim == 1 for atom in self.shapes(value)]

    def shapes(self, value: Expr) -> Iterator[Expr]:
        """Functions of one value, with first guesses of their constants from its range."""
        values = self.evaluate(value, value.level)
        if not varies(values):
            return
        low, middle, high = np.quantile(values, [0.2, 0.5, 0.8])
        spread = float(high - low) or float(values.std())
        sizes = [float(size) for size in np.quantile(np.abs(values), [0.15, 0.5, 0.9]) if size]
        positive = values.min() >= 0

        def rough(number: float) -> float:
            return float(f"{number:.3g}") * 1.001  # off any round value, so that tuning frees it

        def linear(slope: float, root: float = 0.0) -> Expr:
            return add(scale(rough(slope), value), const(-rough(slope) * root))

        if positive:
            yield from (power(value, const(exponent)) for exponent in (0.5, -0.5, REAL_POWER, -REAL_POWER))
            yield apply("log", value)
        else:
            yield from (apply("abs", value), apply("sign", value), inverse(value))
            yield power(apply("abs", value), const(REAL_POWER))
        for function in ("sin", "cos"):
            yield from [apply(function, value)] if 0.05 < spread < 50 else []
            yield from (apply(function, linear(turns / spread)) for turns in (2, 4, 7))
        for size in sizes:
            yield from (apply("exp", linear(-1 / size)), apply("tanh", linear(1 / size)))
            # Falling from 1 to 0, and rising from 0 to 1.
            for exponent in (1, 2) if positive else (2,):
                raised = power(value, const(exponent))
                falling = inverse(add(raised, const(rough(size**exponent))))
                yield from (falling, mul(raised, falling))
        if positive and sizes:
            shifted = add(value, const(rough(sizes[len(sizes) // 2])))
            yield from (
                apply("log", shifted),
                power(shifted, const(REAL_POWER)),
                power(shifted, const(-2 - REAL_POWER)),
            )
        yield apply("exp", linear(1 / spread))
        yield apply("exp", scale(rough(-1 / spread**2), mul(value, value)))
        for root in (low, middle, high):
            yield apply("tanh", linear(3 / spread, rough(root)))
            yield from (inverse(add(ONE, apply("exp", linear(slope / spread, rough(root))))) for slope in (-6, 6))

    def roots(self, hole: dict[Level, Expr]) -> list[Expr]:
        """The simplest terms: one atom, as it is or aggregated."""
        target = self.graphs.target_level
        finer = [level for level in Level if level > target]
        return [hole[target], *(root for level in finer for root in self._aggregates(level, target, [hole[level]], []))]

    def _aggregates(
        self, fine: Level, coarse: Level, values: list[Expr], count: list[Expr] | None = None
    ) -> list[Expr]:
        span = SPAN_BETWEEN[fine, coarse]
        counted = [aggregate("sum", span, ONE)] if count is None else count
        ops = distinct_aggregators(self.graphs, fine, coarse)
        return counted + [aggregate(op, span, value) for op in ops for value in values if value.dim == 1 or op != "max"]

    def _keeps_sign(self, value: Expr) -> bool:
        """Zeros may be, since a total over no neighbours need not reach any target."""
        values = self.evaluate(value, value.level)
        return bool((values >= 0).all() or (values <= 0).all())
