"""`graphlaw train` at its defaults, on all of each task, two runs at a time on one core each.

python benchmarks/network_accuracy.py LOCAL_DATA OUT.csv
"""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
from measure import GRAPHLAW, measure

from graphlaw.datasets.isgr_tasks import located, task_tables
from graphlaw.graphs.tables import write_tables
from graphlaw.results.provenance import hardware

RUNS = [(task, "none", seed) for seed in (0, 1, 2) for task in ("qm7", "qm8", "md")]
RUNS += [("newtonian", "none", 0), ("qm7", "isgr", 0), ("md", "isgr", 0)]


def run(task, rewire, seed):
    source, data = located(task, sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        if data is None:
            write_tables(task_tables(task, sys.argv[1]), data := Path(scratch) / "data")
        options = ["--target", source.target, "--rewire", rewire, "--seed", seed, "--out", scratch]
        cost = measure(*GRAPHLAW, "train", data, *options)
        stored, history = (
            json.loads(Path(scratch, "network.json").read_text()),
            pd.read_parquet(f"{scratch}/history.parquet"),
        )
    row = {"data": source.label, "rewire": rewire, "seed": seed, **vars(cost), **stored["scores"]}
    row |= {"epochs": len(history), "k": stored["wiring"]["k"]}
    print(row := row | {"measuring_share": round(history["measuring"].sum() / history["seconds"].sum(), 3)}, flush=True)
    return row


with ThreadPoolExecutor(2) as pool:
    rows = list(pool.map(run, *zip(*RUNS, strict=True)))
pd.DataFrame(rows).assign(hardware=hardware()).to_csv(sys.argv[2], index=False)
