"""The grammar of random laws. Each part is drawn twice over: as a formula, and as plain NumPy on dense arrays.

Arrays are (snapshots, receiver, sender, components), with length 1 along what a value does not depend on.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from graphlaw.formula import algebra
from graphlaw.formula.tree import AGGREGATORS, ONE, OUTGOING, SPAN_BETWEEN, SPANS, Expr, FormulaError, const, var
from graphlaw.graphs.batch import Column, Floats, Level

COLUMNS = {"x": Level.NODE, "z": Level.NODE, "a": Level.NODE, "b": Level.NODE, "w": Level.EDGE, "g": Level.GRAPH}
World = dict[str, Floats]  # the columns, and the adjacency matrix under ""


@dataclass(frozen=True)
class Part:
    formula: Expr
    compute: Callable[..., Floats]  # from the world and the values of `parts`
    parts: tuple["Part", ...] = ()
    divides: bool = False

    def values(self, world: World, frozen: "Part | None" = None) -> Floats:
        found = self.compute(world, *(part.values(world, frozen) for part in self.parts))
        return np.full_like(found, np.median(found)) if self is frozen else found

    def walk(self) -> Iterator["Part"]:
        for part in self.parts:
            yield from (part, *part.walk())


class LawGrammar:
    """`room` is about how many symbols a part may take; `hops` how many aggregations it may nest."""

    def __init__(self, rng: np.random.Generator, dim: int) -> None:
        self.rng, self.dim = rng, dim

    def law(self, level: Level, room: int) -> Part:
        if self.dim == 1:
            return self.sum(level, room, 2)
        pos = Part(var("pos", Column(Level.NODE, tuple("xyz"[: self.dim]))), lambda world: world["pos"])
        pull = _times(_difference(pos), self.term(Level.EDGE, room - 5, 0))
        force = _aggregate(str(self.rng.choice(["sum", "sum", "mean"])), "j", pull)
        return _plus(force, _times(pos, self.term(level, 3, 0))) if self.rng.random() < 0.3 else force

    def sum(self, level: Level, room: int, hops: int) -> Part:
        if room < 5 or self.rng.random() < 0.4:
            return self.term(level, room, hops)
        first = int(self.rng.integers(1, room - 1))
        return _plus(self.term(level, first, hops), self.sum(level, room - first - 1, hops))

    def term(self, level: Level, room: int, hops: int) -> Part:
        if room >= 3 and self.rng.random() < 0.5:
            return _times(self.number(self.rng.choice([1, -1])), self.product(level, room - 2, hops))
        return self.product(level, room, hops)

    def product(self, level: Level, room: int, hops: int) -> Part:
        if room < 3 or self.rng.random() < 0.45:
            return self.factor(level, room, hops)
        first = int(self.rng.integers(1, room - 1))
        return _times(self.factor(level, first, hops), self.product(level, room - first - 1, hops))

    def factor(self, level: Level, room: int, hops: int) -> Part:
        kinds = {"column": 4.0 if room < 4 else 0.3}
        kinds |= {"aggregate": 1.0 if level == Level.EDGE else 4.0} if hops and room >= 2 else {}
        kinds |= {"function": 2.0} if room >= 2 else {}
        kinds |= {"power": 1.0} if room >= 3 else {}
        kinds |= {"saturation": 1.0} if room >= 5 else {}
        kind = self.rng.choice(list(kinds), p=np.array(list(kinds.values())) / sum(kinds.values()))
        if kind == "column":
            return self.column(level)
        if kind == "aggregate":
            return self.aggregate(level, room, hops)
        if kind == "power":
            exponent = self.rng.choice([2, 2, 3, -1, -1, -2, 0.5, 6, self.number().formula.value])
            return _power(self.argument(level, room - 2, hops), float(exponent))
        if kind == "saturation":
            inner = self.product(level, room - 4, hops)
            return _power(_plus(self.number(), _power(inner, 2) if self.rng.random() < 0.5 else inner), -1)
        name = str(self.rng.choice(["exp", "log", "sin", "cos", "tanh", "abs", "sign"], p=[*[0.17] * 5, 0.1, 0.05]))
        inner = self.argument(level, room - 1, hops)
        return Part(algebra.apply(name, inner.formula), lambda _, value: getattr(np, name)(value), (inner,))

    def argument(self, level: Level, room: int, hops: int) -> Part:
        """What stands under a function: often with a rate, a phase or a threshold."""
        if room >= 3 and self.rng.random() < 0.3:
            return _plus(self.term(level, room - 2, hops), self.number(self.rng.choice([1, -1])))
        return self.sum(level, room, hops)

    def aggregate(self, level: Level, room: int, hops: int) -> Part:
        op = str(self.rng.choice(AGGREGATORS, p=[0.55, 0.3, 0.15]))
        if level == Level.EDGE:
            at_an_end = self.aggregate(Level.NODE, room, hops)
            return _at_sender(at_an_end) if self.rng.random() < 0.7 else at_an_end
        if level == Level.NODE and room < 4 and self.rng.random() < 0.4:
            return _aggregate("sum", str(self.rng.choice(["j", OUTGOING])), Part(ONE, lambda _: np.ones((1,) * 4)))
        if level == Level.NODE and self.rng.random() < 0.85:
            return _aggregate(op, "j", self.sum(Level.EDGE, room - 1, hops - 1))
        rows = Level.EDGE if level == Level.GRAPH and self.rng.random() < 0.6 else Level.NODE
        return _aggregate(op, SPAN_BETWEEN[rows, Level.GRAPH], self.sum(rows, room - 1, hops - 1))

    def column(self, level: Level) -> Part:
        if level == Level.EDGE and self.dim > 1 and self.rng.random() < 0.6:
            offset = algebra.diff(var("pos", Column(Level.NODE, tuple("xyz"[: self.dim]))))
            # A node's distance from itself is on no edge; 1 keeps it from being undefined.
            return Part(algebra.apply("abs", offset), lambda world: _distances(world["pos"]))
        name = str(self.rng.choice([name for name, own in COLUMNS.items() if own <= level]))
        part = Part(var(name, Column(COLUMNS[name])), lambda world: world[name])
        if level == Level.EDGE and COLUMNS[name] == Level.NODE:
            return [part, _at_sender(part), _difference(part)][self.rng.choice(3, p=[0.15, 0.6, 0.25])]
        return part

    def number(self, sign: float = 1) -> Part:
        value = sign * round(float(np.exp(self.rng.uniform(np.log(0.3), np.log(3)))), 2)
        return Part(const(value), lambda _: np.full((1,) * 4, value))


def _distances(pos: Floats) -> Floats:
    return np.linalg.norm(pos.swapaxes(1, 2) - pos, axis=-1, keepdims=True) + np.eye(pos.shape[1])[..., None]


def _plus(first: Part, second: Part) -> Part:
    return Part(algebra.add(first.formula, second.formula), lambda _, a, b: a + b, (first, second))


def _times(first: Part, second: Part) -> Part:
    return Part(algebra.mul(first.formula, second.formula), lambda _, a, b: a * b, (first, second))


def _power(base: Part, exponent: float) -> Part:
    return Part(algebra.power(base.formula, const(exponent)), lambda _, value: value**exponent, (base,), exponent < 0)


def _at_sender(part: Part) -> Part:
    return Part(algebra.sender(part.formula), lambda _, value: value.swapaxes(1, 2), (part,))


def _difference(part: Part) -> Part:
    return Part(algebra.diff(part.formula), lambda _, value: value.swapaxes(1, 2) - value, (part,))


def _aggregate(op: str, span: str, body: Part) -> Part:
    if op != "sum" and body.formula.level < SPANS[span][0]:
        raise FormulaError("the mean or max of what does not vary would only pad the law's size")

    def compute(world: World, values: Floats) -> Floats:
        members = np.ones(world["x"].shape[1:], dtype=bool) if span == "i" else world[""]
        values, members = np.broadcast_arrays(values, members)
        axes = {"j": 2, OUTGOING: 1}.get(span, (1, 2))
        total = getattr(np, op)(
            values, axes, where=members, keepdims=True, **({"initial": -np.inf} if op == "max" else {})
        )
        return total.swapaxes(1, 2) if span == OUTGOING else total

    return Part(algebra.aggregate(op, span, body.formula), compute, (body,))
