"""Joining checked tables into one batch."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Column, Floats, Graphs, Ints, Level
from graphlaw.graphs.connect import Rule, complete, nearby
from graphlaw.graphs.edges import Edges, lay_edges
from graphlaw.graphs.keys import Codes, combine, encode, find
from graphlaw.graphs.reading import DIRECTIONS, LEVELS, Reading, same_name
from graphlaw.graphs.repeats import scored_once
from graphlaw.graphs.tables import Table


@dataclass(frozen=True)
class Assembly:
    """A batch, and the way back from it to the rows of the tables."""

    graphs: Graphs
    tables: Mapping[str, Table]
    node_rows: Ints  # for each node, its row in `nodes`
    graph_rows: Ints  # for each snapshot, its row in `graphs`, or -1
    edges: Edges

    def keyed(self, level: Level) -> tuple[pd.DataFrame, Ints]:
        """The keys of the rows at `level`, in the input's order, and the place of each in the batch."""
        nodes = self.tables["nodes"].keys.apply(_as_written)
        if level == Level.NODE:
            return nodes, np.argsort(self.node_rows)
        snapshot_keys = nodes.drop(columns="node")
        if level == Level.GRAPH:
            starts = np.flatnonzero(np.diff(self.graphs.node_graph, prepend=-1))
            first_row = np.minimum.reduceat(self.node_rows, starts)
            places = np.lexsort([first_row, self.graph_rows, self.graph_rows < 0])
            return snapshot_keys.iloc[first_row[places]].reset_index(drop=True), places
        listed = np.flatnonzero(~self.edges.mirrored)
        places = listed[np.argsort(self.edges.row[listed], kind="stable")]
        source, target = (self.node_rows[end[places]] for end in (self.edges.sender, self.edges.receiver))
        keys = snapshot_keys.iloc[target].reset_index(drop=True)
        return keys.assign(source=nodes["node"].array[source], target=nodes["node"].array[target]), places


def assemble(
    tables: Mapping[str, Table], reading: Reading, with_target: bool = True, with_edges: bool = True
) -> Assembly:
    listed = with_edges and reading.edges in (None, *DIRECTIONS)
    if listed and "edges" not in tables:
        raise InputError("the table 'edges' is missing")
    tables = {name: table for name, table in tables.items() if listed or name != "edges"}
    codes = encode(tables)
    for name, table in tables.items():
        if extra := [key for key in ("graph", "time") if key in table.keys and key not in codes["nodes"]]:
            raise InputError(f"nodes: the column {extra[0]!r} is missing, but {name} has it")

    node_rows = np.argsort(_distinct_keys(tables["nodes"], codes["nodes"]), kind="stable")
    nodes = {key: code[node_rows] for key, code in codes["nodes"].items()}
    (moment,) = combine([nodes[key] for key in nodes if key != "node"], lengths=[len(node_rows)])
    _, first_node, node_graph = np.unique(moment, return_index=True, return_inverse=True)
    snapshots = {key: code[first_node] for key, code in nodes.items() if key != "node"}
    rows = {
        "nodes": node_rows,
        "static": _join(tables.get("static"), codes, nodes, len(node_rows)),
        "graphs": _join(tables.get("graphs"), codes, snapshots, len(first_node)),
    }

    def read(name: str, column: Column, is_target: bool = False) -> Floats:
        """A variable in the batch's order; one of edges stays in its table's order."""
        parts = []
        for part in column.components or (name,):
            table, label = _locate(tables, part, column.level)
            numbers = table.numbers(label, may_be_missing=is_target)
            if table.name != "edges":
                if not is_target and (absent := rows[table.name] < 0).any():
                    node = np.argmax(absent) if table.name == "static" else first_node[np.argmax(absent)]
                    raise InputError(f"{table.name}: no row for {tables['nodes'].describe_row(node_rows[node])}")
                numbers = np.where(rows[table.name] < 0, np.nan, numbers[rows[table.name]])
            parts.append(numbers)
        return np.stack(parts) if column.components else parts[0]

    values = {name: read(name, column) for name, column in reading.variables.items()}
    of_edges = {name: values[name] for name, column in reading.variables.items() if column.level == Level.EDGE}
    if listed:
        edges = lay_edges(tables["edges"], codes["edges"], of_edges, reading.edges, nodes, snapshots, node_graph)
    elif not with_edges:
        none = np.empty(0, dtype=np.int64)
        edges = Edges(none, none, none, none.astype(bool))
    else:
        rule = Rule.parse(str(reading.edges))
        sender, receiver = (
            nearby(rule, node_graph, values[reading.position]) if reading.position else complete(node_graph)
        )
        edges = Edges(sender, receiver, receiver * len(node_rows) + sender, np.zeros(len(sender), dtype=bool))
    order = np.argsort(edges.receiver * len(node_rows) + edges.sender, kind="stable")
    edges = Edges(edges.sender[order], edges.receiver[order], edges.row[order], edges.mirrored[order])
    values |= {name: value.take(edges.row, axis=-1) for name, value in of_edges.items()}

    level = reading.target_column.level
    target = read(reading.target, reading.target_column, is_target=True) if with_target else np.empty(0)
    if with_target and level == Level.EDGE:
        # A flux changes sign with the direction, so an added reverse edge says nothing about the target.
        target = np.where(edges.mirrored, np.nan, target[..., edges.row])
    system = snapshots.get("graph", np.zeros(len(first_node), dtype=np.int64))
    graphs = Graphs(system, node_graph, edges.sender, edges.receiver, reading.variables, values, level, target)
    if with_target:
        graphs = scored_once(graphs, nodes["node"])
    return Assembly(graphs, tables, node_rows, rows["graphs"], edges)


