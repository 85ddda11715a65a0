"""Judging a formula on the test data, which nothing else reads."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from graphlaw.formula.error import best_constant, exact_bound, r_squared, relative_error, tolerance
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.tree import Expr
from graphlaw.graphs.batch import Graphs
from graphlaw.graphs.sampling import head
from graphlaw.graphs.split import Split

BLOCKS = 30  # neighbouring rows share a snapshot or a system, so they are drawn together
CHECKED = 10_000, 200_000  # target values, and nodes and edges, of the training data
DRAWS = 2000
DOUBT = 0.005  # the lower end of a 99% interval


@dataclass(frozen=True)
class Judgement:
    verdict: str
    error: float
    constant_error: float  # of the best constant on the training data
    r2: float


def judge(formula: Expr, data: Split) -> Judgement:
    test, dim = data.test, data.test.target_dim
    observed, guess = test.observed, Evaluator(test).guess(formula)
    constant = np.repeat([best_constant(part) for part in data.train.observed.reshape(dim, -1)], len(observed) // dim)
    error = relative_error(guess, observed)
    # Test rows can be too easy, as when a signal has died out, so the training rows must agree.
    if error < exact_bound(observed) and _holds(formula, head(data.train, *CHECKED)):
        verdict = "exact"
    else:
        gain = (np.abs(constant - observed) - np.abs(guess - observed)) / tolerance(observed)
        verdict = "approximate" if np.isfinite(error) and _above_zero(gain.reshape(dim, -1).mean(axis=0)) else "none"
    return Judgement(verdict, error, relative_error(constant, observed), r_squared(guess, observed))


def _holds(formula: Expr, graphs: Graphs) -> bool:
    return relative_error(Evaluator(graphs).guess(formula), graphs.observed) < 2 * exact_bound(graphs.observed)


def _above_zero(gain: np.ndarray) -> bool:
    blocks = np.array([block.mean() for block in np.array_split(gain, min(BLOCKS, len(gain)))])
    means = np.random.default_rng(0).choice(blocks, (DRAWS, len(blocks))).mean(axis=1)
    # Resampling a few values never strays far, so Student's t sets the interval's width.
    count = len(blocks)
    return bool(blocks.mean() > stdtrit(count - 1, 1 - DOUBT) * means.std() * (count / (count - 1)) ** 0.5)
