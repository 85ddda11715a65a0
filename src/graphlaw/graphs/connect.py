"""Edges made from positions: `full`, `knn:K` and `radius:R`."""

import math
from dataclasses import dataclass

import numpy as np

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Floats, Ints, runs

MOST_EDGES = 50_000_000


@dataclass(frozen=True)
class Rule:
    kind: str
    reach: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Rule":
        kind, _, number = text.strip().lower().partition(":")
        try:
            reach = {"knn": int, "radius": float}[kind](number)
        except (KeyError, ValueError):
            reach = 0
        if (kind, number) != ("full", "") and not 0 < reach < math.inf:
            raise InputError(f"cannot connect by {text!r}: use full, knn:K or radius:R, with K and R above 0")
        return cls(kind, reach)


def complete(node_graph: Ints) -> tuple[Ints, Ints]:
    """Senders and receivers that join all distinct nodes of each snapshot."""
    sizes = np.bincount(node_graph)
    _check_count(int((sizes * (sizes - 1)).sum()))
    sender = runs((np.cumsum(sizes) - sizes)[node_graph], sizes[node_graph])
    return _without_loops(sender, np.repeat(np.arange(len(node_graph)), sizes[node_graph]))


def nearby(rule: Rule, node_graph: Ints, position: Floats) -> tuple[Ints, Ints]:
    """Senders and receivers such that each node hears its neighbours in space."""
    from scipy.spatial import KDTree

    # One tree serves all snapshots: an extra axis sets them further apart than any two of their nodes.
    points = np.atleast_2d(position).T
    diameter = float(np.linalg.norm(np.ptp(points, axis=0))) or 1.0
    tree = KDTree(np.column_stack([points, node_graph * 4 * diameter]))
    if rule.kind == "radius":
        radius = min(rule.reach, 2 * diameter)
        _check_count(int(tree.count_neighbors(tree, radius)) - tree.n)
        first, second = tree.query_pairs(radius, output_type="ndarray").T
        return np.concatenate([first, second]), np.concatenate([second, first])
    k = min(int(rule.reach), int(np.bincount(node_graph).max()) - 1)
    _check_count(k * tree.n)
    found = np.reshape(tree.query(tree.data, k + 1, distance_upper_bound=2 * diameter)[1], (tree.n, k + 1))
    other = (found != np.arange(tree.n)[:, None]) & (found < tree.n)
    # Among coincident points a node may not find itself, and would get one neighbour too many.
    receiver, rank = np.nonzero(other & (np.cumsum(other, axis=1) <= k))
    return found[receiver, rank], receiver


def _without_loops(sender: Ints, receiver: Ints) -> tuple[Ints, Ints]:
    return sender[sender != receiver], receiver[sender != receiver]


def _check_count(edges: int) -> None:
    if edges > MOST_EDGES:
        raise InputError(f"--connect would make {edges:,} edges, past the limit of {MOST_EDGES:,}: connect fewer nodes")
