"""The measures of error. Heavy tails blind RMSE, so decisions rest on the relative error."""

import math

import numpy as np

from graphlaw.graphs.batch import Floats

EXACT = 1e-5  # float32 and six-digit CSV allow this relative error


def typical_size(observed: Floats) -> float:
    """The median of |y|; where most values are 0, the mean."""
    return float(np.median(np.abs(observed)) or np.mean(np.abs(observed)) or 1.0)


def tolerance(observed: Floats) -> Floats:
    """What each miss is measured against."""
    return np.abs(observed) + typical_size(observed)


def relative_error(guess: Floats, observed: Floats, scale: Floats | None = None) -> float:
    """mean(|guess - y| / (|y| + median|y|)), or over another `scale`; infinite if a guess is undefined."""
    scale = tolerance(observed) if scale is None else scale
    with np.errstate(all="ignore"):
        return _infinite_if_undefined(np.mean(np.abs(guess - observed) / scale))


def exact_bound(observed: Floats) -> float:
    """The error below which a law is exact. On a large offset a constant alone gets below EXACT, so it asks more."""
    return min(EXACT, relative_error(np.median(observed, keepdims=True), observed) / 100 + 1e-10)


def scaled_rmse(guess: Floats, observed: Floats) -> float:
    """The paper's loss: RMSE (B.4) of a target scaled to a standard deviation of 1 (A.8)."""
    with np.errstate(all="ignore"):
        return _infinite_if_undefined(np.sqrt(np.mean((guess - observed) ** 2)) / (np.std(observed) or 1.0))


def r_squared(guess: Floats, observed: Floats) -> float:
    return 1 - scaled_rmse(guess, observed) * scaled_rmse(guess, observed)


def best_constant(observed: Floats) -> float:
    """The constant with the least relative error: a weighted median."""
    ordered = np.sort(observed)
    weight = np.cumsum(1 / tolerance(ordered))
    return float(ordered[np.searchsorted(weight, weight[-1] / 2)])


def _infinite_if_undefined(error: np.floating) -> float:
    return float(error) if np.isfinite(error) else math.inf
