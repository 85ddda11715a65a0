"""Fitting the constants of a formula to data."""

from functools import cache

import numpy as np
from scipy.optimize import least_squares

from graphlaw.formula.algebra import mul, rebuild, split_coefficient, substitute
from graphlaw.formula.error import noise_scale, tolerance
from graphlaw.formula.evaluate import Constants, Evaluator
from graphlaw.formula.tree import Expr, const, param
from graphlaw.graphs.batch import Floats, Graphs

STEP = 1e-7  # of the forward differences, relative to each constant
WIDE_STEP = 0.02
UNDEFINED = 1e6  # the residual where a formula has no value, so that the fit backs away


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


def thresholds(expr: Expr) -> set[str]:
    return {name for node in expr.walk() if node.op == "sign" for name in node.parameters}


def slopes(expr: Expr, constants: Constants, fixed: Evaluator, scale: Floats | float) -> Floats:
    """How each guess over `scale` moves with each constant; 0 where undefined. A threshold needs a wide difference."""
    here = fixed.changing(constants)
    base, rows = here.guess(expr), []
    wide = thresholds(expr)

    def moved(name: str, place: tuple[int, ...], step: float) -> Floats:
        value = np.array(constants[name], dtype=np.float64)
        value[place] += step
        return here.changing({name: value}).guess(expr)

    with np.errstate(all="ignore"):
        for name, value in constants.items():
            for place in np.ndindex(np.shape(value)):
                step = (WIDE_STEP if name in wide else STEP) * (abs(float(np.asarray(value)[place])) or 1.0)
                start = moved(name, place, -step) if name in wide else base
                rows.append((moved(name, place, step) - start) / (step * (1 + (name in wide))))
        return np.nan_to_num(np.array(rows) / scale, nan=0.0, posinf=0.0, neginf=0.0)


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

    def misses_at(flat: Floats) -> Floats:
        with np.errstate(all="ignore"):
            misses = (fixed.changing(unpack(flat)).guess(expr) - graphs.observed) / scale
        return np.nan_to_num(misses, nan=UNDEFINED).clip(-(UNDEFINED**3), UNDEFINED**3)

    def jacobian(flat: Floats) -> Floats:
        return slopes(expr, unpack(flat), fixed, scale).T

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
    """Fit to the relative error, then again with the weights that the misses call for."""
    constants = fit_constants(expr, start, graphs, tolerance(graphs.observed), steps)
    scale = noise_scale(Evaluator(graphs, constants).guess(expr), graphs.observed)
    return fit_constants(expr, constants, graphs, scale, steps)
