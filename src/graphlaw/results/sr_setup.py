"""The SR paper's results that describe its set-up: Tables 3 and 4, Figures 2 and 9."""

import json

import pandas as pd

from graphlaw.datasets.scoring import simulated
from graphlaw.datasets.systems import SYSTEMS
from graphlaw.errors import InputError
from graphlaw.flow.search import shape_of
from graphlaw.flow.skeleton import Flow, Layer, full_flow, symdl_flow
from graphlaw.graphs.assemble import assemble
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.reading import understand
from graphlaw.graphs.tables import read_tables
from graphlaw.results.labelled import Files, Runs

PRINTED_SIZES = {
    "spring": (100, 5),
    "spring_com": (100, 5),
    "circuit": (100, 5),
    "heat": (50, 9),
    "heat_source": (50, 9),
}
PRINTED_PAIRS = 100_000
TEXTBOOK_FLOWS = {
    "spring": Flow((Layer("e1", ("E", "V"), 2), Layer("v1", ("e1", "V"), 2, (("e1", "sum"),)))),
    "circuit": Flow((Layer("e1", ("E", "V"), 1), Layer("u1", ("e1",), 1, (("e1", "sum"),)))),
}


def dataset_table(runs: Runs, files: Files) -> pd.DataFrame:
    """Table 3, counted from the simulated tables."""
    rows = []
    for run, folder in zip(runs, files, strict=True):
        tables, system = read_tables(folder), run["system"]
        graphs = assemble(tables, reading := understand(tables, SYSTEMS[system].target)).graphs
        row = {**run, "target": reading.target, "target_level": graphs.target_level.name.lower()}
        for level in Level:
            names = (name for name, column in graphs.schema.items() if column.level == level)
            row[f"{level.name.lower()}_inputs"] = ", ".join(names)
        row |= {"graphs": len(set(graphs.system)), "snapshots": graphs.rows(Level.GRAPH)}
        row |= {
            "nodes": graphs.rows(Level.NODE) / row["snapshots"],
            "edges": graphs.rows(Level.EDGE) / row["snapshots"] / 2,
        }
        printed = dict(zip(("paper_graphs", "paper_nodes"), PRINTED_SIZES[system], strict=True))
        rows.append(row | printed | {"paper_snapshots": PRINTED_PAIRS})
    return pd.DataFrame(rows)


def applicability_table(runs: Runs, files: Files) -> pd.DataFrame:
    """Table 4, from Figure 4's table: whether a method's flow can give the target, and how often its law was exact."""
    laws, rows = pd.read_parquet(files[0]), []
    for system in laws["system"].unique():
        for method in dict.fromkeys(["symdl", *laws["method"]]):
            own = laws[(laws["system"] == system) & (laws["method"] == method)]
            applies = method != "symdl" or "symdl" in _fixed_flows(simulated(system, 1, 0))
            rows.append((system, method, applies, int(own["exact"].sum()), len(own)))
    return pd.DataFrame(rows, columns=["system", "method", "applies", "exact", "runs"])


def mechanism_table(runs: Runs, files: Files) -> pd.DataFrame:
    """Figure 2: snapshots of two systems with their laws' flows, and the flow that an unknown law starts from."""
    rows = []
    for system, flow in TEXTBOOK_FLOWS.items():
        graphs = simulated(system, 1, 0)
        snapshot = {"sender": graphs.sender, "receiver": graphs.receiver, **graphs.values}
        text = json.dumps({name: values.tolist() for name, values in snapshot.items()})
        rows.append((system, f"{SYSTEMS[system].target} = {SYSTEMS[system].law}", flow.to_json(), text))
    rows.append(("crowd", "acc = ?", full_flow(1, set(Level), Level.NODE, 2, 3).to_json(), "{}"))
    return pd.DataFrame(rows, columns=["system", "law", "layers", "snapshot"])


def baseline_table(runs: Runs, files: Files) -> pd.DataFrame:
    """Figure 9: the baselines' fixed flows, for a target of nodes and one of graphs."""
    rows = [
        (system, method, str(flow), flow.to_json())
        for system in TEXTBOOK_FLOWS
        for method, flow in _fixed_flows(simulated(system, 1, 0)).items()
    ]
    return pd.DataFrame(rows, columns=["system", "method", "flow", "layers"])


def _fixed_flows(sample: Graphs) -> dict[str, Flow]:
    full = {"fullgn": full_flow(1, *shape_of(sample))}
    try:
        return {"symdl": symdl_flow(*shape_of(sample))} | full
    except InputError:
        return full
