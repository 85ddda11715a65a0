"""Symbolic equivalence: SymPy writes both formulas out on one small graph, with a symbol for every value."""

from typing import Any

import numpy as np
import sympy

from graphlaw.formula.readings import component
from graphlaw.formula.tree import AGGREGATORS, OUTGOING, Expr
from graphlaw.graphs.batch import Level, Schema

# Unequal degrees tell a sum from a mean. Edges are (receiver, sender).
_PAIRS = ((0, 1), (1, 2), (0, 2), (2, 3))
_UNDIRECTED = (*_PAIRS, *((j, i) for i, j in _PAIRS))
_DIRECTED = (*_PAIRS, (3, 0), (2, 0))
_NODES = tuple((node,) for node in range(4))
CONSTANT_DIGITS = 12  # products of decimals carry binary rounding past these
PRECISION, AGREEMENT = 50, 40  # digits; no series or nearby constant agrees that far


def equivalent(first: Expr, second: Expr, level: Level, schema: Schema, directed: bool = False) -> bool:
    """Whether SymPy writes both the same, or they are an identity: with exact constants, equal at random points."""
    row = _PAIRS[0][:level]
    for place in range(first.dim):
        one, other = (_written_out(component(expr, place, schema), row, schema, directed) for expr in (first, second))
        if one != other and not _agree(one, other):
            return False
    return True


def _agree(one: Any, other: Any) -> bool:
    symbols = sorted(one.free_symbols | other.free_symbols, key=str)
    for point in np.random.default_rng(0).uniform(0.2, 3, (5, len(symbols))):
        values = {symbol: sympy.Float(value, PRECISION) for symbol, value in zip(symbols, point, strict=True)}
        a, b = (sympy.sympify(side.xreplace(values)).evalf(PRECISION) for side in (one, other))
        if not abs(complex(a - b)) <= 10.0**-AGREEMENT * abs(complex(a)):
            return False
    return True


def _written_out(expr: Expr, row: tuple[int, ...], schema: Schema, directed: bool) -> Any:
    """A scalar formula at one row: (), (node,) or (receiver, sender)."""

    def at(part: Expr, where: tuple[int, ...] = row) -> Any:
        return _written_out(part, where, schema, directed)

    def parts(vector: Expr) -> list[Any]:
        return [at(component(vector, place, schema)) for place in range(vector.dim)]

    if expr.op in AGGREGATORS:
        edges = _DIRECTED if directed else _UNDIRECTED
        ending = {end: [edge for edge in edges if edge[end:][:1] == row[:1]] for end in (0, 1)}
        rows = {"i": _NODES, "ij": edges, "j": ending[0], OUTGOING: ending[1]}[expr.name]
        values = [at(expr.args[0], where) for where in rows]
        return sympy.Max(*values) if expr.op == "max" else sum(values) / (len(values) if expr.op == "mean" else 1)
    match expr.op:
        case "const":
            return sympy.Rational(f"{expr.value:.{CONSTANT_DIGITS}g}")
        case "var":
            return sympy.Symbol(f"{expr.name}{(list if directed else sorted)(row[: expr.level])}", real=True)
        case "sender":
            return at(expr.args[0], row[1:])
        case "diff":
            return at(expr.args[0], row[1:]) - at(expr.args[0])
        case "abs":
            return sympy.sqrt(sum(part**2 for part in parts(expr.args[0])))
        case "dot":
            return sum(a * b for a, b in zip(*map(parts, expr.args), strict=True))
    return getattr(sympy, {"add": "Add", "mul": "Mul", "pow": "Pow"}.get(expr.op, expr.op))(*map(at, expr.args))
