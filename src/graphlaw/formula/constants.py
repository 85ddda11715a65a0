"""Fitting the constants of a formula to data, and rounding them as far as the data allows."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from scipy.optimize import least_squares

from graphlaw.formula.algebra import mul, rebuild, split_coefficient, substitute
from graphlaw.formula.error import EXACT, relative_error, tolerance, typical_size
from graphlaw.formula.evaluate import Constants, Evaluator
from graphlaw.formula.tree import Expr, FormulaError, const, param
from graphlaw.graphs.batch import Floats, Graphs

STEP = 1e-7  # of the forward differences, relative to each constant
UNDEFINED = 1e6  # the residual where a formula has no value, so that the fit backs away
DIGITS = range(1, 16)
ROUNDING_COST = 1.001  # how much the error of an inexact formula may grow for the sake of shorter numbers


def free_constants(expr: Expr) -> tuple[Expr, Constants]:
    """The formula with its numbers as parameters, and their values. Whole and half powers and axes stay."""
    values: dict[str, float] = {}

    def new(value: float) -> Expr:
        name = f"c{len(values)}"
        values[name] = value
        return param(name)

    def free(expr: Expr) -> Expr:
        return new(expr.value) if expr.op == "const" else free_inside(expr)

    @cache  # a part that occurs twice, as a cascaded message does, keeps one set of constants
    def free_inside(expr: Expr) -> Expr:
        if expr.op == "pow" and expr.args[1].op == "const" and (2 * expr.args[1].value).is_integer():
            return rebuild(expr, [free(expr.args[0]), expr.args[1]])
        if expr.op == "vector" or expr.op in ("sum", "mean"):
            return rebuild(expr, [arg if arg.op == "const" and arg.value in (0, 1) else free(arg) for arg in expr.args])
        return rebuild(expr, map(free, expr.args))

    def free_term(term: Expr) -> Expr:
        number, rest = split_coefficient(term)
        return new(number) if term.op == "const" else mul(new(number), free(rest))

    terms = [free_term(term) for term in expr.operands("add")]
    return (rebuild(expr, terms) if expr.op == "add" else terms[0]), values


def bind(expr: Expr, constants: Constants) -> Expr:
    return substitute(expr, {param(name): const(float(value)) for name, value in constants.items()})


def fit_constants(expr: Expr, start: Constants, graphs: Graphs, scale: Floats | float, steps: int = 100) -> Constants:
    """Minimise the squares of (guess - y) / scale by a trust-region Levenberg-Marquardt method, in float64."""
    if not start:
        return start
    shapes = {name: np.shape(value) for name, value in start.items()}
    ends = np.cumsum([np.size(value) for value in start.values()])
    fixed = Evaluator(graphs)

    def unpack(flat: Floats) -> Constants:
        return {
            name: part.reshape(shapes[name])[()] for name, part in zip(shapes, np.split(flat, ends[:-1]), strict=True)
        }

    def residuals(evaluate: Evaluator) -> Floats:
        with np.errstate(all="ignore"):
            misses = (evaluate.guess(expr) - graphs.observed) / scale
        return np.nan_to_num(misses, nan=UNDEFINED).clip(-(UNDEFINED**3), UNDEFINED**3)

    def misses_at(flat: Floats) -> Floats:
        return residuals(fixed.changing(unpack(flat)))

    def jacobian(flat: Floats) -> Floats:
        here = fixed.changing(unpack(flat))
        base = residuals(here)
        slopes = np.empty((len(flat), len(base)))
        for place, name in enumerate(np.repeat(list(shapes), np.diff(ends, prepend=0))):
            moved = flat.copy()
            moved[place] += STEP * (abs(flat[place]) or 1.0)
            slopes[place] = (residuals(here.changing({name: unpack(moved)[name]})) - base) / (
                moved[place] - flat[place]
            )
        return slopes.T

    flat = np.concatenate([np.ravel(value) for value in start.values()]).astype(np.float64)
    with np.errstate(all="ignore"):
        result = least_squares(
            misses_at,
            flat,
            jacobian,
            x_scale="jac",
            xtol=1e-14,
            ftol=1e-9,
            gtol=1e-15,
            max_nfev=steps,
        )
    return unpack(result.x)


def fit_relative(expr: Expr, start: Constants, graphs: Graphs, steps: int = 100) -> Constants:
    """Fit to the relative error, then reweight by the guesses: weights from noisy targets bias constants low."""
    constants = fit_constants(expr, start, graphs, tolerance(graphs.observed), steps)
    guess = np.nan_to_num(Evaluator(graphs, constants).guess(expr), posinf=0.0, neginf=0.0)
    return fit_constants(expr, constants, graphs, np.abs(guess) + typical_size(graphs.observed), steps)


def snap(
    expr: Expr, constants: Constants, graphs: Graphs, measure: Callable[[Floats], float] | None = None
) -> Constants:
    """Each constant at the simplest value that leaves the error on `graphs` as it is: relative, unless `measure`d."""
    fixed = Evaluator(graphs)
    measure = measure or partial(relative_error, observed=graphs.observed, scale=tolerance(graphs.observed))

    def error(evaluate: Evaluator) -> float:
        return measure(evaluate.guess(expr))

    least = error(fixed.changing(constants))
    allowed = 2 * least + 1e-12 if least < EXACT / 2 else ROUNDING_COST * least
    snapped = dict(constants)
    # Constants that make up for each other's last digits only round together.
    for digits in DIGITS if least < EXACT / 2 else ():
        together = {name: float(f"{value:.{digits}g}") for name, value in constants.items()}
        if error(fixed.changing(together)) <= allowed:
            snapped |= together
            break
    for name, value in list(snapped.items()):
        evaluate = fixed.changing(snapped)
        for simpler in _simple_values(float(value)):
            if simpler == value or error(evaluate.changing({name: simpler})) <= allowed:
                snapped[name] = simpler
                break
    try:
        bind(expr, snapped)
    except FormulaError:  # a rounded constant may be a divisor of 0 inside a function that hides it
        return constants
    return snapped


def _simple_values(value: float) -> Iterator[float]:
    yield from dict.fromkeys([0.0, float(round(value)), *(float(f"{value:.{digits}g}") for digits in DIGITS)])
