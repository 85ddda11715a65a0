import json

import numpy as np
import pandas as pd
import pytest


def test_from_simulation_to_prediction(cli, tmp_path):
    assert cli("simulate", "circuit", "--out", "data", "--pairs", 500).returncode == 0
    found = cli("discover", "data", "--target", "power", "--out", "result", "--undirected")
    stored = json.loads((tmp_path / "result" / "law.json").read_text())
    assert (stored["format"], stored["verdict"]) == (1, "exact")
    assert stored["formula"] in found.stdout
    assert cli("show", "result/law.json").stdout.strip() == stored["formula"]
    assert r"\frac" in cli("show", "result/law.json", "--format", "latex").stdout

    cli("predict", "result/law.json", "data", "--out", "power.csv")
    truth = pd.read_parquet(tmp_path / "data" / "graphs.parquet")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "power.csv"), truth)

    fitted = cli(
        "fit", "-c * sum_ij((V_j - V_i)^2 / R_ij)", "data", "--target", "power", "--param", "c=2", "--out", "f"
    )
    assert "c = -0.5" in fitted.stdout

    for overwriting in (
        ("simulate", "heat", "--out", "data"),
        ("predict", "f", "data", "--out", "data/graphs.parquet"),
    ):
        assert cli(*overwriting).returncode == 1
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "data" / "graphs.parquet"), truth)


@pytest.mark.parametrize(
    ("table", "damage", "cause"),
    [
        ("edges", lambda edges: edges.drop(columns="source"), "'source' is missing"),
        ("edges", lambda edges: edges.replace({"target": {4: 99}}), "unknown node id '99'"),
        ("nodes", lambda nodes: pd.concat([nodes, nodes.tail(1)]), "duplicate key"),
        ("nodes", lambda nodes: nodes.assign(V=nodes.V.where(nodes.index != 3, np.inf)), "'V' has an infinite value"),
        ("graphs", lambda graphs: graphs.head(0), "graphs: the table is empty"),
    ],
)
def test_bad_data_gets_one_line_and_no_output(cli, tmp_path, circuit, table, damage, cause):
    (tmp_path / "data").mkdir()
    for name, frame in circuit.items():
        (damage(frame) if name == table else frame).to_parquet(tmp_path / "data" / f"{name}.parquet", index=False)
    result = cli("discover", "data", "--target", "power", "--out", "result")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
