"""The measures of error. Heavy tails blind RMSE, so decisions rest on the relative error."""

import math

import numpy as np

from graphlaw.graphs.batch import Floats

EXACT = 1e-5  # float32 and six-digit CSV allow this relative error
FLOOR = 1e-11  # and float64, after a fit, this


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


def noise_scale(guess: Floats, observed: Floats) -> Floats:
    """What each miss is likely to be, up to a factor: from even noise to noise that grows with the guess.

    A scale taken from noisy targets would favour formulas that guess too low.
    """
    if not np.isfinite(guess).all():
        return tolerance(observed)
    typical = typical_size(observed)
    size = np.minimum(np.abs(guess), 10 * tolerance(observed))

    rows = slice(None, None, 1 + len(size) // 50_000)

    def unlikelihood(evenness: float) -> float:
        scale = size[rows] + evenness * typical
        return float(np.log(np.mean(((guess - observed)[rows] / scale) ** 2) + 1e-300) / 2 + np.log(scale).mean())

    evenness = 1.0 if relative_error(guess, observed) < EXACT else min((1.0, 0.2, 5.0, 30.0, 1e4), key=unlikelihood)
    return 2 * (size + evenness * typical) / (1 + evenness) if evenness != 1 else size + typical


def exact_bound(observed: Floats) -> float:
    """The error below which a law is exact. On a large offset a constant alone gets below EXACT, so it asks more."""
    return min(EXACT, relative_error(np.median(observed, keepdims=True), observed) / 100 + 1e-10)


def rounding_floor(observed: Floats) -> float:
    """The error that the digits which the values were saved with can account for."""
    values = observed[observed != 0][:1000]
    if (values == values.round()).all():  # counts are exact
        return FLOOR
    with np.errstate(over="ignore"):
        if (values == values.astype(np.float32)).all():
            return EXACT / 10
    mantissas = values / 10.0 ** np.floor(np.log10(np.abs(values)))
    digits = next(
        (digits for digits in range(6, 12) if np.allclose(mantissas.round(digits - 1), mantissas, 0, 1e-14)), 13
    )
    return max(FLOOR, 0.5 * 10.0 ** (1 - digits))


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
