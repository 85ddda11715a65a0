"""The places in a formula where it can be edited, each with how the target responds to a change there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from graphlaw.formula.algebra import add, mul, rebuild, scale, split_coefficient
from graphlaw.formula.tree import AGGREGATORS, ONE, SPANS, Expr
from graphlaw.graphs.batch import Floats, Ints, Level
from graphlaw.symbolic.refinement.jets import is_opaque, shares, slope
from graphlaw.symbolic.refinement.selection import Pool

Put = Callable[[Expr], Expr]
MOST_GROUPED = 4  # operands of a sum or product among which each pair is a place too


@dataclass(frozen=True)
class Response:
    """A linear map from changes at some rows to the weighted target: `weights`, then each of `steps`, last first."""

    weights: Any
    steps: tuple[Callable[[Any, Floats], Floats], ...]

    def __call__(self, changes: Floats) -> Floats:
        """(rows, changes) to (target values, changes)."""
        weights = self.weights
        for step in reversed(self.steps):
            changes, weights = step(weights, changes), None
        return changes

    def times(self, weights: Any) -> "Response":
        return Response(self.weights * weights, self.steps)


@dataclass(frozen=True)
class Place:
    part: Expr  # a scalar; ONE where a factor could be added
    level: Level
    response: Response
    put: Put  # the whole formula with something else here
    within: str  # the operator that holds it
    term: int | None  # the formula's term that it lies in
    beside: Expr = ONE  # what an added factor would multiply


class Places:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.graphs, self.evaluate = pool, pool.graphs, pool.evaluate

    def __call__(self, terms: list[Expr]) -> Iterator[Place]:
        """`terms` come with their coefficients."""
        level = self.graphs.target_level
        whole = Place(add(*terms), level, Response(1.0, (self._to_target,)), lambda new: new, "", None)
        if len(terms) == 1:
            yield from [whole] * (whole.part.dim == 1)
        else:
            yield from self._here(whole)
            yield from self._groups(whole)
        for place, term in enumerate(terms):
            others = terms[:place] + terms[place + 1 :]
            put = partial(add, *others)
            yield from self._walk(replace(whole, part=term, put=put, within="add", term=place))

    def _walk(self, place: Place) -> Iterator[Place]:
        expr = place.part
        if expr.op == "const":
            yield replace(
                place, part=ONE, response=place.response.times(expr.value), put=_joined(place, partial(mul, expr))
            )
            return
        yield from self._here(place)
        if is_opaque(expr):
            return
        yield from self._groups(place)
        if expr.op == "sender":
            reached = self._through(place.response, self.graphs.sender)
            inner = replace(
                place, part=expr.args[0], level=Level.NODE, response=reached, put=inside(place.put, place.part, 0)
            )
            yield from self._walk(self._body(inner))
        elif expr.op in AGGREGATORS:
            yield from self._walk(self._body(place))
        else:
            args = [self.evaluate(arg, place.level) for arg in expr.args]
            for index, arg in enumerate(expr.args):
                if arg.op != "const" or expr.op == "add":
                    response = place.response.times(slope(expr, index, args, self.evaluate(expr, place.level)))
                    inner = replace(
                        place, part=arg, response=response, put=inside(place.put, place.part, index), within=expr.op
                    )
                    yield from self._walk(inner)

    def _here(self, place: Place) -> Iterator[Place]:
        """The part itself, and a factor beside it."""
        number, rest = split_coefficient(place.part)
        if rest.dim == 1 and (number == 1 or rest.op == "mul" or place.within not in ("add", "mul")):
            yield replace(
                place, part=rest, response=place.response.times(number), put=_joined(place, partial(scale, number))
            )
        if place.within != "mul":
            response = place.response.times(self.evaluate(place.part, place.level))
            yield replace(
                place, part=ONE, response=response, put=_joined(place, partial(mul, place.part)), beside=place.part
            )

    def _groups(self, place: Place) -> Iterator[Place]:
        """Some of the operands together, so that a function can be put around just them."""
        expr = place.part
        loose = [arg for arg in expr.args if arg.op != "const" and arg.dim == 1] if expr.op in ("add", "mul") else []
        groups: list[tuple[Expr, ...]] = [*combinations(loose, 2)] * (2 < len(loose) <= MOST_GROUPED)
        groups += [tuple(loose)] * (len(loose) > 1 and expr.dim > 1)
        groups += [*combinations(loose, 3)] * (len(loose) == MOST_GROUPED)
        join = add if expr.op == "add" else mul
        for group in groups:
            others = [arg for arg in expr.args if arg not in group]
            weights = self.evaluate(mul(*others), place.level) if expr.op == "mul" else 1.0
            put = _joined(place, partial(join, *others))
            yield replace(place, part=join(*group), response=place.response.times(weights), put=put, within="group")

    def _body(self, place: Place) -> Place:
        expr, response = place.part, place.response
        rows, level = SPANS[expr.name]
        if level != place.level:
            response = self._through(response, self.graphs.owner(place.level, level))
        owner, share = shares(expr, self.evaluate(expr.args[0], rows), self.evaluate(expr, level), self.graphs)
        layout, shape, outer = (owner, np.arange(len(owner) + 1)), (self.graphs.rows(level), len(owner)), response

        def gather(weights: Any, changes: Floats) -> Floats:
            return np.asarray(csc_array((_full(weights, len(owner)), *layout), shape=shape) @ changes)

        step = partial(_each_component, gather, after=outer.weights)
        return Place(
            expr.args[0],
            rows,
            Response(share, (*outer.steps, step)),
            inside(place.put, place.part, 0),
            expr.op,
            place.term,
        )

    @staticmethod
    def _through(outer: Response, owner: Ints) -> Response:
        def spread(weights: Any, changes: Floats) -> Floats:
            return (changes if weights is None else changes * _full(weights, len(changes))[:, None])[owner]

        return Response(1.0, (*outer.steps, partial(_each_component, spread, after=outer.weights)))

    def _to_target(self, weights: Any, changes: Floats) -> Floats:
        if weights is not None:
            changes = changes * np.asarray(weights)[..., None]
        changes = np.broadcast_to(changes, (*self.graphs.target.shape, changes.shape[-1]))
        scored = changes[..., self.graphs.scored, :] if self.pool.is_masked else changes
        return scored.reshape(-1, changes.shape[-1]) / self.pool.tolerance[:, None]


def _each_component(move: Callable[[Any, Floats], Floats], weights: Any, changes: Floats, after: Any) -> Floats:
    """`move` between levels, for scalars or for each component of vectors, then weighted by `after`."""
    weights = np.asarray(1.0 if weights is None else weights)
    if weights.ndim == 2:
        moved = np.stack([move(one, changes) for one in weights])
    else:
        moved = np.stack([move(weights, one) for one in changes]) if changes.ndim == 3 else move(weights, changes)
    return moved * np.asarray(after)[..., None]


def _full(weights: Any, rows: int) -> Floats:
    return np.ascontiguousarray(np.broadcast_to(weights, rows), dtype=np.float64)


def inside(put: Put, expr: Expr, index: int) -> Put:
    return lambda new: put(rebuild(expr, [*expr.args[:index], new, *expr.args[index + 1 :]]))


def _joined(place: Place, join: Put) -> Put:
    return lambda new: place.put(join(new))
