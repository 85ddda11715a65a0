"""Training, validation and test data."""

from dataclasses import dataclass

import numpy as np

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Graphs, Ints, Level

HELD_OUT = 0.15  # the share of validation data, and of test data
FEWEST_UNITS = 20  # with fewer systems or snapshots, holding out whole ones leaves too few to judge by
FEWEST_TARGETS = 20


@dataclass(frozen=True)
class Split:
    """Training and validation snapshots are in random order, so the head of either is a fair sample."""

    train: Graphs
    validation: Graphs
    test: Graphs


def split(graphs: Graphs, seed: int, held_out: float = HELD_OUT) -> Split:
    """Hold out whole systems; with few of those, the latest snapshots; with few of those, target rows."""
    rows = np.flatnonzero(graphs.scored)
    if len(rows) < FEWEST_TARGETS:
        raise InputError(f"only {len(rows)} rows have a target value; at least {FEWEST_TARGETS} are needed")
    rng = np.random.default_rng(seed)
    snapshot = graphs.owner(graphs.target_level, Level.GRAPH)[rows]
    snapshots = np.unique(snapshot)
    systems, system = np.unique(graphs.system[snapshots], return_inverse=True)
    if len(systems) >= FEWEST_UNITS:
        part = _parts(rng.permutation(len(systems)), held_out)[system]
    elif len(snapshots) >= FEWEST_UNITS:
        length = np.bincount(system)
        elapsed = (np.arange(len(system)) - (np.cumsum(length) - length)[system] + 0.5) / length[system]
        part = _parts(np.argsort(np.argsort(elapsed, kind="stable")), held_out)
    else:
        part = _parts(rng.permutation(len(rows)), held_out)
        return Split(*(_scoring(graphs, rows[part == k], np.unique(snapshot[part == k])) for k in range(3)))
    train, validation = (graphs.take(rng.permutation(snapshots[part == k])) for k in range(2))
    return Split(train, validation, graphs.take(snapshots[part == 2]))


def _scoring(graphs: Graphs, rows: Ints, snapshots: Ints) -> Graphs:
    """The parts of one large graph share its arrays."""
    masked = graphs.scoring_only(rows)
    return masked if len(snapshots) == graphs.rows(Level.GRAPH) else masked.take(snapshots)


def _parts(rank: Ints, share: float) -> Ints:
    held_out = round(share * len(rank))
    return np.digitize(rank, [len(rank) - 2 * held_out, len(rank) - held_out])
