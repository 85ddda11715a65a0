"""Whether the data refutes a formula although its error is tiny."""

import math
from contextlib import suppress

import numpy as np

from graphlaw.formula.constants import free_constants, slopes
from graphlaw.formula.error import relative_error, tolerance
from graphlaw.formula.readings import hops_of
from graphlaw.formula.tree import Expr, FormulaError
from graphlaw.graphs.batch import Graphs
from graphlaw.graphs.sampling import sample
from graphlaw.symbolic.refinement.reshaping import Reshaper
from graphlaw.symbolic.refinement.selection import Pool

SAMPLE = 600, 8000  # target values, and nodes and edges
TRUE_TO_ROUNDING = 1e-13  # no mimic gets this close
UNCONVERGED = 5e-10  # what the last digits of the right form's constants may leave
MANY_CONSTANTS = 6
STAND_IN = 1e-4  # of a constant's effect, the least that the others must be unable to make up for
EXPLAINED = math.log(2)


def is_refuted(formula: Expr, train: Graphs) -> bool:
    """A mimic leaves misses above the data's rounding that one edit halves, or it is a series."""
    part = sample(train, *SAMPLE, hops_of(formula))
    pool = Pool(part, tolerance(part.observed))
    guess = pool.evaluate.guess(formula)
    if relative_error(guess, part.observed) < TRUE_TO_ROUNDING:
        return False
    with np.errstate(all="ignore"), suppress(FormulaError):
        misses = (guess - part.observed) / pool.tolerance
        error = pool.log_error(float(misses @ misses))
        if _is_a_series(formula, pool):
            return True
        if error > math.log(max(pool.floor, UNCONVERGED)) + EXPLAINED:
            return Reshaper(pool, np.random.default_rng(0)).least_error_near(formula) < error - EXPLAINED
    return False


def _is_a_series(formula: Expr, pool: Pool) -> bool:
    """Many constants, most of which the others can nearly stand in for. It may be as close as the data's digits."""
    free, constants = free_constants(formula)
    if len(constants) < MANY_CONSTANTS:
        return False
    effects = slopes(free, constants, pool.evaluate, pool.tolerance)
    sizes = np.linalg.svd(effects / (np.linalg.norm(effects, axis=1, keepdims=True) + 1e-300), compute_uv=False)
    # Below the precision of the slopes, constants are merely redundant, as a factor before a bracket is.
    return bool(np.count_nonzero((sizes < 10 * STAND_IN) & (sizes > 1e-6)) >= 2)
