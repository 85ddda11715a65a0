"""A data set made ready for training: read, split and encoded."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

import numpy as np

from graphlaw.datasets.molecules import is_molecule_file, read_molecules
from graphlaw.errors import InputError
from graphlaw.graphs.assemble import Assembly, assemble
from graphlaw.graphs.batch import Graphs, Ints, Level
from graphlaw.graphs.connect import Rule
from graphlaw.graphs.reading import DIRECTIONS, HOW_TO_GIVE_POSITIONS, Reading, position_in, understand
from graphlaw.graphs.split import Split, split
from graphlaw.graphs.tables import Data, Table, read_tables
from graphlaw.interactions.game import MOST_NODES
from graphlaw.rewiring.variants import FIRST_K, Variant
from graphlaw.rewiring.wiring import Wiring

HELD_OUT = 0.1  # C.2
MOST_CELLS = 2**20  # graphs · nodes² in a batch


@dataclass(frozen=True, eq=False)
class Task:
    reading: Reading
    graphs: Graphs
    connect: str | None  # as the user gave it

    @classmethod
    def open(
        cls,
        data: Data,
        target: str,
        directed: bool | None = None,
        connect: str | None = None,
        vectors: Mapping[str, Sequence[str]] | None = None,
    ) -> "Task":
        """Without an edges table, the edges go to nearest neighbours."""
        tables = read_tables(read_molecules(data, target) if is_molecule_file(data) else data)
        rule = connect or (f"knn:{FIRST_K}" if "edges" not in tables and directed is None else None)
        reading = understand(tables, target, directed, rule, vectors)
        if reading.target_column.level == Level.EDGE:
            raise InputError(f"{reading.target!r} belongs to edges, and networks predict values of nodes or graphs")
        return cls(reading, assembled(tables, reading, with_target=True).graphs, connect)

    @property
    def position(self) -> str | None:
        return position_in(self.reading.variables)

    @property
    def sizes(self) -> Ints:
        return self.graphs.counts(Level.NODE, Level.GRAPH)

    @property
    def against_isgr(self) -> str | None:
        if self.position is None:
            return f"ISGR needs positions: {HOW_TO_GIVE_POSITIONS}"
        return "ISGR needs graphs of at least 3 nodes" if median_low(self.sizes) < 3 else None

    def split(self, seed: int) -> Split:
        return split(self.graphs, seed, HELD_OUT)

    def wiring(self, attends: bool, variant: Variant) -> Wiring:
        """Unless told otherwise, Molformer (which `attends`) starts complete, and DIGL and SDRF start from k = 8."""
        rule = Rule.parse(variant.connect) if variant.connect else _made_later(self.reading)
        edges, k = (rule.kind, int(rule.reach) or FIRST_K) if rule else ("given", FIRST_K)
        if attends and rule and not (self.connect or variant.connect or variant.rewire in ("digl", "sdrf")):
            edges = "full"
        if variant.rewire == "isgr":
            if self.against_isgr:
                raise InputError(self.against_isgr)
            edges, k = "knn", max(1, int(self.sizes.max()) - 1) if edges == "full" else k
        if variant.rewire == "fa" and edges == "full":
            raise InputError("+FA changes nothing where all nodes are joined already: add --connect knn:K")
        return Wiring(edges, k, variant.rewire, **variant.settings)

    @cached_property
    def digest(self) -> str:
        graphs, digest = self.graphs, hashlib.sha256(repr(self.reading).encode())
        layout = graphs.system, graphs.node_graph, graphs.sender, graphs.receiver
        for part in (*layout, graphs.target, *graphs.values.values()):
            digest.update(part.tobytes())
        return digest.hexdigest()


def assembled(tables: Mapping[str, Table], reading: Reading, with_target: bool) -> Assembly:
    assembly = assemble(tables, reading, with_target, with_edges=_made_later(reading) is None)
    if (largest := assembly.graphs.counts(Level.NODE, Level.GRAPH).max()) > MOST_NODES:
        raise InputError(f"a graph has {largest:,} nodes, past the limit of {MOST_NODES:,} for networks")
    return assembly


def chunks(graphs: Graphs, size: int) -> list[Graphs]:
    """Batches of up to `size` graphs, in order; fewer where graphs are large."""
    sizes, found, start = graphs.counts(Level.NODE, Level.GRAPH), [], 0
    while start < len(sizes):
        widths = np.maximum.accumulate(sizes[start : start + size])
        count = max(1, int((np.arange(1, len(widths) + 1) * widths**2 <= MOST_CELLS).sum()))
        found.append(graphs.take(np.arange(start, start + count)))
        start += count
    return found


def _made_later(reading: Reading) -> Rule | None:
    """The rule of edges that are made batch by batch. Those within a radius count as the data's own."""
    rule = None if reading.edges in (None, *DIRECTIONS) else Rule.parse(str(reading.edges))
    return rule if rule and rule.kind != "radius" else None
