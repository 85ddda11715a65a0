from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from support import SMALL, batch, random_tables

from graphlaw.datasets.scoring import is_minimal
from graphlaw.flow.batches import Scaling
from graphlaw.flow.candidates import Candidate
from graphlaw.flow.network import Network
from graphlaw.flow.search import Search
from graphlaw.flow.skeleton import Flow, Layer, found_flow, full_flow
from graphlaw.flow.training import Trainer
from graphlaw.formula.kernels import aggregate
from graphlaw.graphs.batch import Level
from graphlaw.monitor import Monitor
from graphlaw.repeatable import repeatable
from graphlaw.settings import REPAIRED, Settings
from graphlaw.stages import Study
from graphlaw.symbolic.probes import additive_parts, messages

RAW = {Level.NODE, Level.EDGE}


def test_complexities_of_figure_6():
    full = full_flow(1, RAW, Level.GRAPH, 1, 3)
    no_node_layer = full.without_layer("v1", RAW)
    fewer_inputs = no_node_layer.without_input("u1", "V")
    narrow = fewer_inputs.with_layer(replace(fewer_inputs["e1"], size=1))
    assert [flow.complexity for flow in (full, no_node_layer, fewer_inputs, narrow)] == [14, 8, 7, 3]


def test_a_flow_survives_json():
    flow = full_flow(3, set(Level), Level.NODE, 2, 3)
    assert Flow.from_json(flow.to_json()) == flow


@pytest.mark.parametrize(("penalty", "expected"), [(0.1, "e1:2(E, V) u1:1(e1)"), (50, "u1:1()")])
def test_the_search_keeps_what_pays_for_itself(circuit, penalty, expected):
    def error(flow):
        enough = any(layer.level == Level.EDGE and layer.size >= 2 and len(layer.inputs) >= 2 for layer in flow.layers)
        return 0.001 if enough else 0.5

    trainer = SimpleNamespace(monitor=Monitor(), scaling=Scaling(batch(circuit, "power"), True), training=REPAIRED)
    candidates = SimpleNamespace(trainer=trainer, trained=lambda jobs: (Candidate(f, error(f), 0) for f, _ in jobs))
    trace = Search(candidates, penalty).run("flow")
    assert str(found_flow(trace)) == expected
    assert list(trace["count"][trace["step"] == "blocks"]) == [1, 2, 3]


@pytest.mark.parametrize("op", ["sum", "mean", "max"])
def test_the_aggregator_is_learned(op):
    tables = random_tables(600)
    heard = tables["edges"].groupby(["graph", "target"])["w"].agg(op)
    nodes = tables["nodes"][["graph", "node"]]
    tables = {"edges": tables["edges"], "nodes": nodes.assign(y=heard.reindex(pd.MultiIndex.from_frame(nodes)).array)}
    trainer = Trainer(Study.open(tables, "y", Settings(), directed=True).data, REPAIRED, 0, Monitor())
    network = trainer.train(Flow((Layer("e1", ("E",), 1), Layer("v1", ("e1",), 1))), 500)
    assert network.settled_flow().output.aggregators == (("e1", op),)


@pytest.mark.parametrize("inner", ["sum", "mean"])
def test_probed_parts_add_up_to_the_network(inner):
    flow = Flow(
        (
            Layer("e1", ("E", "V"), 3),
            Layer("v1", ("e1", "V"), 2, (("e1", inner),), linear=True),
            Layer("u1", ("v1", "U"), 1, (("v1", "mean"),), linear=True),
        )
    )
    with repeatable(0):
        network = Network(flow, Scaling(SMALL, True))
    parts = additive_parts(network, SMALL)
    of_nodes = parts["u1", "v1"] + aggregate(inner, parts["u1", "v1", "e1"], SMALL.receiver, SMALL.rows(Level.NODE))
    total = parts["u1",] + aggregate("mean", of_nodes, SMALL.node_graph, SMALL.rows(Level.GRAPH))
    np.testing.assert_allclose(total, messages(network, SMALL)["u1"], rtol=1e-4, atol=1e-6)


def test_threads_and_the_store_change_no_result(circuit, tmp_path):
    def trace(threads, store=None):
        settings = Settings("flow", threads=threads, overrides={"search_steps": 15})
        return Study.open(circuit, "power", settings).search(store)

    state = torch.get_rng_state()
    alone, helped, stored = trace(1), trace(2, tmp_path), trace(1, tmp_path)
    pd.testing.assert_frame_equal(alone.drop(columns="seconds"), helped.drop(columns="seconds"), check_exact=True)
    pd.testing.assert_frame_equal(helped, stored, check_exact=True)  # equal times: nothing was trained again
    assert torch.equal(state, torch.get_rng_state())


def test_a_spare_input_is_not_minimal():
    lean = Flow((Layer("e1", ("V", "E"), 1), Layer("u1", ("e1",), 1, (("e1", "sum"),))))
    spare = lean.with_layer(Layer("u1", ("e1", "V"), 1, (("e1", "sum"), ("V", "sum"))))
    assert is_minimal(lean, "circuit")
    assert not is_minimal(spare, "circuit")
