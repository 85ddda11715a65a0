"""What measurement does to simulated data: noise on the target, and edges recorded between the wrong nodes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from graphlaw.datasets.drawing import Sample


def with_noise(
    tables: dict[str, pd.DataFrame], target: str, decibels: float, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """Normal noise of standard deviation 10^(-dB/20) times the target's median absolute value."""
    noisy = dict(tables)
    for name, table in tables.items():
        if columns := [column for column in table if column in (target, *(f"{target}_{axis}" for axis in "xyz"))]:
            values = table[columns].to_numpy()
            values = values + 10 ** (-decibels / 20) * np.median(np.abs(values)) * rng.standard_normal(values.shape)
            noisy[name] = table.assign(**dict(zip(columns, values.T, strict=True)))
    return noisy


def with_wrong_edges(sample: Sample, share: float, rng: np.random.Generator) -> Sample:
    """A share of the edges moves to pairs that had none. A complete graph has no such pairs, so it only loses them."""
    joined = sample.adjacency > 0
    undirected = np.array_equal(joined, joined.T)
    possible = np.triu(np.ones_like(joined), k=1) if undirected else ~np.eye(len(joined), dtype=bool)
    present, absent = (rng.permutation(np.argwhere(possible & (joined == state))) for state in (True, False))
    count = round(share * len(present))
    for pairs, state in ((present[:count], False), (absent[:count], True)):
        joined[pairs[:, 0], pairs[:, 1]] = state
        if undirected:
            joined[pairs[:, 1], pairs[:, 0]] = state
    return replace(sample, adjacency=joined.astype(np.float64))
