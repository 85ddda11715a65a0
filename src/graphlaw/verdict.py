"""Judging a formula on the test data, which nothing else reads."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from graphlaw.formula.error import best_constant, exact_bound, r_squared, relative_error, tolerance
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.tree import AGGREGATORS, Expr
from graphlaw.graphs.batch import Floats
from graphlaw.graphs.split import Split
from graphlaw.symbolic.refinement.scrutiny import is_refuted

BLOCKS = 30  # neighbouring rows share a snapshot or a system, so they are drawn together
FAR_OFF = 1e-4
ROUNDING_TAIL = 1e7  # times the usual miss
SHOWN = 1500  # test values that are kept for the report
DRAWS = 2000
DOUBT = 0.005  # the lower end of a 99% interval


@dataclass(frozen=True)
class Judgement:
    verdict: str
    error: float
    constant_error: float  # of the best constant on the training data
    r2: float
    predictions: pd.DataFrame


def judge(formula: Expr, data: Split) -> Judgement:
    test, dim = data.test, data.test.target_dim
    observed, guess = test.observed, Evaluator(test).guess(formula)
    constant = np.repeat([best_constant(part) for part in data.train.observed.reshape(dim, -1)], len(observed) // dim)
    error = relative_error(guess, observed)
    # Test rows can be too easy, as when a signal has died out, so all the others must agree.
    if (
        error < exact_bound(observed)
        and (np.ptp(observed) > 0 or not _reads_data(formula))  # equal test values confirm only a constant
        and _is_close(guess, observed)
        and all(_is_close(Evaluator(part).guess(formula), part.observed) for part in (data.validation, data.train))
        and not is_refuted(formula, data.train)
    ):
        verdict = "exact"
    else:
        gain = (np.abs(constant - observed) - np.abs(guess - observed)) / tolerance(observed)
        verdict = "approximate" if np.isfinite(error) and _above_zero(gain.reshape(dim, -1).mean(axis=0)) else "none"
    shown = np.random.default_rng(0).choice(len(observed), min(SHOWN, len(observed)), replace=False)
    predictions = pd.DataFrame({"observed": observed[shown], "predicted": guess[shown]})
    return Judgement(verdict, error, relative_error(constant, observed), r_squared(guess, observed), predictions)


def _reads_data(formula: Expr) -> bool:
    return any(node.op in ("var", *AGGREGATORS) for node in formula.walk())


def _is_close(guess: Floats, observed: Floats) -> bool:
    """On average and in nearly every row: a threshold that is slightly off spoils only a few."""
    with np.errstate(all="ignore"):
        misses = np.abs(guess - observed) / tolerance(observed)
    # Rounded inputs can leave a few rows far off too, but then they leave the others slightly off.
    far = misses > max(FAR_OFF, ROUNDING_TAIL * np.median(misses))
    return bool(misses.mean() < 2 * exact_bound(observed) and not far.any())


def _above_zero(gain: np.ndarray) -> bool:
    blocks = np.array([block.mean() for block in np.array_split(gain, min(BLOCKS, len(gain)))])
    means = np.random.default_rng(0).choice(blocks, (DRAWS, len(blocks))).mean(axis=1)
    # Resampling a few values never strays far, so Student's t sets the interval's width.
    count = len(blocks)
    return bool(blocks.mean() > stdtrit(count - 1, 1 - DOUBT) * means.std() * (count / (count - 1)) ** 0.5)
