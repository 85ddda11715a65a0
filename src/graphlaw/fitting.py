"""Fitting the constants of a formula that the user gives."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path

import numpy as np

from graphlaw.errors import InputError
from graphlaw.estimate import standard_errors
from graphlaw.files import check_writable
from graphlaw.formula.constants import bind, fit_relative
from graphlaw.formula.error import EXACT, relative_error, tolerance
from graphlaw.formula.evaluate import Constants, Evaluator
from graphlaw.formula.parse import parse_equation
from graphlaw.formula.rounding import snap
from graphlaw.formula.text import TextWriter
from graphlaw.formula.tree import Expr
from graphlaw.graphs.assemble import assemble
from graphlaw.graphs.batch import Floats, Graphs, with_components
from graphlaw.graphs.reading import understand
from graphlaw.graphs.sampling import head
from graphlaw.graphs.split import split
from graphlaw.graphs.tables import Data, read_tables
from graphlaw.law import Law
from graphlaw.monitor import Monitor
from graphlaw.verdict import judge

STARTS = 12  # where a parameter has no start of its own
TRIAL_SAMPLE = 2000, 40_000  # target values, and nodes and edges
FINAL_SAMPLE = 100_000, 1_000_000


def fit(
    formula: str,
    data: Data,
    target: str,
    params: Iterable[str] | Mapping[str, float | None] = (),
    *,
    out: str | PathLike[str] | None = None,
    directed: bool | None = None,
    connect: str | None = None,
    vectors: Mapping[str, Sequence[str]] | None = None,
    seed: int = 0,
    progress: bool = True,
) -> Law:
    """Fit the declared `params` of `formula`, given as names or as a mapping from names to starting values."""
    starts = (
        dict(params) if isinstance(params, Mapping) else dict.fromkeys([params] if isinstance(params, str) else params)
    )
    if seed < 0:
        raise InputError("seed must be at least 0")
    if out is not None:
        check_writable(Path(out))
    tables = read_tables(data)
    reading = understand(tables, target, directed, connect, vectors)
    for name, start in starts.items():
        if not re.fullmatch(r"[^\W\d]\w*", name) or name in with_components(reading.variables):
            raise InputError(f"the parameter {name!r} needs a name of letters, digits and _ that no column has")
        if start is not None and not (isinstance(start, Real) and math.isfinite(start)):
            raise InputError(f"the start of {name!r} is not a finite number")
    expr = parse_equation(formula, reading.target, reading.target_column, reading.variables, starts)
    if unused := [name for name in starts if name not in expr.parameters]:
        raise InputError(f"the formula does not depend on the parameter {unused[0]!r}")
    parts = split(assemble(tables, reading.keeping(expr.variables())).graphs, seed)
    with Monitor(progress) as monitor:
        best = _best_start(expr, starts, head(parts.train, *TRIAL_SAMPLE), seed, monitor)
    train = head(parts.train, *FINAL_SAMPLE)
    constants = {name: float(value) for name, value in snap(expr, fit_relative(expr, best, train), train).items()}
    bound = bind(expr, constants)
    origin = {"method": "fit", "seed": seed, "given": formula}
    law = Law(
        bound,
        reading.for_law(bound.variables(), train),
        **vars(judge(bound, parts)),
        origin=origin,
        parameters=constants,
        template=TextWriter().equation(reading.target, reading.target_column.level, expr),
        standard_errors=standard_errors(expr, constants, train),
    )
    if out is not None:
        law.save(out)
    return law


def _best_start(
    expr: Expr, given: Mapping[str, float | None], sample: Graphs, seed: int, monitor: Monitor
) -> Constants:
    best, least = None, math.inf
    for start in monitor.track(_starts(given, seed), "fitting"):
        constants = fit_relative(expr, _scaled(expr, start, sample), sample)
        if (error := relative_error(Evaluator(sample, constants).guess(expr), sample.observed)) < least:
            best, least = constants, error
        if least < EXACT:
            break
    if best is None:
        raise InputError("the formula is undefined on some rows, as 1/0 or log(-1) is: change it, or give other starts")
    return best


def _scaled(expr: Expr, start: Constants, sample: Graphs) -> Constants:
    """Solve for the parameters that the formula is linear in, whose start may be off by many powers of ten."""
    evaluate, scale = Evaluator(sample), tolerance(sample.observed)

    def guess(constants: Constants) -> Floats:
        return np.nan_to_num(evaluate.changing(constants).guess(expr) / scale, nan=0.0, posinf=0.0, neginf=0.0)

    def solved(names: list[str]) -> Constants:
        without = {**start, **dict.fromkeys(names, 0.0)}
        effects = np.array([guess(without | {name: 1.0}) - guess(without) for name in names])
        units = np.maximum(np.abs(effects).max(axis=1), 1e-300)
        solution = np.linalg.lstsq(effects.T / units, sample.observed / scale - guess(without))[0] / units
        return without | dict(zip(names, solution, strict=True))

    def is_linear(name: str) -> bool:
        nothing, once, thrice = (guess({**start, name: value}) for value in (0.0, 1.0, 3.0))
        return bool(np.abs(thrice - 3 * once + 2 * nothing).max() < 1e-9 * np.abs(once - nothing).max())

    with np.errstate(all="ignore"):
        linear = [name for name in start if is_linear(name)]
        options = [start, *(solved(names) for names in [linear, *([name] for name in linear)] if names)]
        return min(options, key=lambda option: np.linalg.norm(guess(option) - sample.observed / scale))


def _starts(given: Mapping[str, float | None], seed: int) -> Iterator[Constants]:
    rng = np.random.default_rng(seed)
    for attempt in range(STARTS if None in given.values() else 1):
        drawn = np.exp(1.5 * rng.standard_normal(len(given))) * rng.choice([1, 1, -1], len(given))
        guesses = drawn if attempt else np.ones(len(given))
        yield dict(zip(given, guesses, strict=True)) | {name: own for name, own in given.items() if own is not None}
