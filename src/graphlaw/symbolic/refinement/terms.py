"""Terms: the summands of a formula without their coefficients, and their simpler relatives."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from graphlaw.formula.algebra import (
    add,
    apply,
    axis,
    mul,
    power,
    rebuild,
    scale,
    split_coefficient,
    split_power,
    substitute,
)
from graphlaw.formula.readings import component
from graphlaw.formula.simplify import expand
from graphlaw.formula.text import size
from graphlaw.formula.tree import Expr, FormulaError, const, var
from graphlaw.graphs.batch import Schema
from graphlaw.symbolic.refinement.measures import cheapest_first, cost, is_tunable

LONGEST_EXPANDED = 30  # the relatives of a longer term would multiply out into thousands


def terms_of(expr: Expr) -> list[Expr]:
    return list(dict.fromkeys(normalised(term) for term in expand(expr)))


def normalised(term: Expr) -> Expr:
    """The term without the numbers that its coefficient can absorb."""
    return split_coefficient(_without_spare_numbers(term))[1]


@lru_cache(maxsize=20_000)
def _without_spare_numbers(expr: Expr) -> Expr:
    args = [_without_spare_numbers(arg) for arg in expr.args]
    if expr.op == "log" and split_coefficient(args[0])[1].op == "exp":
        number, rest = split_coefficient(args[0])
        return add(apply("log", const(number)), rest.args[0])
    if expr.op == "pow" and args[1].op == "const":
        number = split_coefficient(max(args[0].operands("add"), key=lambda part: part.op != "const"))[0]
        negative = all(split_coefficient(part)[0] < 0 for part in args[0].operands("add"))
        number = number if negative and args[1].value.is_integer() else abs(number)
        base = add(*(_divided(part, number) for part in args[0].operands("add")))
        return _one_exponential(mul(power(const(number), args[1]), power(base, args[1])))
    return _one_exponential(rebuild(expr, args))


def _one_exponential(expr: Expr) -> Expr:
    """exp(a + 1)^2 * exp(b) as a number times exp(2 a + b)."""
    factors = [split_power(factor) for factor in expr.operands("mul")]
    parts = [part for base, times in factors if base.op == "exp" for part in expand(scale(times, base.args[0]))]
    if not parts:
        return expr
    others = (power(base, const(times)) for base, times in factors if base.op != "exp")
    sums = (add(*(part for part in parts if (part.op == "const") == kind)) for kind in (True, False))
    return mul(*others, *(apply("exp", total) for total in sums))


def _divided(part: Expr, number: float) -> Expr:
    own, rest = split_coefficient(part)
    return scale(own / number, rest)


def as_vector(term: Expr, schema: Schema) -> list[Expr]:
    """A term along one axis, with whole vectors in place of that axis' components, if the types allow it."""
    for place in range(term.dim * (term.dim > 1)):
        if axis(place, term.dim) in term.operands("mul"):
            vectors = [var(name, column) for name, column in schema.items() if column.dim == term.dim]
            with suppress(FormulaError):
                whole = substitute(component(term, place, schema), {component(v, place, schema): v for v in vectors})
                return [whole] if whole.dim == term.dim else []
    return []


@lru_cache(maxsize=10_000)
def simpler(term: Expr) -> list[Expr]:
    """The terms that are left when one factor, one inner summand or one function is taken out."""
    found = []
    for variant in _variants(term):
        with suppress(FormulaError):
            found += terms_of(variant) if size(term) <= LONGEST_EXPANDED else [normalised(variant)]
    return list(dict.fromkeys(found))


def relatives(terms: Iterable[Expr], count: int) -> list[Expr]:
    """The cheapest among the terms and what two simplifications make of them."""
    found = set(terms)
    for _ in range(2):
        short = [term for term in cheapest_first(found)[:count] if cost(term) <= LONGEST_EXPANDED]
        found.update(other for term in short for other in simpler(term))
    return cheapest_first(found)[:count]


def _variants(expr: Expr) -> Iterator[Expr]:
    if expr.op in ("sender", "diff") and expr.args[0].op == "var":
        return
    for place, arg in enumerate(expr.args if expr.op != "vector" else ()):
        before, after = expr.args[:place], expr.args[place + 1 :]
        options = [(*before, variant, *after) for variant in _variants(arg)]
        if expr.op == "add" or (expr.op == "mul" and arg.dim == 1):
            options.append(before + after)
        for args in options:
            with suppress(FormulaError):
                yield rebuild(expr, args)
    if len(expr.args) == 1 and expr.args[0].level == expr.level and expr.args[0].dim == expr.dim:
        yield expr.args[0]
    if expr.op == "pow" and is_tunable(expr.args[1]):
        yield rebuild(expr, [expr.args[0], const(round(expr.args[1].value))])
