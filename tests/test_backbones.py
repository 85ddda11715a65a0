from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from clouds import cloud, network
from scipy.stats import ortho_group

import graphlaw
from graphlaw import InputError
from graphlaw.repeatable import repeatable
from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.dgl_backend import dgl
from graphlaw.rewiring.wiring import Wiring

close = partial(torch.testing.assert_close, atol=2e-5, rtol=1e-4)
models = pytest.mark.parametrize("model", ["egnn", "molformer"])
outputs = pytest.mark.parametrize(("of_nodes", "vector"), [(False, False), (True, False), (True, True), (False, True)])


def with_nodes(batch, nodes, sizes):
    parts = {name: getattr(batch, name)[nodes] for name in ("features", "positions", "vectors")}
    return replace(batch, sizes=torch.tensor(sizes), **parts)


@models
@outputs
def test_turning_mirroring_and_moving_the_input_turns_the_output(model, of_nodes, vector):
    net, batch, wiring = network(model, of_nodes, vector), cloud([9, 5]), Wiring("knn", 3)
    before = net(wiring(batch))
    assert before.abs().max() > 1e-3
    for sign in (1, -1):
        turn = sign * torch.from_numpy(ortho_group.rvs(3, random_state=0)).float()
        after = net(wiring(replace(batch, positions=batch.positions @ turn + 2, vectors=batch.vectors @ turn)))
        close(after, before @ turn if vector else before)


@models
@outputs
@pytest.mark.parametrize("rewire", ["none", "fa", "digl"])
def test_the_order_of_nodes_does_not_matter(model, of_nodes, vector, rewire):
    net, batch, wiring = network(model, of_nodes, vector), cloud([9]), Wiring("knn", 3, rewire)
    batch = replace(batch, positions=batch.positions.round())  # on a lattice, with ties and shared places
    order = torch.tensor([4, 2, 8, 0, 7, 1, 3, 6, 5])
    before = net(wiring(batch))
    close(net(wiring(with_nodes(batch, order, [9]))), before[order] if of_nodes else before)


@models
@outputs
@pytest.mark.parametrize("rewire", ["none", "fa", "digl", "sdrf"])
def test_padding_and_other_graphs_do_not_matter(model, of_nodes, vector, rewire):
    net, batch, wiring = network(model, of_nodes, vector), cloud([7, 1, 12, 2]), Wiring("knn", 3, rewire, iterations=3)
    alone = [net(wiring(with_nodes(batch, nodes, [len(nodes)]))) for nodes in torch.arange(22).split([7, 1, 12, 2])]
    together = net(wiring(batch))
    close(together, torch.cat(alone))
    together.sum().backward()
    assert all(weight.grad.isfinite().all() for weight in net.parameters() if weight.grad is not None)


@models
@pytest.mark.parametrize("rewire", ["fa", "digl", "sdrf"])
def test_every_rewiring_reaches_the_model(model, rewire):
    """DIGL's graph here is complete, so only its weights set it apart from full connection."""
    net, batch = network(model, of_nodes=True), cloud([10])
    rewired = net(Wiring("knn", 4, rewire)(batch))
    for other in (Wiring("knn", 4), Wiring("full")):
        assert (rewired - net(other(batch))).abs().max() > 1e-4


@models
@pytest.mark.parametrize("of_nodes", [False, True])
def test_dropping_equals_running_the_model_on_each_smaller_graph(model, of_nodes):
    net, graph = network(model, of_nodes, vectors=0, dropout=0.5), cloud([8])
    kept = torch.rand(12, 8, generator=torch.Generator().manual_seed(0)) < 0.6
    kept[3] = False
    values = graphlaw.dropping(net, graph.features, graph.positions, k=2)(kept)
    assert net.training
    assert not values[3].any()
    for row, value in zip(kept[4:], values[4:], strict=True):
        expected = net.eval()(Wiring("knn", 2)(Batch.of(graph.features[row], graph.positions[row])))
        close(value[row] if of_nodes else value, expected if of_nodes else expected[0, 0])


def test_a_users_dgl_model_goes_through_the_adapter():
    """One layer on complete graphs, read out by a sum of messages, is pairwise: its strengths are flat."""

    def call(layer, batch):
        graph = batch.graph
        graph.ndata["h"] = layer(graph, batch.features) * batch.features
        return dgl.sum_nodes(graph, "h").sum(1)

    with repeatable(0):
        layer, graph = dgl.nn.GraphConv(3, 3, norm="none", allow_zero_in_degree=True), cloud([7])
    features, positions = graph.features.double().numpy(), graph.positions.numpy()
    flat = graphlaw.strength(graphlaw.dropping(layer, features, positions, k=None, call=call), 7)
    np.testing.assert_allclose(flat["strength"], 0.2, atol=1e-5)
    assert graphlaw.strength(graphlaw.dropping(layer, features, positions, k=2, call=call), 7)["strength"].std() > 0.01


def test_normality_runs_on_a_backbone():
    net, graph = network("egnn", of_nodes=False, vectors=0), cloud([6])
    found = graphlaw.normality(graphlaw.dropping(net, graph.features, graph.positions), 6, net.parameters())
    assert (found["weights"] > 1000).all()
    assert (found["p_value"] < 0.01).all()


def test_a_model_with_the_wrong_output_is_refused():
    with pytest.raises(InputError, match="one number or 5 rows"):
        graphlaw.dropping(lambda batch: torch.zeros(1, 4), torch.zeros(5, 2), torch.rand(5, 3))
