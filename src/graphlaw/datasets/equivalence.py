"""Symbolic equivalence: SymPy writes both formulas out on one small graph, with a symbol for every value."""

from typing import Any

import sympy

from graphlaw.formula.readings import component
from graphlaw.formula.tree import AGGREGATORS, Expr
from graphlaw.graphs.batch import Level, Schema

# Undirected, as the paper's systems are, and with unequal degrees, which tell a sum from a mean.
_PAIRS = ((0, 1), (1, 2), (0, 2), (2, 3))
_EDGES = (*_PAIRS, *((j, i) for i, j in _PAIRS))  # (receiver, sender)
_NODES = tuple((node,) for node in range(4))


def equivalent(first: Expr, second: Expr, level: Level, schema: Schema) -> bool:
    row = _PAIRS[0][:level]
    for place in range(first.dim):
        one, other = (_written_out(component(expr, place, schema), row, schema) for expr in (first, second))
        difference = sympy.expand(one - other)
        if difference != 0 and sympy.simplify(difference) != 0:
            return False
    return True


def _written_out(expr: Expr, row: tuple[int, ...], schema: Schema) -> Any:
    """A scalar formula at one row: (), (node,) or (receiver, sender)."""

    def at(part: Expr, where: tuple[int, ...] = row) -> Any:
        return _written_out(part, where, schema)

    def parts(vector: Expr) -> list[Any]:
        return [at(component(vector, place, schema)) for place in range(vector.dim)]

    if expr.op in AGGREGATORS:
        rows = {"i": _NODES, "ij": _EDGES, "j": [edge for edge in _EDGES if edge[:1] == row[:1]]}[expr.name]
        values = [at(expr.args[0], where) for where in rows]
        return sympy.Max(*values) if expr.op == "max" else sum(values) / (len(values) if expr.op == "mean" else 1)
    match expr.op:
        case "const":
            return sympy.Rational(repr(expr.value))
        case "var":
            return sympy.Symbol(f"{expr.name}{sorted(row[: expr.level])}", real=True)
        case "sender":
            return at(expr.args[0], row[1:])
        case "diff":
            return at(expr.args[0], row[1:]) - at(expr.args[0])
        case "abs":
            return sympy.sqrt(sympy.expand(sum(part**2 for part in parts(expr.args[0]))))
        case "dot":
            return sum(a * b for a, b in zip(*map(parts, expr.args), strict=True))
    return getattr(sympy, {"add": "Add", "mul": "Mul", "pow": "Pow"}.get(expr.op, expr.op))(*map(at, expr.args))
