"""A formula, or any other function of a batch, as a function of one snapshot's kept nodes."""

import logging
from collections.abc import Callable

import numpy as np
import torch

from graphlaw.graphs.batch import Floats, Graphs, Level
from graphlaw.graphs.connect import Rule, nearby
from graphlaw.graphs.reading import Reading
from graphlaw.interactions.game import Value

log = logging.getLogger("graphlaw")


def snapshot_value(evaluate: Callable[[Graphs], Floats], reading: Reading, snapshot: Graphs) -> Value:
    """A dropped node takes its edges along, and nearest neighbours are found anew. Undefined values count as zero."""
    rule = Rule.parse(str(reading.edges)) if reading.position else None
    warned = False

    def value(masks: torch.Tensor) -> torch.Tensor:
        nonlocal warned
        kept = masks.numpy()
        node_graph, nodes = np.nonzero(kept)
        if rule and rule.kind == "knn":
            sender, receiver = nearby(rule, node_graph, snapshot.values[str(reading.position)][..., nodes])
            edges = np.zeros(0, dtype=np.int64)
        else:
            graph, edges = np.nonzero(kept[:, snapshot.sender] & kept[:, snapshot.receiver])
            place = kept.cumsum().reshape(kept.shape) - 1
            sender, receiver = (place[graph, end[edges]] for end in (snapshot.sender, snapshot.receiver))
        rows = {Level.GRAPH: np.zeros(len(kept), dtype=np.int64), Level.NODE: nodes, Level.EDGE: edges}
        part = snapshot.select(rows, node_graph, sender, receiver)
        values = np.atleast_2d(evaluate(part)).T
        if not (warned or np.isfinite(values).all()):
            warned = True
            log.warning("the law has no finite value on some subsets of nodes, and counts as zero there")
        values = np.nan_to_num(values, posinf=0.0, neginf=0.0)
        if snapshot.target_level == Level.GRAPH:
            return torch.from_numpy(values)
        result = np.zeros((*kept.shape, values.shape[1]))
        result[kept] = values
        return torch.from_numpy(result)

    return value
