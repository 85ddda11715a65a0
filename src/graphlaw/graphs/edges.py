"""From rows of the edges table to the directed edges of each snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Floats, Ints
from graphlaw.graphs.connect import MOST_EDGES
from graphlaw.graphs.keys import Codes, all_matches, combine, find
from graphlaw.graphs.tables import Table


@dataclass(frozen=True)
class Edges:
    sender: Ints
    receiver: Ints
    row: Ints  # the table row that each edge came from
    mirrored: np.ndarray  # whether the edge was added as the reverse of its row


def lay_edges(
    table: Table,
    codes: Codes,
    values: Mapping[str, Floats],
    direction: str | None,
    nodes: Codes,
    snapshots: Codes,
    node_graph: Ints,
) -> Edges:
    """Repeat each row for every snapshot that it holds for, where both of its ends are present."""
    scope = [key for key in ("graph", "time") if key in codes]
    length = len(table.keys)
    for end in ("source", "target"):
        wanted, known = combine(
            [codes[key] for key in (*scope, end)],
            [nodes[key] for key in (*scope, "node")],
            lengths=[length, len(node_graph)],
        )
        if (unknown := find(wanted, pd.unique(known)) < 0).any():
            row = int(np.argmax(unknown))
            raise InputError(f"edges: unknown node id {str(table.keys[end].iloc[row])!r} at {table.describe_row(row)}")

    forward, backward = combine(
        [codes[key] for key in (*scope, "source", "target")],
        [codes[key] for key in (*scope, "target", "source")],
        lengths=[length, length],
    )
    loop = codes["source"] == codes["target"]
    paired = find(backward, pd.unique(forward)) >= 0
    if direction is None and not (paired & ~loop).any() and not loop.all():
        raise InputError(
            "no edge has its reverse: say which is meant, with --undirected or --directed; for predict, list both"
        )
    one_way = np.empty(0, dtype=np.int64)
    if direction == "undirected":
        _check_pairs_agree(table, values, np.flatnonzero(paired & ~loop), forward, backward)
        one_way = np.flatnonzero(~paired)
    rows = np.concatenate([np.arange(length), one_way])
    source = np.concatenate([codes["source"], codes["target"][one_way]])
    target = np.concatenate([codes["target"], codes["source"][one_way]])

    of_snapshot, of_edge = combine(
        [snapshots[key] for key in scope],
        [codes[key][rows] for key in scope],
        lengths=[int(node_graph[-1]) + 1, len(rows)],
    )
    count = int(pd.Series(of_snapshot).value_counts().mul(pd.Series(of_edge).value_counts()).sum())
    if count > MOST_EDGES:
        raise InputError(f"edges: all snapshots together have {count:,} edges, past the limit of {MOST_EDGES:,}")
    snapshot, edge = all_matches(of_snapshot, of_edge)
    base = int(nodes["node"].max()) + 1
    sender, receiver = (
        find(snapshot * base + end[edge], node_graph * base + nodes["node"]) for end in (source, target)
    )
    present = (sender >= 0) & (receiver >= 0)
    return Edges(sender[present], receiver[present], rows[edge[present]], edge[present] >= length)


def _check_pairs_agree(table: Table, values: Mapping[str, Floats], rows: Ints, forward: Ints, backward: Ints) -> None:
    """Rows that list both directions of a pair must match one to one."""
    parts = [part[rows] for value in values.values() for part in np.atleast_2d(value)]
    there, back = (rows[np.lexsort([*parts, pair[rows]])] for pair in (forward, backward))
    if (uneven := forward[there] != backward[back]).any():
        first = int(np.argmax(uneven))
        row = there[first] if forward[there[first]] < backward[back[first]] else back[first]
        raise InputError(f"edges: {table.describe_row(row)} and its reverse are not listed equally often")
    for name, value in values.items():
        if (differs := np.atleast_2d(value[..., there] != value[..., back]).any(axis=0)).any():
            where = table.describe_row(there[np.argmax(differs)])
            raise InputError(f"edges: {name!r} differs between {where} and its reverse; use --directed")
