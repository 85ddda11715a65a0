"""Samples of a batch: whole snapshots where they are small, neighbourhoods where they are not."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from graphlaw.graphs.batch import Graphs, Ints, Level, runs

OVERSIZE = 3  # a sample of whole snapshots may be so many times larger than asked for
FEWEST_SNAPSHOTS = 8
FEWEST_TOTALS = 200
ENOUGH_CENTRES = 1000  # past these, a sample of neighbourhoods keeps to its rows
FEWEST_CENTRES = 64  # target rows in a batch of neighbourhoods


def head(graphs: Graphs, targets: int, rows: int) -> Graphs:
    """The first snapshots that give `targets` scored values, but hold no more than about `rows` nodes and edges."""
    scored = np.bincount(graphs.owner(graphs.target_level, Level.GRAPH), graphs.scored) * graphs.target_dim
    size = graphs.counts(Level.NODE, Level.GRAPH) + graphs.counts(Level.EDGE, Level.GRAPH)
    count = 1 + min(np.searchsorted(np.cumsum(scored), targets), np.searchsorted(np.cumsum(size), rows))
    return _first(graphs, int(count))


def sample(graphs: Graphs, targets: int, rows: int, hops: int = 2) -> Graphs:
    """Like `head`, but of several snapshots, so that their own variables vary, and of parts of large ones.

    Such parts reach `hops` far. Those of one hop are far smaller, and leave out totals over nodes as well.
    """

    def fits(part: Graphs) -> bool:
        return len(part.observed) <= OVERSIZE * targets and _size(part) <= OVERSIZE * rows

    def thinned(part: Graphs) -> Graphs:
        wanted = targets // part.target_dim
        centres = _shuffled_targets(part)[
            : min(wanted, max(min(wanted // 3, ENOUGH_CENTRES), rows // _reach(part, hops)))
        ]
        return around(part, centres, hops, hops > 1 and part.rows(Level.NODE) <= OVERSIZE * rows, outgoing=True)

    few = head(graphs, targets, rows)
    several = few if few.rows(Level.GRAPH) >= FEWEST_SNAPSHOTS else _first(graphs, FEWEST_SNAPSHOTS)
    if graphs.target_level == Level.GRAPH:  # a snapshot gives one target only, and cannot be thinned
        return max(several, head(graphs, FEWEST_TOTALS, OVERSIZE**2 * rows), key=_size)
    if fits(several):
        return several
    spread = thinned(several)
    # In a dense graph two hops reach everything, and only fewer snapshots make the sample smaller.
    return spread if _size(spread) <= OVERSIZE * max(rows, _size(few)) else few if fits(few) else thinned(few)


def batches(graphs: Graphs, snapshots: int, rows: int, most_rows: int) -> list[Callable[[], Graphs]]:
    """Makers of training batches of up to `snapshots`, or about `rows` nodes and edges; `most_rows` in all."""
    count = graphs.rows(Level.GRAPH)
    usual = _size(graphs) / count
    if usual <= OVERSIZE * max(rows, FEWEST_CENTRES * _reach(graphs)) or graphs.target_level == Level.GRAPH:
        size = max(1, min(snapshots, int(rows / usual)))
        return [partial(graphs.take, chunk) for chunk in np.array_split(np.arange(count), max(1, count // size))]
    centres = max(FEWEST_CENTRES, rows // _reach(graphs))
    chosen = _shuffled_targets(graphs)[: max(centres, OVERSIZE * most_rows // _reach(graphs))]
    return [partial(around, graphs, chunk) for chunk in np.array_split(chosen, max(1, len(chosen) // centres))]


def around(graphs: Graphs, rows: Ints, hops: int = 2, all_nodes: bool = False, outgoing: bool = False) -> Graphs:
    """Some target rows, with all that lies within one or two hops upstream of them.

    Totals over nodes need `all_nodes`, and the out-degrees of these rows and their senders need `outgoing`.
    """

    def incoming(nodes: Ints) -> Ints:
        first = np.searchsorted(graphs.receiver, nodes)
        return runs(first, np.searchsorted(graphs.receiver, nodes, side="right") - first)

    centres = rows if graphs.target_level == Level.NODE else graphs.receiver[rows]
    near = np.union1d(centres, graphs.sender[incoming(centres)]) if hops > 1 else np.unique(centres)
    edges = incoming(near)
    if outgoing:
        edges = np.union1d(edges, np.flatnonzero(np.isin(graphs.sender, near, kind="table")))
    ends = np.concatenate([near, graphs.sender[edges], graphs.receiver[edges]])
    nodes = np.arange(graphs.rows(Level.NODE)) if all_nodes else np.unique(ends)
    snapshots, node_graph = np.unique(graphs.node_graph[nodes], return_inverse=True)
    kept = {Level.GRAPH: snapshots, Level.NODE: nodes, Level.EDGE: edges}
    sender, receiver = (np.searchsorted(nodes, end[edges]) for end in (graphs.sender, graphs.receiver))
    part = graphs.select(kept, node_graph, sender, receiver)
    return part.scoring_only(np.searchsorted(kept[graphs.target_level], rows))


def _first(graphs: Graphs, count: int) -> Graphs:
    return graphs if count >= graphs.rows(Level.GRAPH) else graphs.take(np.arange(count))


def _size(graphs: Graphs) -> int:
    return graphs.rows(Level.NODE) + graphs.rows(Level.EDGE)


def _reach(graphs: Graphs, hops: int = 2) -> int:
    """About how many nodes and edges lie within so many hops of a node."""
    return math.ceil(2 * (1 + graphs.rows(Level.EDGE) / graphs.rows(Level.NODE)) ** hops)


def _shuffled_targets(graphs: Graphs) -> Ints:
    return np.random.default_rng(0).permutation(np.flatnonzero(graphs.scored))
