"""Interaction strengths, exact where the subsets can be listed and sampled where they cannot."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.interactions.exact import measure_exactly
from graphlaw.interactions.game import Game, Value
from graphlaw.interactions.measurement import Measurement, pooled
from graphlaw.interactions.sampled import looks_additive, measure_by_sampling

EXACT_UP_TO = 18  # nodes
SAMPLED_SUBSETS = 75_000
MOST_SUBSETS = 2**22


def strength(value: Value | Sequence[Value], n: int, *, subsets: int | None = None, seed: int = 0) -> pd.DataFrame:
    """J(m) of Eq. 2, for one function of kept nodes or for several samples of `n` nodes each.

    `value` maps a boolean tensor [batch, n] to [batch] (orders 3 to n) or to [batch, n, d] (orders 2 to n). The result
    is exact up to 18 nodes or, if `subsets` says how many to evaluate for each sample, where 2^n is no more than that.
    """
    values = [value] if callable(value) else list(value)
    if not values:
        raise InputError("there is no value function to measure")
    return pooled(measure([(one, n) for one in values], subsets, seed))


def measure(
    samples: Iterable[tuple[Value, int]], subsets: int | None = None, seed: int = 0, guided: bool = True
) -> list[Measurement]:
    """Unless `guided`, the same seed gives the same subsets for every function."""
    if seed < 0 or not 1 <= (1 if subsets is None else subsets) <= MOST_SUBSETS:
        raise InputError(f"subsets must be from 1 to {MOST_SUBSETS:,}, and the seed at least 0")
    return [
        _measure(Game(value, n), subsets, np.random.default_rng([seed, place]), guided)
        for place, (value, n) in enumerate(samples)
    ]


def _measure(game: Game, subsets: int | None, rng: np.random.Generator, guided: bool) -> Measurement:
    if game.n < game.first_order:
        raise InputError("strengths at graph level start at order 3, so they need at least 3 nodes")
    exact = 2**game.n <= (subsets or 2**EXACT_UP_TO)
    found = measure_exactly(game) if exact else measure_by_sampling(game, subsets or SAMPLED_SUBSETS, rng, guided)
    # Normalising would blow up the rounding errors of an additive function.
    if found.absolute.max() <= game.rounding:
        if guided and not (exact or game.of_nodes or looks_additive(game, rng)):
            enough = f"subsets={min(6 * game.n**2, MOST_SUBSETS)}"
            raise InputError(f"the function is not additive, but none of the sampled pairs interact: try {enough}")
        return Measurement.exact(game.n, *np.zeros((2, len(found.absolute))))
    return found
