from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import torch
from clouds import cloud

from graphlaw.rewiring.curvature import curvatures, gains, ricci_flow
from graphlaw.rewiring.diffusion import diffused
from graphlaw.rewiring.wiring import Wiring


def matrix(graph):
    return torch.from_numpy(nx.to_numpy_array(graph, weight=None)).float()[None]


def by_definition(graph, i, j):
    """Definition 1 of Topping et al., with sets."""
    of_i, of_j = set(graph[i]), set(graph[j])
    small, large = sorted([len(of_i), len(of_j)])
    if small == 1:
        return 0.0
    only_i, only_j, triangles = of_i - of_j - {j}, of_j - of_i - {i}, len(of_i & of_j)
    cycles = [len(set(graph[k]) & other) for own, other in ((only_i, only_j), (only_j, only_i)) for k in own]
    squares = np.count_nonzero(cycles) / max([*cycles, 1]) / large
    return 2 / small + 2 / large - 2 + 2 * triangles / large + triangles / small + squares


@pytest.mark.parametrize(
    ("graph", "edge", "expected"),
    [
        (nx.cycle_graph(3), (0, 1), 3 / 2),
        (nx.cycle_graph(4), (0, 1), 1),
        (nx.cycle_graph(5), (0, 1), 0),
        (nx.complete_graph(6), (0, 1), 6 / 5),
        (nx.path_graph(3), (0, 1), 0),  # a leaf
        (nx.convert_node_labels_to_integers(nx.grid_2d_graph(4, 4)), (5, 6), 0),  # 1/2 + 1/2 - 2 + 4/4
        (nx.barbell_graph(4, 0), (3, 4), -1),  # the bridge: 1/2 + 1/2 - 2
        (nx.complete_bipartite_graph(3, 3), (0, 3), 0),  # 2/3 + 2/3 - 2 + 4/(2·3), as two squares pass each node
    ],
)
def test_curvatures_worked_out_by_hand(graph, edge, expected):
    assert curvatures(matrix(graph))[0][edge] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_curvatures_and_gains_match_the_definition(seed):
    graph = nx.gnp_random_graph(9, 0.25 + 0.05 * seed, seed=seed)
    found = curvatures(matrix(graph))[0]
    assert (~found.isnan()).sum() == len(graph.edges)
    for i, j in graph.edges:
        assert found[i, j] == pytest.approx(before := by_definition(graph, i, j), abs=1e-5)
        gain = gains(matrix(graph), torch.tensor([i]), torch.tensor([j]))[0]
        supports = {frozenset([a, b]) for a in (i, *graph[i]) for b in (j, *graph[j])}
        for pair in combinations(graph, 2):
            if graph.has_edge(*pair) or frozenset(pair) not in supports:
                assert gain[pair] == -torch.inf
            else:
                after = by_definition(nx.compose(graph, nx.Graph([pair])), i, j)
                assert gain[pair] == pytest.approx(after - before, abs=1e-5)


def test_sdrf_supports_a_bridge_and_thins_a_clique():
    before = matrix(nx.barbell_graph(5, 0)) > 0
    added = ricci_flow(before, iterations=1, tau=200, bound=10)[0]
    assert (added & ~before[0])[:5, 5:].sum() == 1
    assert added.sum() == before.sum() + 2
    swapped = ricci_flow(before, iterations=1, tau=200, bound=1)[0]
    assert swapped.sum() == before.sum()
    assert torch.equal(swapped, swapped.T)


def test_digl_weights_are_personalised_pagerank():
    graph = nx.gnp_random_graph(8, 0.4, seed=1)
    adjacency = matrix(graph) > 0
    graph.add_edges_from(zip(graph, graph, strict=True))
    degrees = nx.to_numpy_array(graph).sum(1)
    ranks = np.array([list(nx.pagerank(graph, 0.8, {node: 1}, tol=1e-13, max_iter=999).values()) for node in graph])
    symmetric = ranks * np.sqrt(degrees[:, None] / degrees) * (1 - np.eye(8))
    for top, epsilon, kept in [
        (32, None, symmetric),
        (3, None, symmetric * (symmetric >= np.sort(symmetric)[:, -3:-2] - 1e-12)),
        (None, 0.08, symmetric * (symmetric >= 0.08)),
    ]:
        expected = kept / kept.sum(1, keepdims=True) * (degrees[:, None] - 1)
        np.testing.assert_allclose(diffused(adjacency, 0.2, top, epsilon)[0], expected, atol=1e-5)


def test_each_node_hears_its_nearest_in_its_own_graph():
    batch = cloud([7, 3, 1, 12])
    wired = Wiring("knn", 4)(batch)
    for node, position in enumerate(batch.positions):
        others = [other for other in range(23) if other != node and batch.node_graph[other] == batch.node_graph[node]]
        others.sort(key=lambda other: float((batch.positions[other] - position).norm()))
        assert set(wired.sender[wired.receiver == node].tolist()) == set(others[:4])
    assert wired.graph.batch_num_edges().tolist() == [28, 6, 0, 48]


def test_fa_completes_the_last_layer_alone():
    wired = Wiring("knn", 2, "fa")(cloud([5, 4]))
    assert (len(wired.sender), len(wired.last.sender), wired.last.last) == (18, 20 + 12, None)
