import numpy as np
import pandas as pd
import pytest
from support import random_tables, with_target

import graphlaw
from graphlaw.datasets.paper import PAPER
from graphlaw.datasets.scoring import is_minimal, score
from graphlaw.discovery import run
from graphlaw.flow.skeleton import Flow, Layer, found_flow
from graphlaw.settings import Settings
from graphlaw.stages import Study
from graphlaw.symbolic.cascade import formula_score


def hurried(method, **changes):
    steps = {"search_steps": 30, "final_steps": 600} | changes
    return Settings(method, threads=1, engine_effort=0.1, repeats=2, overrides=steps)


@pytest.mark.parametrize("name", PAPER)
def test_auto_recovers_the_papers_laws(name):
    law = graphlaw.discover(graphlaw.simulate(name, 3000), PAPER[name].target)
    result = score(law, name)
    assert (law.verdict, result.exact, result.equivalent) == ("exact", True, True)


@pytest.mark.parametrize(
    ("of_edges", "op", "expected"),
    [
        (lambda e: 0.7 * e.w * np.sin(e.x_j - e.x), "sum", "0.7 * sum_j(w_ij * sin(x_j - x_i))"),
        (lambda e: e.m_j * e.x_j, "max", "max_j(m_j * x_j)"),
        (lambda e: e.x_j * np.exp(-1.3 * e.w), "mean", "mean_j(x_j * exp(-1.3 * w_ij))"),
    ],
)
def test_auto_recovers_other_laws(of_edges, op, expected):
    law = graphlaw.discover(with_target(random_tables(300), of_edges, op=op), "y", directed=True)
    assert law.formula == f"y_i = {expected}"


def test_auto_recovers_a_law_of_edges():
    tables = random_tables(200)
    x = tables["nodes"].set_index(["graph", "node"]).x
    edges = tables["edges"]
    far, near = (x[pd.MultiIndex.from_frame(edges[["graph", end]])].to_numpy() for end in ("source", "target"))
    tables["edges"] = edges.assign(current=(far - near) / edges.w)
    law = graphlaw.discover(tables, "current", directed=True)
    assert law.formula == "current_ij = (x_j - x_i) / w_ij"
    pd.testing.assert_frame_equal(law.predict(tables), tables["edges"].drop(columns="w"))


def test_flow_finds_the_circuits_flow_and_law():
    settings = Settings("flow", threads=1, engine_effort=0.25, overrides={"search_steps": 500, "final_steps": 1000})
    law = run(Study.open(graphlaw.simulate("circuit", 10_000), "power", settings))
    assert is_minimal(found_flow(law.trace), "circuit")
    assert score(law, "circuit").exact


def test_a_message_under_a_function_is_regressed_raw_and_put_in():
    tables = with_target(random_tables(1500), lambda e: e.w * e.x_j, lambda total, nodes: np.tanh(0.5 * total))
    study = Study.open(tables, "y", Settings("flow", threads=1, engine_effort=0.3), directed=True)
    flow = Flow((Layer("e1", ("E", "V"), 1), Layer("v1", ("e1",), 1, (("e1", "sum"),))))
    components = study.symbolize(pd.DataFrame({"layers": [flow.to_json()], "accepted": True}))
    assert not components["is_term"].all()
    assert study.conclude(study.fine_tune(components), None, components).verdict == "exact"


def test_a_second_hop_reads_the_formula_of_the_first():
    tables = with_target(random_tables(1000), lambda e: e.x_j)
    tables = with_target(tables, lambda e: e.y_j)
    study = Study.open(tables, "y", hurried("flow"), directed=True)
    first = Layer("e1", ("V",), 1), Layer("v1", ("e1",), 1, (("e1", "sum"),))
    flow = Flow((*first, Layer("e2", ("v1",), 1), Layer("v2", ("e2",), 1, (("e2", "sum"),))))
    components = study.symbolize(pd.DataFrame({"layers": [flow.to_json()], "accepted": True}))
    assert study.conclude(study.fine_tune(components), None, components).formula == "y_i = sum_j(sum_k(x_k))"


@pytest.mark.parametrize("method", ["paper", "symdl", "fullgn"])
def test_printed_methods_cascade_and_repeat_themselves(method):
    tables = with_target(random_tables(300), lambda e: e.w * e.x_j)
    tables = {"nodes": tables["nodes"][["graph", "node", "x", "y"]], "edges": tables["edges"]}
    first, second = (run(Study.open(tables, "y", hurried(method, search_steps=100), directed=True)) for _ in range(2))
    assert first.formula == second.formula
    assert first.r2 > 0.9
    assert first.front["score"][first.front["chosen"]].item() == first.front["score"].min()


def test_the_score_of_b6():
    assert formula_score(0.25, flow_complexity=3, mean_size=4, penalty=0.1) == pytest.approx(1.45)


def test_noise_gets_no_law_and_no_search_for_a_flow():
    law = run(Study.open(random_tables(100), "y", hurried("auto"), directed=True))
    assert (law.verdict, law.trace, law.rivals) == ("none", None, ())
    assert law.network_error > 0.9 * law.constant_error


@pytest.mark.parametrize("method", ["auto", "flow", "paper"])
def test_a_time_limit_keeps_a_result_and_says_so(circuit, method):
    law = graphlaw.discover(circuit, "power", method=method, threads=1, time_limit=1e-3)
    assert law.origin["cut_short"]
    assert "cut short" in str(law)


def test_a_missing_pysr_says_how_to_install_it(circuit, monkeypatch, tmp_path):
    monkeypatch.setenv("GRAPHLAW_PYSR", str(tmp_path))
    with pytest.raises(graphlaw.InputError, match="make pysr"):
        graphlaw.discover(circuit, "power", engine="pysr")
