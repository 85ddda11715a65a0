"""Functions of one value, each with a grid of first guesses for its constants that follows from the value's range."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from graphlaw.formula.algebra import scale, substitute
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse
from graphlaw.formula.readings import varies
from graphlaw.formula.tree import Expr, const, param
from graphlaw.graphs.batch import Floats, Ints, Level
from graphlaw.symbolic.refinement.measures import bulk, operators_in

OFF_ROUND = 1.0013  # keeps a first guess off any round value, so that tuning frees it
TINY = 1e-60
Grid = list[tuple[float, float]]  # values of a and b


@dataclass(frozen=True)
class Shapes:
    """One row of `values` for each function and first guess. Formulas are only written for the rows that win."""

    value: Expr
    templates: list[Expr]
    family: Ints  # each row's template
    guesses: Floats
    values: Floats  # (rows of the level, shapes)
    bulks: Floats

    def formula(self, place: int) -> Expr:
        a, b = self.guesses[place]
        filled = {param("v"): self.value, param("a"): const(a), param("b"): const(b)}
        return substitute(self.templates[self.family[place]], filled)


def shapes_of(value: Expr, level: Level, evaluate: Evaluator, operators: Collection[str]) -> Shapes | None:
    values = evaluate(value, level)
    if not varies(values) or not TINY < values.std() < 1 / TINY:
        return None
    if values.max() <= 0:
        value, values = scale(-1, value), -values
    templates, guesses, rows = [], [], []
    for text, grid in _families(values):
        template, needs = _template(text)
        if grid and needs.issubset(operators):
            templates.append(template)
            guesses.append(np.array(grid) * OFF_ROUND)
            named = {"v": values[None], "a": guesses[-1][:, :1], "b": guesses[-1][:, 1:]}
            rows.append(Evaluator(evaluate.graphs, named).unshaped(template))
    family = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    bulks = np.array([bulk(template) + (bulk(value) - 1) * template.key.count("param'v'") for template in templates])
    return Shapes(value, templates, family, np.concatenate(guesses), np.concatenate(rows).T.copy(), bulks[family])


@cache
def _template(text: str) -> tuple[Expr, set[str]]:
    template = parse(text, {}, "vab")
    return template, operators_in(template)


def _families(values: Floats) -> Iterator[tuple[str, Grid]]:
    ordered = np.sort(values)
    roots = [float(ordered[int(share * len(ordered))]) for share in (0.1, 0.3, 0.5, 0.7, 0.9)]
    low, high, middle = float(ordered[0]), float(ordered[-1]), roots[2]
    spread = max((roots[-1] - roots[0]) / 2 or float(values.std()), TINY)
    usual = max(float(np.median(np.abs(values))), TINY) if np.median(np.abs(values)) else spread
    sizes = [0.3 * usual, 0.7 * usual, 1.5 * usual, 3 * usual]
    below, above = ([end + side * gap * spread for gap in (0.1, 0.6, 2.5)] for end, side in ((low, -1), (high, 1)))
    once: Grid = [(0, 0)]

    def rates(*factors: float) -> Grid:
        return [(factor / spread, 0) for factor in factors]

    def shifts(places: list[float]) -> Grid:
        return [(0, -place) for place in places]

    yield from ((f"v^{exponent}", once) for exponent in (1, 2, 3, 4, 6))
    yield from ((f"v^{exponent}", once) for exponent in (-1, -2))
    if low >= 0:
        yield from ((text, once) for text in ("sqrt(v)", "log(v)"))
        yield "v^a", [(exponent, 0) for exponent in (-5.4, -2.6, -1.4, -0.6, 0.3, 0.7, 1.4, 2.5, 4.6)]
        yield "v / (b + v)", [(0, size) for size in sizes]
        yield "1 / (b + v^a)", [(a, np.float64(size) ** a) for a, size in product((-3.3, 1.4, 3.3), sizes[1:3])]
    else:
        yield from ((text, once) for text in ("|v|", "sign(v)", "log(|v|)"))
        yield "|v|^a", [(exponent, 0) for exponent in (0.4, 1.5, 2.6)]
    yield from ((f"(v + b)^{exponent}", shifts([*below[1:], *roots[::2], *above[1:]])) for exponent in (2, 3))
    yield "1 / (v + b)", shifts(below + above)
    yield "(v + b)^a", [(a, -place) for a, place in product((-2.4, 0.4, 4.4), below[:2])]
    yield "log(v + b)", shifts(below)
    yield "log(b - v)", [(0, place) for place in above[:2]]
    for text in ("1 / (b + v^2)", "v^2 / (b + v^2)", "v / (b + v^2)"):
        yield text, [(0, size * size) for size in sizes]
    yield "exp(a * v)", rates(-3, -1.5, -0.7, -0.25, 0.25, 0.7, 1.5, 3)
    yield "exp(a * v^2)", [(-0.7 / (size * size), 0) for size in sizes]
    yield "exp(a * (v + b)^2)", [(-2 / (spread * spread), -root) for root in roots[1:4]]
    for function in ("sin", "cos"):
        yield f"{function}(v)", once * (0.05 < spread < 50)
        yield f"{function}(a * v)", rates(0.4, 0.8, 1.2, 1.7, 2.3, 3, 3.8, 4.7, 6)
    phases = np.arange(3) * np.pi / 3
    yield "sin(a * v + b)", [(a, b - a * middle) for (a, _), b in product(rates(0.8, 1.7, 2.8, 4, 5.5, 7.5), phases)]
    yield "tanh(a * v)", [(0.8 / size, 0) for size in sizes]
    turns = [low + 0.15 * (high - low), *roots[::2], high - 0.15 * (high - low)]  # where few rows are, too
    yield "tanh(a * v + b)", [(a, -a * root) for (a, _), root in product(rates(1, 3), turns)]
    yield "1 / (1 + exp(a * v + b))", [(a, -a * root) for (a, _), root in product(rates(-5, 5), turns)]
    yield "|v + b|", shifts(roots)
    tenths = [float(ordered[len(ordered) * tenth // 10]) for tenth in range(1, 10)]
    yield from ((text, shifts(tenths)) for text in ("1 + sign(v + b)", "1 - sign(v + b)"))
