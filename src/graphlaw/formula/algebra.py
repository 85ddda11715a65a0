"""Constructors that check types and keep every tree in one normal form.

Sums and products are flat and sorted, numbers are folded, like terms and like factors are merged, and
a factor that does not vary over a sum stands outside it. So equal formulas are, mostly, equal trees.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache

import numpy as np

from graphlaw.formula.tree import (
    AGGREGATORS,
    FUNCTIONS,
    LEAVES,
    MINUS_ONE,
    ONE,
    OUTGOING,
    SPANS,
    ZERO,
    Expr,
    FormulaError,
    const,
)
from graphlaw.graphs.batch import Level


def split_coefficient(term: Expr) -> tuple[float, Expr]:
    """A term as its number and the rest."""
    if term.op == "const":
        return term.value, ONE
    if term.op != "mul" or term.args[0].op != "const":
        return 1.0, term
    rest = term.args[1:]
    return term.args[0].value, rest[0] if len(rest) == 1 else _node("mul", rest, term.dim)


def split_power(factor: Expr) -> tuple[Expr, float]:
    """A factor as its base and its numeric exponent."""
    if factor.op == "pow" and factor.args[1].op == "const":
        return factor.args[0], factor.args[1].value
    return factor, 1.0


def add(*terms: Expr) -> Expr:
    terms = tuple(term for term in terms if term != ZERO) or (ZERO,)
    dim = terms[0].dim
    if any(term.dim != dim for term in terms):
        raise FormulaError("cannot add a scalar and a vector, or vectors of different lengths")
    merged: dict[Expr, float] = {}
    given: dict[tuple[float, Expr], Expr] = {}
    for term in terms if dim == 1 else [term for term in terms if term != zero(dim)]:
        for part in term.operands("add"):
            number, rest = split_coefficient(part)
            merged[rest] = merged.get(rest, 0.0) + number
            given[number, rest] = part
    for far in [rest for rest in merged if rest.op == "sender" and rest.args[0].op == "var"]:
        if merged.get(far.args[0]) == -merged[far]:
            del merged[far.args[0]]
            merged[diff(far.args[0])] = merged.get(diff(far.args[0]), 0.0) + merged.pop(far)
    ordered = [(merged[rest], rest) for rest in sorted(merged, key=lambda rest: rest.key) if merged[rest]]
    kept = [given.get(pair) or scale(*pair) for pair in ordered]
    if any(term.op == "add" for term in kept):  # 2 (a + b) - (a + b) leaves a bare sum
        return add(*kept)
    return _node("add", kept, dim) if len(kept) > 1 else kept[0] if kept else zero(dim)


def mul(*factors: Expr) -> Expr:
    vectors = [factor.dim for factor in factors if factor.dim > 1]
    if len(vectors) > 1:
        raise FormulaError("cannot multiply two vectors: use dot(a, b)")
    dim = vectors[0] if vectors else 1
    number = 1.0
    exponents: dict[Expr, float] = {}
    for factor in factors:
        for part in factor.operands("mul"):
            if part.op == "const":
                number *= part.value
            else:
                base, exponent = split_power(part)
                exponents[base] = exponents.get(base, 0.0) + exponent
    if number == 0 or (dim > 1 and zero(dim) in exponents):
        return zero(dim)
    ordered = sorted(exponents, key=lambda base: base.key)
    kept = [
        base if exponents[base] == 1 else power(base, const(exponents[base])) for base in ordered if exponents[base]
    ]
    if any(split_power(factor)[0] not in exponents or factor.op == "mul" for factor in kept):
        return mul(const(number), *kept)  # merged roots of a product gave its factors back
    kept = kept if number == 1 and kept else [const(number), *kept]
    return _node("mul", kept, dim) if len(kept) > 1 else kept[0]


def scale(number: float, expr: Expr) -> Expr:
    if number == 1:
        return expr
    if number == 0 or expr.op in ("const", "vector"):
        return mul(const(number), expr)
    factors = expr.operands("mul")  # in normal form already, which spares most of `mul`
    if factors[0].op == "const":
        number, factors = number * factors[0].value, factors[1:]
    if number == 0:
        return zero(expr.dim)
    factors = factors if number == 1 else (const(number), *factors)
    return Expr("mul", factors, level=expr.level, dim=expr.dim) if len(factors) > 1 else factors[0]


def inverse(expr: Expr) -> Expr:
    return power(expr, MINUS_ONE)


def power(base: Expr, exponent: Expr) -> Expr:
    if exponent == ONE:
        return base
    if base.dim > 1 or exponent.dim > 1:
        raise FormulaError("cannot divide by a vector or raise one to a power: use its length |v|")
    if exponent == ZERO or base == ONE:
        return ONE
    if exponent.op == "const":
        if base.op == "const":
            return _folded(np.power, base.value, exponent.value)
        if exponent.value.is_integer():
            if base.op == "mul":
                return mul(*(power(factor, exponent) for factor in base.args))
            if base.op == "pow":
                return power(base.args[0], mul(base.args[1], exponent))
    return _node("pow", (base, exponent), 1)


def apply(function: str, arg: Expr) -> Expr:
    """One of FUNCTIONS, or `abs`, which is also the length of a vector."""
    if arg.op == "const":
        return _folded(getattr(np, function), arg.value)
    if function == "abs":
        number, rest = split_coefficient(arg)
        return scale(abs(number), rest if rest.op == "abs" else _node("abs", (rest,), 1))
    if arg.dim > 1:
        raise FormulaError(f"{function} takes a scalar, not a vector")
    return _node(function, (arg,), 1)


def dot(first: Expr, second: Expr) -> Expr:
    if first.dim == 1 or first.dim != second.dim:
        raise FormulaError("dot takes two vectors of one length")
    return _node("dot", sorted((first, second), key=lambda arg: arg.key), 1)


def vector(*components: Expr) -> Expr:
    if len(components) < 2 or any(component.dim > 1 for component in components):
        raise FormulaError("a vector [x, y] lists two or more scalars")
    return _node("vector", components, len(components))


def axis(place: int, dim: int) -> Expr:
    """The unit vector along one axis."""
    return vector(*(ONE if other == place else ZERO for other in range(dim)))


@cache
def zero(dim: int) -> Expr:
    return ZERO if dim == 1 else vector(*[ZERO] * dim)


def indexed(name: str, *keys: Expr) -> Expr:
    if not keys or any(key.dim > 1 or key.op not in ("var", "sender") for key in keys):
        raise FormulaError(f"the index of {name!r} lists scalar variables")
    return _node("indexed", keys, 1, name)


def sender(expr: Expr) -> Expr:
    """A node-level value, read at the sending end of an edge."""
    if expr.level == Level.GRAPH:
        return expr
    if expr.level == Level.EDGE:
        raise FormulaError("only a value of a node can be read at the sender")
    if expr.op == "var" or expr.op in AGGREGATORS:
        return Expr("sender", (expr,), level=Level.EDGE, dim=expr.dim)
    return rebuild(expr, map(sender, expr.args))


def diff(expr: Expr) -> Expr:
    """A node-level value at the sender minus at the receiver."""
    if expr.op == "var" and expr.level == Level.NODE:
        return Expr("diff", (expr,), level=Level.EDGE, dim=expr.dim)
    return add(sender(expr), scale(-1, expr))


def turned(expr: Expr) -> Expr:
    """A value of an edge with the edge's two ends exchanged."""
    if expr.level < Level.EDGE:
        return sender(expr)
    if expr.op in ("sender", "diff"):
        return expr.args[0] if expr.op == "sender" else scale(-1, expr)
    return rebuild(expr, map(turned, expr.args))


