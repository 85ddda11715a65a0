"""graphlaw beside nd2py and Operon on the ten network dynamics: the same data, one core each, in one run."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from loky import get_reusable_executor
from pyoperon.sklearn import SymbolicRegressor

import graphlaw
from graphlaw.datasets.dynamics import DYNAMICS
from graphlaw.datasets.scoring import EXTRAPOLATION_PAIRS, RECOVERED, simulated
from graphlaw.formula.error import relative_error
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import scalars, seen_from, variables_at
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.sampling import head
from graphlaw.graphs.split import Split, split
from graphlaw.results.provenance import hardware

ROWS = 1000  # as in graphlaw's search; more would leave the peers too few candidates
TOOLS = ("nd2py", "operon", "graphlaw")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def flattened(graphs: Graphs, width: int) -> np.ndarray:
    """A row for each node: its own values and degree, then each edge's sender values and differences, padded with 0."""
    evaluate, own = Evaluator(graphs), variables_at(graphs.schema, Level.NODE)
    blocks = [np.array([*map(evaluate, own), graphs.counts(Level.EDGE, Level.NODE)]).T]
    slot = np.arange(len(graphs.receiver)) - np.searchsorted(graphs.receiver, graphs.receiver)
    for column in scalars([value for value in seen_from(Level.EDGE, own) if value.level == Level.EDGE], graphs.schema):
        blocks.append(np.zeros((graphs.rows(Level.NODE), width)))
        blocks[-1][graphs.receiver[slot < width], slot[slot < width]] = evaluate(column, Level.EDGE)[slot < width]
    return np.hstack(blocks)


def run_operon(data: Split, wider: Graphs, options: argparse.Namespace) -> tuple[list[np.ndarray], float, str]:
    """The formula on its front that is best on validation data."""
    parts = [head(data.train, ROWS, 10**7), head(data.validation, ROWS, 10**7), data.test, wider]
    width = max(part.counts(Level.EDGE, Level.NODE).max() for part in parts[:3])
    train, validation, *others = (flattened(part, width) for part in parts)
    start = time.perf_counter()
    regressor = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,constant,variable,square,exp,log,sin,cos,tanh,abs",
        objectives=["r2", "length"],
        optimizer_iterations=3,
        max_length=100,
        max_depth=15,
        generations=10**6,
        max_evaluations=10**9,
        max_time=options.seconds,
        n_threads=1,
        random_state=1,
    ).fit(train, parts[0].observed)
    trees = [solution["tree"] for solution in regressor.pareto_front_]
    best = min(trees, key=lambda tree: relative_error(regressor.evaluate_model(tree, validation), parts[1].observed))
    spent = time.perf_counter() - start
    return [regressor.evaluate_model(best, one) for one in others], spent, regressor.get_model_string(best, 3)


def run_nd2py(data: Split, wider: Graphs, options: argparse.Namespace) -> tuple[list[np.ndarray], float, str]:
    """nd2py takes arrays of (snapshots, nodes) on one graph, so graphs of different sizes lie side by side."""
    train = head(data.train, ROWS, 10**7)
    systems = [np.flatnonzero(train.system == system) for system in np.unique(train.system)]
    abreast = np.stack([snapshots[: min(map(len, systems))] for snapshots in systems], axis=1)
    with tempfile.TemporaryDirectory() as scratch:
        for name, part, rows in (
            ("train", train.take(abreast.ravel()), len(abreast)),
            ("test", data.test, 1),
            ("wider", wider, 1),
        ):
            edges = slice(len(part.sender) // rows)
            columns = {f"column_{column}": values.reshape(rows, -1) for column, values in part.values.items()}
            ends = {"source": part.sender[edges], "target": part.receiver[edges]}
            np.savez(Path(scratch, name), y=part.target.reshape(rows, -1), **ends, **columns)
        worker = Path(__file__).with_name("nd2_worker.py")
        subprocess.run(
            [options.nd2py, worker, scratch, str(options.seconds), options.nd2py_search],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        result = json.loads(Path(scratch, "result.json").read_text())
        guesses = [guess.ravel() for guess in np.load(Path(scratch, "guesses.npz")).values()]
    return guesses, result["seconds"], result["formula"]


def one_run(system: str, tool: str, options: argparse.Namespace) -> dict[str, object]:
    """A law is recovered if it holds on the extrapolation sample. Size is not held against any tool."""
    data = split(simulated(system, None, options.seed), options.seed)
    wider = simulated(system, EXTRAPOLATION_PAIRS, options.seed, extrapolate=True)
    if tool == "graphlaw":
        tables, start = graphlaw.simulate(system, seed=options.seed), time.perf_counter()
        law = graphlaw.discover(tables, "dx", seed=options.seed, threads=1, time_limit=options.seconds, progress=False)
        spent, formula = time.perf_counter() - start, law.formula
        guesses = [Evaluator(part).guess(law.expr) for part in (data.test, wider)]
    else:
        guesses, spent, formula = {"nd2py": run_nd2py, "operon": run_operon}[tool](data, wider, options)
    test, beyond = (
        relative_error(guess, part.observed) for guess, part in zip(guesses, (data.test, wider), strict=True)
    )
    row = {"system": system, "tool": tool, "seed": options.seed, "recovered": beyond < RECOVERED}
    return row | {"seconds": round(spent, 1), "test_error": test, "extrapolation_error": beyond, "formula": formula}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nd2py", default=".venv/nd2py/bin/python", help="a Python that has nd2py: make nd2py")
    parser.add_argument("--nd2py-search", choices=("gp", "mcts"), default="gp")
    parser.add_argument("--seconds", type=int, default=120, help="each tool's time for each law")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--systems", nargs="+", default=list(DYNAMICS), choices=list(DYNAMICS))
    parser.add_argument("--tools", nargs="+", default=TOOLS, choices=TOOLS)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at a time")
    parser.add_argument("--out", type=Path, help="a CSV file")
    options = parser.parse_args()
    if not Path(options.nd2py).exists():
        parser.error(f"{options.nd2py} does not exist: run make nd2py")
    workers, rows = get_reusable_executor(options.jobs, env=ONE_THREAD), []
    runs = [workers.submit(one_run, *case, options) for case in product(options.systems, options.tools)]
    for run in runs:
        rows.append(run.result() | {"hardware": hardware()})
        print(*list(rows[-1].values())[:7], rows[-1]["formula"][:100], flush=True)
        if options.out:
            pd.DataFrame(rows).to_csv(options.out, index=False)
    print(pd.DataFrame(rows).groupby("tool").agg({"recovered": "sum", "seconds": "median"}))


if __name__ == "__main__":
    main()
