import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import random_tables

import graphlaw
from graphlaw import InputError

STORED = Path(__file__).parent / "stored" / "format1"
JOULE = "c * sum_ij(|V_j - V_i|^p / R_ij)"


def test_fit_finds_the_constants(circuit):
    law = graphlaw.fit(f"power = {JOULE}", circuit, "power", ["c", "p"])
    assert (law.parameters, law.verdict) == ({"c": 0.5, "p": 2.0}, "exact")


def test_fit_is_not_biased_by_noise():
    tables = graphlaw.simulate("circuit", 20_000)
    power = tables["graphs"]["power"]
    tables["graphs"]["power"] = power + np.random.default_rng(0).normal(0, 0.3 * power.median(), len(power))
    law = graphlaw.fit("c * sum_ij((V_j - V_i)^2 / R_ij)", tables, "power", {"c": 3})
    assert law.parameters["c"] == pytest.approx(0.5, rel=0.01)
    assert law.verdict == "approximate"


@pytest.mark.parametrize(
    ("formula", "params", "cause"),
    [
        (JOULE, ["c"], "unknown name 'p'"),
        (JOULE, ["c", "p", "q"], "does not depend on the parameter 'q'"),
        ("V * sum_i(V_i)", ["V"], "no column has"),
        ("V_i", [], "a value for each node"),
        ("sum_i(log(V_i))", [], "undefined"),
    ],
)
def test_fit_refuses_what_it_cannot_mean(circuit, formula, params, cause):
    with pytest.raises(InputError, match=cause):
        graphlaw.fit(formula, circuit, "power", params)


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_predictions_follow_the_rows_whatever_their_order_and_names(seed):
    tables = random_tables(8)
    law = graphlaw.fit("sum_j(w_ij * x_j) * g + sum_i(m_i)", tables, "y", directed=True)
    shuffled = {name: table.sample(frac=1, random_state=seed) for name, table in tables.items()}
    renamed = {
        name: table.assign(
            **{key: table[key].map(lambda n: f"n{9 - n}") for key in ("node", "source", "target") if key in table}
        )
        for name, table in shuffled.items()
    }
    predicted = law.predict(renamed)
    assert predicted["node"].tolist() == renamed["nodes"]["node"].tolist()
    np.testing.assert_allclose(predicted["y"], law.predict(tables)["y"][shuffled["nodes"].index])


def test_a_law_remembers_how_its_data_was_read(tmp_path):
    nodes = random_tables(8)["nodes"].rename(columns={"p_x": "east", "p_y": "north"})
    law = graphlaw.fit("sum_j(m_j)", nodes, "y", connect="knn:2", vectors={"pos": ["east", "north"]}, out=tmp_path)
    needed = nodes.drop(columns=["y", "x"])
    pd.testing.assert_frame_equal(graphlaw.load(tmp_path / "law.json").predict(needed), law.predict(nodes))


def chain(target, times=100):
    """Five nodes in a row, seen many times."""
    rng = np.random.default_rng(0)
    nodes = pd.DataFrame(
        {"time": np.arange(times).repeat(5), "node": [*range(5)] * times, "x": rng.normal(size=5 * times)}
    )
    edges = pd.DataFrame({"source": [0, 1, 2, 3, 1, 2, 3, 4], "target": [1, 2, 3, 4, 0, 1, 2, 3]})
    return {"nodes": nodes.assign(y=target(nodes, rng)), "edges": edges}


@pytest.mark.parametrize("factor", [6e23, 1e-30])
def test_fit_reaches_constants_of_any_size(factor):
    tables = chain(lambda nodes, rng: factor * (np.exp(0.5 * nodes.x) + 2))
    law = graphlaw.fit("a * exp(b * x_i) + c", tables, "y", ["a", "b", "c"])
    assert law.parameters == pytest.approx({"a": factor, "b": 0.5, "c": 2 * factor}, abs=0, rel=1e-9)


@pytest.mark.parametrize(
    ("formula", "target"),
    [
        ("101325", lambda nodes, rng: 101325 + rng.normal(size=len(nodes))),
        ("0", lambda nodes, rng: rng.normal(size=len(nodes)) * (nodes.time < 60)),
    ],
)
def test_a_small_error_on_easy_test_rows_is_not_exact(formula, target):
    law = graphlaw.fit(formula, chain(target), "y")
    assert law.error < 1e-5
    assert law.verdict != "exact"


def test_copies_of_one_value_are_not_held_out_data():
    with pytest.raises(InputError, match="only 5 rows"):
        graphlaw.discover(chain(lambda nodes, rng: np.sin(nodes.node)), "y")


def test_predict_asks_only_for_what_the_law_reads_and_guesses_nothing():
    tables = chain(lambda nodes, rng: nodes.x)
    assert len(graphlaw.fit("x_i", tables, "y").predict(tables["nodes"])) == 500
    with pytest.raises(InputError, match="no edge has its reverse"):
        graphlaw.fit("sum_j(x_j)", tables, "y").predict(tables | {"edges": tables["edges"].head(4)})
    planar = tables["nodes"].assign(p_x=1.0, p_y=2.0)
    with pytest.raises(InputError, match="2-D"):
        graphlaw.fit("|p_i|", tables | {"nodes": planar}, "y").predict(planar.assign(p_z=3.0))


def test_keys_from_a_csv_file_join_back(tmp_path):
    tables = chain(lambda nodes, rng: nodes.x)
    tables["nodes"].to_csv(tmp_path / "nodes.csv", index=False)
    predicted = graphlaw.fit("x_i", tables, "y").predict(tmp_path)
    pd.testing.assert_frame_equal(predicted, tables["nodes"].drop(columns="x"))


def test_format_1_still_opens():
    law = graphlaw.load(STORED)
    nodes = graphlaw.simulate("spring_com", 100, seed=5)
    assert (law.verdict, law.origin["method"], law.front["chosen"].sum()) == ("exact", "flow", 1)
    assert set(law.trace) >= {"step", "flow", "error", "score", "accepted"}
    np.testing.assert_allclose(law.predict(nodes)["acc_x"], nodes["nodes"]["acc_x"], atol=1e-9)


@pytest.mark.parametrize("junk", [7, "x", [], {}, {"a": 1}, 1e400])
@pytest.mark.parametrize("key", ["format", "formula", "verdict", "reading", "target", "variables", "edges"])
def test_a_damaged_law_gets_a_clean_error(tmp_path, key, junk):
    stored = json.loads((STORED / "law.json").read_text())
    (stored if key in stored else stored["reading"])[key] = junk
    (tmp_path / "law.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=r"law\.json"):
        graphlaw.load(tmp_path)


def test_a_new_result_leaves_no_table_of_the_old_one(circuit, tmp_path):
    graphlaw.discover(circuit, "power", out=tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    graphlaw.fit("1", circuit, "power", out=tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == [
        "law.json",
        "notes.txt",
        "predictions.parquet",
        "report.html",
    ]
