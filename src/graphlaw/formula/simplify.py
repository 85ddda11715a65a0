"""Multiplying a formula out into terms, and gathering terms into a short formula."""

import math
from itertools import product

from graphlaw.formula.algebra import (
    add,
    aggregate,
    apply,
    axis,
    mul,
    power,
    rebuild,
    scale,
    sender,
    split_coefficient,
    split_power,
    zero,
)
from graphlaw.formula.text import size
from graphlaw.formula.tree import ONE, OUTGOING, Expr, const

MOST_TERMS = 64  # a product that would multiply out into more stays whole
HIGHEST_POWER = 4
_LINEAR = ("sum", "mean")


def expand(expr: Expr) -> list[Expr]:
    """Terms that add up to `expr`. Sums inside functions and denominators stay as they are."""
    return [term for term in add(*_terms(expr)).operands("add") if term != zero(expr.dim)]


def simplify(expr: Expr) -> Expr:
    """The shortest of a few equal forms."""
    expr = rebuild(expr, map(simplify, expr.args))
    if expr.op not in ("add", "mul"):
        return expr
    return min(expr, _gather(expr), _gather(add(zero(expr.dim), *expand(expr))), key=size)


def _terms(expr: Expr) -> list[Expr]:
    if expr.op == "add":
        return [term for arg in expr.args for term in _terms(arg)]
    if expr.op in _LINEAR:
        return [_aggregated(expr.op, expr.name, term) for term in _terms(expr.args[0])]
    if expr.op == "vector":
        return [mul(term, axis(place, expr.dim)) for place, arg in enumerate(expr.args) for term in _terms(arg)]
    if expr.op == "log" and (unit := min(expr.args[0].operands("add"), key=lambda part: part.op != "const")).value > 0:
        divided = add(*(scale(1 / unit.value, part) for part in expr.args[0].args if part != unit), ONE)
        return [expr] if unit == ONE else [const(math.log(unit.value)), apply("log", divided)]
    base, exponent = split_power(expr)
    if expr.op == "mul":
        factors = [_terms(factor) for factor in expr.args]
    elif base.op == "add" and exponent in range(2, HIGHEST_POWER + 1):
        factors = [_terms(base)] * int(exponent)
    else:
        return [expr]
    return (
        [_counted(mul(*choice)) for choice in product(*factors)]
        if math.prod(map(len, factors)) <= MOST_TERMS
        else [expr]
    )


def _counted(term: Expr) -> Expr:
    """A mean times the number of its rows is a sum."""
    for mean in [factor for factor in term.operands("mul") if factor.op == "mean"]:
        if (count := aggregate("sum", mean.name, ONE)) in term.args:
            others = (factor for factor in term.args if factor not in (mean, count))
            return mul(aggregate("sum", mean.name, mean.args[0]), *others)
    return term


def _aggregated(op: str, span: str, term: Expr) -> Expr:
    """A sum over nodes of a sum over their neighbours is one sum over edges."""
    factors = list(term.operands("mul"))
    inner = [factor for factor in factors if (factor.op, factor.name) == ("sum", "j")]
    if (op, span) != ("sum", "i") or len(inner) != 1:
        return aggregate(op, span, term)
    factors.remove(inner[0])
    return aggregate("sum", "ij", mul(inner[0].args[0], *factors))


def _gather(expr: Expr) -> Expr:
    """Greedily join terms, each time in the way that shortens the formula most."""
    while expr.op == "add":
        terms = list(expr.args)
        groups: dict[tuple[str, ...], list[Expr]] = {}
        for term in terms:
            for label in _labels(term):
                groups.setdefault(label, []).append(term)
        options = [
            add(_join(label, group), *(term for term in terms if term not in group))
            for label, group in groups.items()
            if len(group) > 1
        ]
        best = min(options, key=size, default=expr)
        if size(best) >= size(expr):
            break
        expr = best
    return expr


def _labels(term: Expr) -> list[tuple[str, ...]]:
    """What a term could share with others: a factor, a number, or a linear operator to go inside of."""
    number, rest = split_coefficient(term)
    factors = [split_power(factor) for factor in rest.operands("mul") if factor != ONE]
    labels: list[tuple[str, ...]] = [("factor", base.key, str(exponent > 0)) for base, exponent in factors]
    # Only what is constant over a sum may move into it.
    labels += [
        (base.op, base.name)
        for base, exponent in factors
        if exponent == 1 and (base.op == "vector" or (base.op in _LINEAR and base.level == term.level))
    ]
    return list(dict.fromkeys(labels + [("number", repr(abs(number)))] * (abs(number) != 1)))


def _join(label: tuple[str, ...], terms: list[Expr]) -> Expr:
    if label[0] in ("factor", "number"):
        shared, rests = _factor_out(terms)
        return mul(shared, _gather(add(*rests)))
    operators, inside = [], []
    for term in terms:
        factors = list(term.operands("mul"))
        operators.append(factors.pop([(factor.op, factor.name) for factor in factors].index((label[0], label[1]))))
        factors = list(map(sender, factors)) if label[1] == OUTGOING else factors
        inside.append([mul(arg, *factors) for arg in operators[-1].args])
    return rebuild(operators[0], [_gather(add(*parts)) for parts in zip(*inside, strict=True)])


def _factor_out(terms: list[Expr]) -> tuple[Expr, list[Expr]]:
    """All that the terms share, and what is left of each."""
    numbers, rests = zip(*map(split_coefficient, terms), strict=True)
    powers = [dict(map(split_power, rest.operands("mul"))) for rest in rests]
    shared = {
        base: min((other[base] for other in powers), key=abs)
        for base, exponent in powers[0].items()
        if all(other.get(base, 0) * exponent > 0 for other in powers)
    }
    number = abs(numbers[0]) if len(set(map(abs, numbers))) == 1 else 1.0
    number *= -1 if max(numbers) < 0 else 1

    def joined(number: float, exponents: dict[Expr, float]) -> Expr:
        return mul(const(number), *(power(base, const(exponent)) for base, exponent in exponents.items() if exponent))

    return joined(number, shared), [
        joined(own / number, {base: exponent - shared.get(base, 0) for base, exponent in exponents.items()})
        for own, exponents in zip(numbers, powers, strict=True)
    ]
