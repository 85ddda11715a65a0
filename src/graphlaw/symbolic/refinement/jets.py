"""A term's values together with their slopes in its inner constants (forward differentiation)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import mul
from typing import Any

import numpy as np

from graphlaw.formula import kernels
from graphlaw.formula.algebra import rebuild
from graphlaw.formula.evaluate import Evaluator, owners, pointwise
from graphlaw.formula.tree import AGGREGATORS, SPANS, Expr, const
from graphlaw.graphs.batch import Floats, Graphs, Ints, Level
from graphlaw.symbolic.refinement.measures import is_round

Jet = tuple[Any, list[Any]]  # values, and their slope in each constant
MOST_KEPT = 5000
STEP_SHARE = 0.1  # of the rows lend a step its slope


@dataclass(frozen=True, slots=True)
class Program:
    """Both functions draw the constants from an iterator, in the order of `start`."""

    start: tuple[float, ...]
    run: Callable[[Iterator[float]], Jet]
    write: Callable[[Iterator[float]], Expr]


def is_opaque(expr: Expr) -> bool:
    """Leaves, and what mixes a vector's components: nothing inside them is tuned or edited."""
    if expr.op == "sender":
        return not expr.args[0].args
    return not expr.args or expr.op in ("diff", "vector", "dot", "indexed") or expr.args[0].dim > expr.dim


def slope(expr: Expr, place: int, args: Sequence[Any], value: Any) -> Any:
    """How a pointwise operator's value moves with one argument."""
    match expr.op:
        case "add":
            return 1.0
        case "mul":
            return reduce(mul, [*args[:place], *args[place + 1 :]])
        case "pow":
            return value * np.log(args[0] + (args[0] == 0)) if place else args[1] * args[0] ** (args[1] - 1)
        case "exp":
            return value
        case "log":
            return 1 / args[0]
        case "sin":
            return np.cos(args[0])
        case "cos":
            return -np.sin(args[0])
        case "tanh":
            return 1 - value * value
        case "abs":
            return np.sign(args[0])
    # A step has no slope. That of a ramp through its nearest rows moves a threshold by just what it is off.
    distance = np.abs(args[0])
    width = np.partition(distance, rank := int(STEP_SHARE * np.size(distance)), axis=None)[rank]
    return (distance < width) / (width or 1.0)


def shares(expr: Expr, body: Floats, value: Floats, graphs: Graphs) -> tuple[Ints, Any]:
    """For each row that an aggregation runs over: its owner, and how much the result moves with it."""
    rows, level = SPANS[expr.name]
    owner = owners(expr.name, graphs)
    if expr.op == "sum":
        return owner, 1.0
    if expr.op == "mean":
        return owner, 1 / graphs.counts(rows, level)[owner]
    largest = body == value[..., owner]
    return owner, largest / kernels.aggregate("sum", largest, owner, graphs.rows(level))[..., owner]


class Compiler:
    """Turns terms into programs. Whole and half powers stay fixed, and what holds no constant is computed once."""

    def __init__(self, evaluate: Evaluator) -> None:
        self.evaluate, self.graphs = evaluate, evaluate.graphs
        self._programs: dict[tuple[str, Level], Program] = {}

    def __call__(self, expr: Expr, level: Level) -> Program:
        program = self._programs.get((expr.key, level))
        if program is None:
            if len(self._programs) > MOST_KEPT:
                self._programs.clear()
            program = self._programs[expr.key, level] = self._compile(expr, level)
        return program

    def _compile(self, expr: Expr, level: Level) -> Program:
        if is_opaque(expr):
            return self._fixed(expr, level)
        if level != expr.level:
            own = self(expr, expr.level)
            run = partial(_spread, own, self.graphs.owner(level, expr.level))
            return Program(own.start, run, own.write) if own.start else self._fixed(expr, level)
        inner = SPANS[expr.name][0] if expr.op in AGGREGATORS else Level.NODE if expr.op == "sender" else level
        parts = [
            Program((arg.value,), lambda numbers: (next(numbers), [1.0]), lambda numbers: const(next(numbers)))
            if arg.op == "const" and expr.op not in AGGREGATORS and not (expr.op == "pow" and place and is_round(arg))
            else self(arg, inner)
            for place, arg in enumerate(expr.args)
        ]
        start = tuple(number for part in parts for number in part.start)
        if not start:
            return self._fixed(expr, level)
        if expr.op == "sender":
            run = partial(_spread, parts[0], self.graphs.sender)
        else:
            run = partial(self._aggregate, expr, parts[0]) if expr.op in AGGREGATORS else partial(_apply, expr, parts)
        return Program(start, run, lambda numbers: rebuild(expr, [part.write(numbers) for part in parts]))

    def _fixed(self, expr: Expr, level: Level) -> Program:
        jet: Jet = expr.value if expr.op == "const" else self.evaluate(expr, level), []
        return Program((), lambda _: jet, lambda _: expr)

    def _aggregate(self, expr: Expr, body: Program, numbers: Iterator[float]) -> Jet:
        values, slopes = body.run(numbers)
        owner, groups = owners(expr.name, self.graphs), self.graphs.rows(expr.level)
        value = kernels.aggregate(expr.op, values, owner, groups)
        if expr.op != "sum":
            share = shares(expr, values, value, self.graphs)[1]
            slopes = [share * one for one in slopes]
        return value, [kernels.aggregate("sum", one, owner, groups) for one in slopes]


def _spread(program: Program, owner: Ints, numbers: Iterator[float]) -> Jet:
    value, slopes = program.run(numbers)
    return kernels.spread(value, owner), [kernels.spread(one, owner) for one in slopes]


def _apply(expr: Expr, parts: list[Program], numbers: Iterator[float]) -> Jet:
    jets = [part.run(numbers) for part in parts]
    args = [jet[0] for jet in jets]
    value, slopes = pointwise(expr.op, args), []
    for place, (_, own) in enumerate(jets):
        if own and expr.op != "add":
            factor = slope(expr, place, args, value)
            own = [factor if isinstance(one, float) and one == 1 else factor * one for one in own]
        slopes += own
    return value, slopes
