"""Fitting the constants inside terms, while their coefficients follow by least squares (variable projection)."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from scipy.optimize import leastsq

from graphlaw.formula.algebra import split_coefficient
from graphlaw.formula.constants import bind, free_constants
from graphlaw.formula.tree import Expr, FormulaError
from graphlaw.graphs.batch import Floats
from graphlaw.symbolic.refinement.selection import Model, Pool
from graphlaw.symbolic.refinement.terms import has_constants, normalised


def tuned(pool: Pool, model: Model, steps: int = 12) -> Model:
    """The model with its inner constants fitted too."""
    loose = [term for term in model.terms if has_constants(term)]
    if not loose:
        return model
    fixed = pool.fit(term for term in model.terms if term not in loose)
    better = pool.fit([*fixed.terms, *tuned_beside(pool, fixed, loose, steps)])
    return better if better.squares < model.squares else model


def tuned_beside(pool: Pool, fixed: Model, terms: Sequence[Expr], steps: int) -> list[Expr]:
    """`terms` with the inner constants that best explain what the model `fixed` leaves."""
    freed = [_free_inside(term) for term in terms]
    ends = np.cumsum([len(start) for _, start in freed])
    if not 0 < ends[-1] < len(pool.target):
        return list(terms)

    def named(flat: Floats) -> list[dict[str, float]]:
        return [
            dict(zip(start, own, strict=True)) for (_, start), own in zip(freed, np.split(flat, ends), strict=False)
        ]

    @cache  # a finite difference moves one term only
    def column(place: int, constants: tuple[tuple[str, float], ...]) -> Floats:
        values = pool.evaluate.changing(dict(constants)).guess(freed[place][0]) / pool.tolerance
        values = values - (fixed.basis @ values) @ fixed.basis
        return values / np.linalg.norm(values)

    def misses(flat: Floats) -> Floats:
        columns = np.array([column(place, tuple(own.items())) for place, own in enumerate(named(flat))])
        if not np.isfinite(columns).all():
            return 2 * fixed.residual  # worse than any fit, so that the search backs away
        return fixed.residual - np.linalg.lstsq(columns.T, fixed.residual)[0] @ columns

    flat = np.array([value for _, start in freed for value in start.values()])
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):  # running out of steps is no fault
        flat = leastsq(misses, flat, ftol=1e-5, xtol=1e-13, maxfev=steps * (len(flat) + 1), factor=1.0)[0]
    with suppress(FormulaError):
        return [normalised(bind(free, own)) for (free, _), own in zip(freed, named(flat), strict=True)]
    return list(terms)


def _free_inside(term: Expr) -> tuple[Expr, dict[str, float]]:
    free, start = free_constants(term)
    coefficient, *inner = start
    return split_coefficient(bind(free, {coefficient: 1.0}))[1], {name: float(start[name]) for name in inner}