def _as_written(keys: pd.Series) -> pd.Series:
    """Keys of a CSV file are held as text. They go back as numbers where that loses nothing, so that joins work."""
    if not isinstance(keys.dtype, pd.CategoricalDtype):
        return keys.astype(str) if keys.dtype == object and len(set(map(type, keys.unique()))) > 1 else keys
    text = keys.cat.remove_unused_categories()
    numbers = pd.Index(pd.to_numeric(pd.Series(text.cat.categories.astype(str)), errors="coerce"))
    lossless = np.isfinite(numbers).all() if keys.name == "time" else (numbers.astype(str) == text.cat.categories).all()
    return pd.Series((numbers if lossless else text.cat.categories)[text.cat.codes.to_numpy()], index=keys.index)


def _distinct_keys(table: Table, codes: Codes) -> Ints:
    (combined,) = combine([codes[key] for key in table.keys.columns], lengths=[len(table.keys)])
    if (repeated := pd.Index(combined).duplicated()).any():
        if not codes:
            raise InputError(f"{table.name}: the column 'graph' or 'time' is missing, so its rows cannot be told apart")
        raise InputError(f"{table.name}: duplicate key {table.describe_row(int(np.argmax(repeated)))}")
    return combined


def _join(table: Table | None, codes: Mapping[str, Codes], owners: Codes, length: int) -> Ints:
    """For each of `length` nodes or snapshots, its row in `table`, or -1."""
    if table is None:
        return np.full(length, -1)
    own = codes[table.name]
    _distinct_keys(table, own)
    rows = find(*combine([owners[key] for key in own], list(own.values()), lengths=[length, len(table.keys)]))
    if (unused := np.bincount(rows + 1, minlength=len(table.keys) + 1)[1:] == 0).any():
        what = "node id" if table.name == "static" else "graph or time"
        raise InputError(f"{table.name}: unknown {what} at {table.describe_row(int(np.argmax(unused)))}")
    return rows


def _locate(tables: Mapping[str, Table], name: str, level: Level) -> tuple[Table, str]:
    home = {str(label): table for table in tables.values() if LEVELS[table.name] == level for label in table.cells}
    label = same_name(name, list(home))
    if label is None:
        raise InputError(f"{('graphs', 'nodes', 'edges')[level]}: the column {name!r} is missing")
    return home[label], label