def aggregate(op: str, span: str, body: Expr) -> Expr:
    """The sum, mean or max of `body` over a span. Over no rows, each is 0."""
    rows, level = SPANS[span]
    if body.level > rows:
        raise FormulaError(f"{op}_{span} runs over nodes, but holds a value of an edge")
    if body == zero(body.dim):
        return body
    factors = body.operands("mul")
    seen = {factor: turned(factor) if span == OUTGOING else factor for factor in factors if factor != ONE}
    outside = {factor: own for factor, own in seen.items() if own.level <= level and op != "max"}
    inside = mul(*(factor for factor in factors if factor not in outside))
    return mul(*outside.values(), Expr(op, (inside,), span, level=level, dim=inside.dim))


def rebuild(expr: Expr, args: Iterable[Expr]) -> Expr:
    """The same operator on other arguments."""
    if expr.op in LEAVES:
        return expr
    if expr.op in AGGREGATORS:
        return aggregate(expr.op, expr.name, *args)
    if expr.op in (*FUNCTIONS, "abs"):
        return apply(expr.op, *args)
    if expr.op == "indexed":
        return indexed(expr.name, *args)
    return _CONSTRUCTORS[expr.op](*args)


def substitute(expr: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    if expr in replacements:
        return replacements[expr]
    return rebuild(expr, [substitute(arg, replacements) for arg in expr.args])


def _node(op: str, args: Iterable[Expr], dim: int, name: str = "") -> Expr:
    args = tuple(args)
    return Expr(op, args, name, level=max([arg.level for arg in args]), dim=dim)


def _folded(function: Callable[..., float], *numbers: float) -> Expr:
    with np.errstate(all="ignore"):
        value = float(function(*numbers))
    if not math.isfinite(value):
        raise FormulaError("the formula holds a number that is not finite, such as 1/0 or log(-1)")
    return const(value)


_CONSTRUCTORS: dict[str, Callable[..., Expr]] = {
    "add": add,
    "mul": mul,
    "pow": power,
    "dot": dot,
    "vector": vector,
    "sender": sender,
    "diff": diff,
}
