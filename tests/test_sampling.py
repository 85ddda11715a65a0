import numpy as np
import pandas as pd
from support import batch, random_tables

import graphlaw
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse
from graphlaw.graphs.batch import Level
from graphlaw.graphs.sampling import around, batches, sample


def network(nodes, times, law, seed=0):
    """One sparse graph, seen several times. `law` gets x, the global g, and a function that sums over senders."""
    rng = np.random.default_rng(seed)
    source, target = rng.integers(nodes, size=4 * nodes), np.tile(np.arange(nodes), 4)
    x, g = rng.normal(size=(times, nodes)), rng.uniform(1, 2, times)
    y = [law(x[t], g[t], lambda values: np.bincount(target, values[source])) for t in range(times)]
    time, node = np.indices(x.shape).reshape(2, -1)
    return {
        "nodes": pd.DataFrame({"time": time, "node": node, "x": x.ravel(), "y": np.ravel(y)}),
        "edges": pd.DataFrame({"source": source, "target": target}),
        "graphs": pd.DataFrame({"time": range(times), "g": g}),
    }


def test_a_neighbourhood_keeps_formulas_of_two_hops():
    graphs = batch(random_tables(5, nodes=(8, 12)), "y", directed=True)
    expr, rows = parse("g * sum_j(w_ij * mean_k(x_k - x_j)) + m_i", graphs.schema), np.array([3, 17, 30])
    part = around(graphs, rows)
    assert part.rows(Level.EDGE) < graphs.rows(Level.EDGE)
    np.testing.assert_array_equal(part.observed, graphs.target[rows])
    np.testing.assert_allclose(Evaluator(part).guess(expr), Evaluator(graphs)(expr)[rows])


def test_samples_and_batches_of_a_large_graph_stay_small():
    graphs = batch(network(100_000, 1, lambda x, g, heard: heard(x)), "y", directed=True)
    assert sample(graphs, 1000, 12_000).rows(Level.EDGE) < 36_000
    assert batches(graphs, 64, 2560, 100_000)[0]().rows(Level.EDGE) < 10_000


def test_a_law_of_large_snapshots_may_use_their_own_variables_and_totals():
    tables = network(3000, 30, lambda x, g, heard: g * heard(x * x) + x.sum())
    assert graphlaw.discover(tables, "y", directed=True).formula == "y_i = g * sum_j(x_j^2) + sum_i(x_i)"
