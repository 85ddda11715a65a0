"""Edits of a formula that bring in no new atom, and the parts that a new function can be tried on."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from graphlaw.formula.algebra import add, aggregate, power, split_coefficient, substitute
from graphlaw.formula.tree import AGGREGATORS, FUNCTIONS, OUTGOING, Expr, const
from graphlaw.symbolic.refinement.jets import is_opaque
from graphlaw.symbolic.refinement.measures import is_round
from graphlaw.symbolic.refinement.places import Put, inside
from graphlaw.symbolic.refinement.shapes import OFF_ROUND

MOST_CORES = 3
MOST_LEAVES = 3


def rewrites(expr: Expr, put: Put = lambda new: new) -> Iterator[Callable[[], Expr]]:
    """Dropping a summand, another aggregator, moving one out of a function, and rounding or freeing a power."""
    if is_opaque(expr):
        return
    changes: list[Callable[[], Expr]] = []
    if expr.op in AGGREGATORS and expr.name != OUTGOING:
        others = [op for op in AGGREGATORS[: 2 + (expr.dim == 1)] if op != expr.op]
        changes += [partial(aggregate, op, expr.name, expr.args[0]) for op in others]
    if expr.op in (*FUNCTIONS, "abs", "pow"):
        linear = dict.fromkeys(node for node in expr.walk() if node.op in ("sum", "mean") and node.name != OUTGOING)
        changes += [partial(_hoisted, expr, node) for node in linear if node.level == expr.level]
    if expr.op == "pow" and (exponent := expr.args[1]).op == "const":
        other = exponent.value * OFF_ROUND if is_round(exponent) else round(2 * exponent.value) / 2
        changes += [partial(power, expr.args[0], const(other))]
    if expr.op == "add":
        changes += [partial(add, *expr.args[:place], *expr.args[place + 1 :]) for place in range(len(expr.args))]
    yield from (partial(_put_in, put, change) for change in changes)
    for place, arg in enumerate(expr.args):
        yield from rewrites(arg, inside(put, expr, place))


def cores(part: Expr, rng: np.random.Generator) -> list[Expr]:
    """What the part is a function of, from the outside in: other functions of that may fit better."""
    found = []
    while not is_opaque(part) and part.op not in (*AGGREGATORS, "sender"):
        inner = [arg for arg in part.args if arg.op != "const"]
        if len(inner) > 1:
            found += [add(*inner)] if part.op == "add" and len(inner) < len(part.args) else []
            leaves = [leaf for leaf in dict.fromkeys(_leaves(part)) if leaf.dim == 1]
            found += [leaves[rng.integers(len(leaves))]] if 0 < len(leaves) <= MOST_LEAVES else []
            break
        part = inner[0]
        if part.op not in ("add", "mul") or sum(arg.op != "const" for arg in part.args) > 1:
            found.append(split_coefficient(part)[1])
    found = [core for core in dict.fromkeys(found) if core.dim == 1]
    return found[: MOST_CORES - 1] + found[MOST_CORES - 1 :][-1:]


def _put_in(put: Put, change: Callable[[], Expr]) -> Expr:
    return put(change())


def _hoisted(function: Expr, inner: Expr) -> Expr:
    """f(mean(u)) as mean(f(u)), which it resembles."""
    return aggregate(inner.op, inner.name, substitute(function, {inner: inner.args[0]}))


def _leaves(expr: Expr) -> Iterator[Expr]:
    if is_opaque(expr) or expr.op in (*AGGREGATORS, "sender"):
        yield from [expr] * (expr.op != "const")
    else:
        for arg in expr.args:
            yield from _leaves(arg)
