"""The interaction strengths of a law or a trained network, on samples of a data set."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.graphs.assemble import assemble
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.reading import DIRECTIONS
from graphlaw.graphs.tables import Data, check_output, read_tables, write_table
from graphlaw.interactions.bodies import many_body_share
from graphlaw.interactions.game import MOST_NODES, Value
from graphlaw.interactions.laws import snapshot_value
from graphlaw.interactions.measurement import pooled
from graphlaw.interactions.strengths import measure
from graphlaw.law import Law
from graphlaw.monitor import Monitor
from graphlaw.rewiring.network import Network
from graphlaw.settings import METHODS, Settings

FEWEST_NODES = 3


def strength_of(
    subject: Law | Network,
    data: Data,
    *,
    out: str | PathLike[str] | None = None,
    samples: int = 10,
    subsets: int | None = None,
    behind: bool = False,
    seed: int = 0,
    progress: bool = True,
) -> pd.DataFrame:
    """Strengths by order, over `samples` graphs drawn from `data`, and the share of them that is not pairwise.

    `behind` trains the network of a law's search again, and measures that instead.
    """
    if not isinstance(subject, Law | Network):
        raise InputError("the subject is a Law or a Network: open one with load or load_network")
    target = subject.reading.target_column
    if target.level == Level.EDGE or (target.level == Level.GRAPH and target.dim > 1):
        raise InputError(
            f"strengths are of a graph's number or of values of nodes, and {subject.reading.target!r} is neither"
        )
    if samples < 1 or seed < 0:
        raise InputError("samples must be at least 1, and the seed at least 0")
    if behind and not isinstance(subject, Law):
        raise InputError("only a law has a network behind it")
    if out is not None:
        check_output(Path(out), data)
    with Monitor(progress) as monitor:
        graphs, value = _values(subject, data, behind, monitor)
        sizes = graphs.counts(Level.NODE, Level.GRAPH)
        if not len(usable := np.flatnonzero((sizes >= FEWEST_NODES) & (sizes <= MOST_NODES))):
            raise InputError(f"strengths need a graph of {FEWEST_NODES} to {MOST_NODES:,} nodes, and the data has none")
        drawn = np.random.default_rng(seed).permutation(usable)[:samples]
        games = [(value(graphs.take(place)), int(sizes[place[0]])) for place in drawn[:, None]]
        table = pooled(measure(monitor.track(games, "measuring", len(games)), subsets, seed))
        table["many_body_share"] = many_body_share(games, seed)
    if out is not None:
        write_table(table, Path(out))
    return table


def summary(table: pd.DataFrame) -> str:
    largest, share = table["strength"].max(), table["many_body_share"].iloc[0]
    if not largest:
        return "additive: no node's effect depends on another, so all strengths are zero"
    lines = ["order  strength    stderr"]
    for order, strength, error in table[["order", "strength", "stderr"]].itertuples(index=False):
        lines.append(f"{order:5}  {strength:8.4f}  {error:8.4f}  {'#' * round(40 * strength / largest)}".rstrip())
    if np.isnan(share):
        return "\n".join([*lines, "three nodes are too few to tell pairwise from many-body"])
    if not share:
        return "\n".join([*lines, "pairwise: what two nodes do together is the same in every context"])
    return "\n".join([*lines, f"many-body: {100 * share:.2g}% of what two nodes do together changes with the context"])


def _values(
    subject: Law | Network, data: Data, behind: bool, monitor: Monitor
) -> tuple[Graphs, Callable[[Graphs], Value]]:
    """The data's graphs, and what makes a value function of one."""
    if isinstance(subject, Network):
        return subject.assemble(data).graphs, subject.value
    law, reading = subject, subject.reading
    if not behind:
        return law.assemble(data).graphs, partial(snapshot_value, law.guess, reading)

    from graphlaw.stages import Study

    columns = {**reading.variables, reading.target: reading.target_column}
    how = {"directed": reading.edges == "directed"} if reading.edges in DIRECTIONS else {"connect": reading.edges}
    method = law.origin["method"] if law.origin.get("method") in METHODS else "auto"
    vectors = {name: column.components for name, column in columns.items() if column.components}
    study = Study.open(
        data, reading.target, Settings(method, seed=law.origin.get("seed", 0)), monitor, vectors=vectors, **how
    )
    graphs = assemble(read_tables(data), study.reading, with_target=False).graphs
    return graphs, partial(snapshot_value, study.network(law.trace), study.reading)
