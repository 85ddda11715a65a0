"""A trained network's strengths on C.2's samples, for the ISGR paper's Figures 5, 7 and 10, and its C.3."""

import numpy as np
import pandas as pd

from graphlaw.graphs.batch import Graphs, Ints, Level
from graphlaw.interactions.measurement import pooled
from graphlaw.interactions.strengths import measure
from graphlaw.interactions.theory import normality
from graphlaw.repeatable import repeatable
from graphlaw.rewiring.network import Network

FEWEST_NODES, MOST_NODES = 10, 18  # C.2
MOLECULE_GRID = 14  # molecules of all sizes are pooled at the ratios m/14
SHOWN_EPOCHS = 5


def best_predicted(network: Network, validation: Graphs, count: int) -> Ints:
    misses = np.abs(network.guess(validation) - validation.target).mean(axis=0)
    owner, sizes = validation.owner(validation.target_level, Level.GRAPH), validation.counts(Level.NODE, Level.GRAPH)
    ranked = np.argsort(np.bincount(owner, misses) / np.bincount(owner), kind="stable")
    # ISO17's molecules all have 19 atoms.
    outside = np.maximum(np.maximum(FEWEST_NODES - sizes, sizes - MOST_NODES), 0)[ranked]
    return ranked[outside == outside.min()][:count]


def strengths_by_epoch(network: Network, validation: Graphs, count: int, subsets: int | None) -> pd.DataFrame:
    """Of the untrained network and the best; under ISGR, of a few of those that it measured."""
    kept = np.array(sorted(network.moments))
    epochs = kept[np.unique(np.linspace(0, len(kept) - 1, SHOWN_EPOCHS).round().astype(int))].tolist()
    probes = [validation.take(place) for place in best_predicted(network, validation, count)[:, None]]
    tables = []
    for epoch in epochs:
        then = network.at(epoch)
        with repeatable(0):
            found = measure([(then.value(probe), probe.rows(Level.NODE)) for probe in probes], subsets)
        table = pooled(found, MOLECULE_GRID if np.ptp(validation.counts(Level.NODE, Level.GRAPH)) else None)
        tables.append(table.assign(epoch=epoch, k=then.wiring.k, samples=len(probes)))
    return pd.concat(tables, ignore_index=True)


def normality_by_epoch(network: Network, validation: Graphs) -> pd.DataFrame:
    """C.3's test on the best-predicted graph, before training and at the best epoch."""
    probe, tables = validation.take(best_predicted(network, validation, 1)), []
    for epoch in (0, network.epoch):
        then = network.at(epoch)
        with repeatable(0):
            table = normality(then.value(probe), probe.rows(Level.NODE), then.module.parameters())
        tables.append(table.assign(epoch=epoch))
    return pd.concat(tables, ignore_index=True)
