import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import batch, random_tables

from graphlaw import InputError
from graphlaw.graphs.batch import Level
from graphlaw.graphs.split import split
from graphlaw.graphs.tables import write_table

NODES = "node,x,y\na,1.5,1\nb,2.5,2\nc,-4,3\n"
EDGES = "source,target,w\na,b,0.5\nb,c,2\n"


def from_csv(folder, nodes=NODES, edges=EDGES):
    (folder / "nodes.csv").write_bytes(nodes.encode())
    (folder / "edges.csv").write_bytes(edges.encode())
    return batch(folder, "y", directed=False)


def edge_set(graphs):
    return sorted(zip(graphs.sender.tolist(), graphs.receiver.tolist(), strict=True))


@pytest.mark.parametrize(
    "nodes",
    [
        NODES,
        NODES.replace(",", ";").replace(".", ","),
        NODES.replace(",", "\t"),
        "\ufeff" + NODES.replace("\n", "\r\n"),
        "Run 7, bench B\n\n" + NODES,
        NODES.replace("node,x,y", " Node , x ,Y"),
        NODES.replace("b,", ",,\n\nb,") + ",,\n",
        NODES.replace("\n", ",\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, nodes):
    graphs = from_csv(tmp_path, nodes)
    assert graphs.values["x"].tolist() == [1.5, 2.5, -4]
    assert graphs.target.tolist() == [1, 2, 3]
    assert edge_set(graphs) == [(0, 1), (1, 0), (1, 2), (2, 1)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"nodes": NODES.replace("node,", "id,")}, "nodes: the column 'node' is missing"),
        ({"nodes": NODES.replace(",y", ",z")}, "target column 'y' is missing"),
        ({"edges": EDGES.replace("b,c", "b,d")}, "unknown node id 'd'"),
        ({"nodes": NODES + "a,0,0\n"}, "duplicate key node='a'"),
        ({"nodes": NODES.replace("2.5", "inf")}, "'x' has an infinite value at node='b'"),
        ({"nodes": NODES.replace("2.5", "")}, "'x' has no value at node='b'"),
        ({"nodes": NODES.replace("2.5", "2.5 m")}, "'2.5 m', which is not a number"),
        ({"nodes": NODES.replace("2.5", '"2,500"')}, "decimals or thousands"),
        ({"nodes": "node;x;y\na;1.200;0,5\nb;950;1\nc;3;2\n"}, "may mark thousands"),
        ({"edges": "source,target,w\n"}, "edges: the table is empty"),
        ({"edges": ""}, "edges.csv is empty"),
        ({"edges": EDGES + "b,a,0.7\n"}, "'w' differs"),
    ],
)
def test_bad_input_names_its_cause_in_one_line(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause) as raised:
        from_csv(tmp_path, **change)
    assert "\n" not in str(raised.value)


def test_spellings_of_one_id_and_of_one_vector(tmp_path):
    nodes = "node,Pos X,pos y,y\nZu\u0308rich,1,2,0\n7.0,3,4,0\n"
    graphs = from_csv(tmp_path, nodes, "source,target\nZ\u00fcrich,7\n")
    assert graphs.values["Pos"].tolist() == [[3, 1], [4, 2]]
    assert edge_set(graphs) == [(0, 1), (1, 0)]


def test_one_way_rows_need_a_stated_direction(path_of_three):
    with pytest.raises(InputError, match="--undirected or --directed"):
        batch(path_of_three, "y")
    assert edge_set(batch(path_of_three, "y", directed=True)) == [(0, 1), (1, 2)]


def test_undirected_rows_may_be_listed_once_or_twice(circuit):
    once = circuit | {"edges": circuit["edges"].query("source < target")}
    first, second = batch(once, "power", directed=False), batch(circuit, "power", directed=False)
    assert edge_set(first) == edge_set(second)
    np.testing.assert_array_equal(first.values["R"], second.values["R"])


def test_nodes_enter_and_leave_under_fixed_edges():
    tables = {
        "nodes": pd.DataFrame(
            {"time": ["2024-01-10", "2024-01-10", "2024-01-02"], "node": [1, 2, 1], "y": [1, None, 3]}
        ),
        "edges": pd.DataFrame({"source": [1], "target": [2]}),
        "static": pd.DataFrame({"node": [2, 1], "m": [20.0, 10.0]}),
    }
    graphs = batch(tables, "y", directed=True)
    assert graphs.values["m"].tolist() == [10, 10, 20]
    assert edge_set(graphs) == [(1, 2)]
    assert graphs.observed.tolist() == [3, 1]


@settings(max_examples=25)
@given(st.integers(0, 1000), st.sampled_from(["full", "knn:1", "knn:3", "knn:50", "radius:1.2"]))
def test_connect_agrees_with_brute_force(seed, rule):
    graphs = batch({"nodes": random_tables(seed=seed)["nodes"]}, "y", connect=rule)
    points, expected = graphs.values["p"].T, []
    kind, _, reach = rule.partition(":")
    for i, graph in enumerate(graphs.node_graph):
        others = [j for j in np.flatnonzero(graphs.node_graph == graph) if j != i]
        by_distance = sorted((np.linalg.norm(points[j] - points[i]), j) for j in others)
        kept = by_distance[: int(reach)] if kind == "knn" else [p for p in by_distance if p[0] <= float(reach or "inf")]
        expected += [(j, i) for _, j in kept]
    assert edge_set(graphs) == sorted(expected)


def test_too_many_edges_are_refused_before_they_are_made():
    nodes = pd.DataFrame({"node": range(10_000), "x": 1.0, "y": 2.0})
    with pytest.raises(InputError, match="past the limit"):
        batch(nodes, "y", connect="full")


@pytest.mark.parametrize("graphs", [40, 5])
def test_a_split_scores_each_row_once(graphs):
    whole = batch(random_tables(graphs, nodes=(6, 9)), "y", directed=True)
    parts = vars(split(whole, seed=1)).values()
    assert sorted(np.concatenate([part.observed for part in parts])) == sorted(whole.observed)
    assert all(part.rows(Level.NODE) for part in parts)


def test_a_split_holds_out_whole_systems(circuit):
    parts = split(batch(circuit, "power"), seed=0)
    assert not set(parts.train.system) & {*parts.validation.system, *parts.test.system}


def test_text_in_a_csv_is_no_spreadsheet_formula(tmp_path):
    write_table(pd.DataFrame({"node": ["=1+1", "-3", "a"], "y": [-1.0, 2.0, 3.0]}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().split() == ["node,y", "'=1+1,-1.0", "-3,2.0", "a,3.0"]
