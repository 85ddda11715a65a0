"""One sample's interactions by order, and Eq. 2's strengths of many samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np
import pandas as pd

from graphlaw.graphs.batch import Floats, Ints


@dataclass(frozen=True)
class Measurement:
    """Each array has an entry for each order up to `n`. Nothing is normalised yet."""

    n: int
    absolute: Floats  # the mean over pairs of |I|
    signed: Floats  # the mean over pairs of I
    covariance: Floats  # of `absolute`, from sampling
    bias: Floats  # how far `absolute` may be off on average, in either direction

    @classmethod
    def exact(cls, n: int, absolute: Floats, signed: Floats) -> "Measurement":
        return cls(n, absolute, signed, np.zeros((len(absolute),) * 2), np.zeros(len(absolute)))

    @property
    def orders(self) -> Ints:
        return np.arange(self.n - len(self.absolute), self.n) + 1


def pooled(samples: Sequence[Measurement], n: int | None = None) -> pd.DataFrame:
    """The mean over samples, normalised. Each is first interpolated to the ratios m/n of `n`, by default the median."""
    n = n or median_low(sample.n for sample in samples)
    orders = np.arange(samples[0].orders[0], n + 1)
    moves = [
        (np.array([np.interp(orders / n, one.orders / one.n, unit) for unit in np.eye(len(one.orders))]).T, one)
        for one in samples
    ]
    absolute = np.sum([move @ one.absolute for move, one in moves], axis=0)
    covariance = np.sum([move @ one.covariance @ move.T for move, one in moves], axis=0)
    bias = np.sum([move @ one.bias for move, one in moves], axis=0)
    authors = np.sum([_shares(move @ np.abs(one.signed)) for move, one in moves], axis=0)

    strength = _shares(absolute)
    slopes = (np.eye(len(orders)) - strength[:, None]) / (absolute.sum() or 1.0)
    # Two standard errors reach the largest bias.
    variance = ((slopes @ covariance) * slopes).sum(axis=1).clip(0) + (slopes @ bias / 2) ** 2
    columns = {"strength": strength, "stderr": np.sqrt(variance), "strength_authors": _shares(authors)}
    return pd.DataFrame({"order": orders, **columns, "ratio": orders / n})


def _shares(values: Floats) -> Floats:
    return values / (values.sum() or 1.0)
