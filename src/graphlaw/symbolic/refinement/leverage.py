"""Putting first the snapshots that say most about a formula."""

import numpy as np

from graphlaw.formula.constants import free_constants, slopes
from graphlaw.formula.error import noise_scale
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.tree import Expr
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.sampling import FEWEST_SNAPSHOTS, head

CANDIDATES = 100_000, 1_000_000  # target values, and nodes and edges


def telling_first(graphs: Graphs, pilot: Expr) -> Graphs:
    """Most of a trajectory rests at a fixed point, where all forms agree, and a fair sample holds little else.

    Snapshots are drawn with odds that grow with their leverage, which follows from the inputs and so biases no fit.
    """
    if (first := head(graphs, *CANDIDATES)).rows(Level.GRAPH) <= FEWEST_SNAPSHOTS:
        return graphs
    graphs = first
    evaluate = Evaluator(graphs)
    effects = slopes(*free_constants(pilot), evaluate, noise_scale(evaluate.guess(pilot), graphs.observed))
    effects /= np.linalg.norm(effects, axis=1, keepdims=True) + 1e-300
    basis, sizes, _ = np.linalg.svd(effects.T, full_matrices=False)
    snapshot = np.tile(graphs.owner(graphs.target_level, Level.GRAPH)[graphs.scored], graphs.target_dim)
    leverage = np.bincount(snapshot, np.square(basis[:, sizes > 1e-5]).sum(axis=1), graphs.rows(Level.GRAPH))
    odds = np.square(leverage / np.maximum(np.bincount(snapshot, minlength=len(leverage)), 1)) + 1e-300
    return graphs.take(np.argsort(np.random.default_rng(0).exponential(size=len(odds)) / odds, kind="stable"))
