"""The atoms that terms are multiplied together from. They follow from the columns and their ranges alone."""

from itertools import combinations, combinations_with_replacement, islice, permutations

from graphlaw.formula.algebra import aggregate, apply, axis, diff, dot, inverse, mul, power, sender
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import distinct_aggregators, scalars, seen_from, variables_at, varies
from graphlaw.formula.tree import AGGREGATORS, ONE, OUTGOING, SPAN_BETWEEN, Expr, const
from graphlaw.graphs.batch import Level

MOST_VECTORS = 8  # in dot products, whose number grows as the square
MOST_PAIRED = 30
MOST_PRODUCTS = 200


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
        passed_on = [value for value in near if value.op in AGGREGATORS and value.args[0].op != "diff"]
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
            if level == Level.EDGE and value.op == "var" and value.level == Level.NODE:
                atoms += [diff(power(value, const(exponent))) for exponent in (2, 3, 4)]
        totals = self.totals(level)
        for value in [*totals, *(apply("abs", total) for total in totals if total.dim > 1 and total.op == "sum")]:
            if value.dim == 1 and varies(self.evaluate(value, value.level)):
                atoms += [value, inverse(value)] if self._keeps_sign(value) else [value]
        return atoms

    def pairs(self, level: Level) -> list[Expr]:
        """Products and ratios of two readings. Where both have a mean of 0, neither alone would show."""
        values = [value for value in self.readings(level) if value.dim == 1 and self._varies(value)][:MOST_PAIRED]
        ratios = [mul(a, inverse(b)) for a, b in permutations(values, 2) if self._keeps_sign(b)]
        return [*(mul(a, b) for a, b in combinations(values, 2)), *ratios]

    def signed_pairs(self, level: Level) -> list[Expr]:
        return [pair for pair in self.pairs(level) if not any(map(self._keeps_sign, pair.args))]

    def _varies(self, value: Expr) -> bool:
        return varies(self.evaluate(value, value.level))

    def polynomials(self) -> list[Expr]:
        """Low products of the target's own readings, times at most one plain sum."""
        level = self.graphs.target_level
        if self.graphs.target_dim > 1:
            return []
        own = [ONE, *self.simple(level)]
        sums = [one for one in self.totals(level) if one.op == "sum" and one.dim == 1 and one.level == level]
        products = [mul(*factors) for factors in islice(combinations_with_replacement(own, 3), MOST_PRODUCTS)]
        beside = (mul(*pair, total) for pair in combinations_with_replacement(own, 2) for total in sums)
        return [*products, *islice(beside, MOST_PRODUCTS)]

    def carriers(self) -> list[Expr]:
        """The barest terms of the target's kind, which may show nothing until they get a factor."""
        target, dim = self.graphs.target_level, self.graphs.target_dim
        if dim == 1:
            return [ONE]
        found = []
        for level in [level for level in Level if level >= target]:
            for value in self.readings(level):
                if (value.dim, value.level) == (dim, level) and value.op != "sender":
                    # Far pairs rule a bare difference, and hide what falls with distance.
                    falling = [mul(value, power(apply("abs", value), const(-2)))] * (value.op == "diff")
                    for one in (value, *falling):
                        found.append(one if level == target else aggregate("sum", SPAN_BETWEEN[level, target], one))
        return found[-MOST_VECTORS:]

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
        found = [aggregate(op, span, value) for op in ops for value in values if value.dim == 1 or op != "max"]
        if span == "j" and self.graphs.reverse is None:
            found += [aggregate("sum", OUTGOING, value) for value in (*[ONE] * bool(counted), *values)]
        return counted + found

    def _keeps_sign(self, value: Expr) -> bool:
        """Zeros may be, since a total over no neighbours need not reach any target."""
        values = self.evaluate(value, value.level)
        return bool((values >= 0).all() or (values <= 0).all())
