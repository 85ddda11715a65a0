"""Rounding a formula's constants as far as the data allows, and the error that the data's own rounding causes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from graphlaw.formula.constants import bind, free_constants, slopes
from graphlaw.formula.error import EXACT, FLOOR, noise_scale, rounding_floor
from graphlaw.formula.evaluate import Constants, Evaluator
from graphlaw.formula.simplify import simplify
from graphlaw.formula.tree import Expr, FormulaError
from graphlaw.graphs.batch import Floats, Graphs

DIGITS = range(1, 16)
WHOLE = 0.05  # with a larger standard error, a whole number nearby is chance


def blur(expr: Expr, evaluate: Evaluator, scale: Floats | float) -> float:
    """The misses over `scale` that rounded inputs cause, which far exceed the rounding where terms cancel."""
    graphs, rng = evaluate.graphs, np.random.default_rng(0)
    if rounding_floor(graphs.observed) == FLOOR:
        return FLOOR
    jittered = {
        name: values * (1 + rounding_floor(values.ravel()) * rng.uniform(-1, 1, values.shape))
        for name, values in graphs.values.items()
    }
    with np.errstate(all="ignore"):
        change = Evaluator(replace(graphs, values=jittered), evaluate.constants).guess(expr) - evaluate.guess(expr)
        # The largest are steps that a row has crossed.
        misses = np.sort(np.abs(np.nan_to_num(change / scale)))[: 1 + int(0.99 * len(change))]
    return max(rounding_floor(graphs.observed), float(np.sqrt(np.mean(misses**2))))


def snap(
    expr: Expr, constants: Constants, graphs: Graphs, scale: Floats | float | None = None, cost: float | None = None
) -> Constants:
    """Each constant at the simplest value that lets the misses over `scale` grow by no more than a share `cost`.

    By default that is as much as moving one constant by 1.4 standard errors.
    """
    fixed = Evaluator(graphs)
    scale = noise_scale(fixed.changing(constants).guess(expr), graphs.observed) if scale is None else scale

    def error(evaluate: Evaluator) -> float:
        with np.errstate(all="ignore"):
            return float(np.sqrt(np.mean(((evaluate.guess(expr) - graphs.observed) / scale) ** 2)))

    least = error(fixed.changing(constants))
    is_exact = least < max(EXACT / 2, blur(expr, fixed.changing(constants), scale))
    allowed = 2 * least + FLOOR if is_exact else (1 + (cost or 1 / len(graphs.observed))) * least
    snapped = dict(constants)
    # Constants that make up for each other's last digits only round together.
    for digits in DIGITS if is_exact else ():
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


def snap_by_covariance(expr: Expr, constants: Constants, graphs: Graphs, scale: Floats) -> Constants:
    """For fitted constants under noise: whole numbers within two standard errors, then digits to half of one.

    The others follow each change as they would in a linear model, so the formula is hardly evaluated.
    """
    evaluate = Evaluator(graphs)

    def squares(changed: Constants) -> float:
        return float(np.sum(((evaluate.changing(changed).guess(expr) - graphs.observed) / scale) ** 2))

    with np.errstate(all="ignore"):
        least, effects = squares(constants), slopes(expr, constants, evaluate, scale)
        variance, lengths = least / len(scale), np.linalg.norm(effects, axis=1) + 1e-150
        units = effects / lengths[:, None]
        covariance = variance * np.linalg.inv(units @ units.T + 1e-10 * np.eye(len(units))) / np.outer(lengths, lengths)
        values, loose = np.array(list(constants.values())), list(range(len(constants)))
        for whole, reach in ((True, 2.0), (False, 0.5)):
            for place in list(loose):
                value, spread = values[place], np.sqrt(covariance[place, place])
                options = [float(round(value))] * bool(spread < WHOLE) if whole else _simple_values(value)
                near = next((one for one in options if one and abs(one - value) <= reach * spread), None)
                if near is not None:
                    pull = covariance[place] / covariance[place, place]
                    values[loose] += pull[loose] * (near - value)
                    values[place], covariance = near, covariance - np.outer(pull, covariance[place])
                    loose.remove(place)
        snapped = dict(zip(constants, map(float, values), strict=True))
        linear_enough = squares(snapped) <= least + 5 * len(values) * variance
    return snapped if linear_enough else snap(expr, constants, graphs, scale)


def rounded(formula: Expr, graphs: Graphs, scale: Floats | None = None) -> Expr:
    """The formula with its numbers as simple as the error on `graphs` allows, in its shortest form."""
    for _ in range(2):  # shortening multiplies numbers together, and their product may round further
        free, constants = free_constants(formula)
        formula = simplify(bind(free, snap(free, constants, graphs, scale)))
        if all(node.value == float(f"{node.value:.6g}") for node in formula.walk()):
            break
    return formula


def _simple_values(value: float) -> Iterator[float]:
    yield from dict.fromkeys([0.0, float(round(value)), *(float(f"{value:.{digits}g}") for digits in DIGITS)])
