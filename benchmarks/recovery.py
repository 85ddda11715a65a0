"""How often, how fast and in how much memory `graphlaw discover` recovers the paper's five laws."""

import argparse
import tempfile
from dataclasses import asdict
from itertools import product
from pathlib import Path

import pandas as pd
from measure import GRAPHLAW, measure

import graphlaw
from graphlaw.datasets.paper import PAPER
from graphlaw.datasets.scoring import is_minimal, score
from graphlaw.flow.skeleton import found_flow
from graphlaw.results.provenance import hardware


def one_run(system: str, method: str, seed: int) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as scratch:
        data, out = Path(scratch, "data"), Path(scratch, "law")
        graphlaw.simulate(system, seed=seed, out=data)
        options = ["--target", PAPER[system].target, "--method", method, "--seed", seed, "--out", out]
        cost = measure(*GRAPHLAW, "discover", data, *options)
        law = graphlaw.load(out)
    minimal = None if law.trace is None else is_minimal(found_flow(law.trace), system)
    found = {"minimal": minimal, "flow": law.origin["flow"], "formula": law.formula}
    return {"system": system, "method": method, "seed": seed} | asdict(cost) | asdict(score(law, system, seed)) | found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method")
    parser.add_argument("--seeds", type=int, nargs=2, default=(10, 19), metavar=("FIRST", "LAST"))
    parser.add_argument("--out", type=Path, help="a CSV file with a row for every run")
    options = parser.parse_args()
    rows = []
    for seed, system in product(range(options.seeds[0], options.seeds[1] + 1), PAPER):
        rows.append(one_run(system, options.method, seed) | {"hardware": hardware()})
        print(*rows[-1].values(), flush=True)
        if options.out:
            pd.DataFrame(rows).to_csv(options.out, index=False)
    tally = dict.fromkeys(("minimal", "exact", "equivalent"), "sum") | {"megabytes": "max"}
    if options.method == "auto":
        del tally["minimal"]  # it only searches for a flow where refinement alone fails
    print(pd.DataFrame(rows).groupby("system", sort=False).agg(tally | {"seconds": ["median", "max"]}))


if __name__ == "__main__":
    main()
