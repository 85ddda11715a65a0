"""A target that never changes is one fact for each node, edge or system, however many snapshots repeat it."""

import logging

import numpy as np
import pandas as pd

from graphlaw.graphs.batch import Graphs, Ints, Level
from graphlaw.graphs.keys import combine

log = logging.getLogger("graphlaw")


def scored_once(graphs: Graphs, node_ids: Ints) -> Graphs:
    """The graphs with such repeats unscored. Held-out copies of training rows let any formula pass for exact."""
    level, rows = graphs.target_level, np.flatnonzero(graphs.scored)
    ends = {Level.GRAPH: [], Level.NODE: [rows], Level.EDGE: [graphs.sender, graphs.receiver]}[level]
    ids = [node_ids[end[rows] if level == Level.EDGE else end] for end in ends]
    system = graphs.system[graphs.owner(level, Level.GRAPH)[rows]]
    values = graphs.target[..., rows]
    if (values == values[..., :1]).all():  # a plain constant has nothing to learn by heart
        return graphs
    for identity in [ids] * bool(ids) + [[system, *ids]]:
        (codes,) = combine(identity, lengths=[len(rows)])
        dense, distinct = pd.factorize(codes)
        first = np.empty(len(distinct), dtype=np.int64)
        first[dense[::-1]] = np.arange(len(rows))[::-1]
        if len(first) <= len(rows) / 2 and np.array_equal(values, values[..., first[dense]]):
            log.warning("the target is the same in every snapshot, so its %d values are scored once each", len(first))
            return graphs.scoring_only(rows[first])
    return graphs
