"""graphlaw beside Operon on flattened tables: the same data, cores and test rows, in one run."""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measure import hardware
from pyoperon.sklearn import SymbolicRegressor

import graphlaw
from graphlaw.datasets.systems import SYSTEMS
from graphlaw.formula.error import relative_error
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import scalars, seen_from, variables_at
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.sampling import head
from graphlaw.settings import Settings, usable_cores
from graphlaw.stages import Study

ROWS = 2000  # more rows leave Operon too few generations


def flattened(graphs: Graphs, slots: dict[Level, int]) -> np.ndarray:
    """A row for each target: its own values, then those of its nodes and edges, padded with zeros.

    Edges get differences and distances too, as every method of the paper does.
    """
    evaluate, target, blocks = Evaluator(graphs), graphs.target_level, []
    for level, width in slots.items():
        seen = seen_from(level, [value for own in Level if own <= level for value in variables_at(graphs.schema, own)])
        owner = graphs.owner(level, target)
        slot = np.arange(len(owner)) - np.searchsorted(owner, owner)
        for column in scalars([value for value in seen if value.level == level], graphs.schema):
            blocks.append(np.zeros((graphs.rows(target), width)))
            blocks[-1][owner, slot] = evaluate(column, level)
    return np.hstack(blocks)


def operon_error(study: Study, seconds: int) -> float:
    """The test error of the formulas that are best on validation data, one for each component."""
    parts = [head(part, ROWS * part.target_dim, 10**7) for part in (study.data.train, study.data.validation)]
    parts.append(study.data.test)
    target = parts[0].target_level
    slots = {level: max(part.counts(level, target).max() for part in parts) for level in Level if level >= target}
    train, validation, test = (flattened(part, slots) for part in parts)
    guesses = []
    for taught, judged in zip(*(np.atleast_2d(part.target) for part in parts[:2]), strict=True):
        regressor = SymbolicRegressor(
            objectives=["r2", "length"],
            optimizer_iterations=3,
            max_length=100,
            max_depth=15,
            generations=10**6,
            max_evaluations=10**9,
            max_time=seconds // parts[0].target_dim,
            n_threads=usable_cores(),
            random_state=1,
        ).fit(train, taught)
        trees = [solution["tree"] for solution in regressor.pareto_front_]
        errors = [relative_error(regressor.evaluate_model(tree, validation), judged) for tree in trees]
        guesses.append(regressor.evaluate_model(trees[np.argmin(errors)], test))
    return relative_error(np.concatenate(guesses), parts[2].observed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30, help="Operon's time for each law")
    parser.add_argument("--out", type=Path, help="a CSV file")
    options = parser.parse_args()
    rows = []
    for name, system in SYSTEMS.items():
        tables = graphlaw.simulate(name)
        runs = {
            "graphlaw": lambda: graphlaw.discover(tables, system.target).error,  # noqa: B023
            "operon": lambda: operon_error(Study.open(tables, system.target, Settings()), options.seconds),  # noqa: B023
        }
        for tool, run in runs.items():
            start = time.perf_counter()
            rows.append(
                {"system": name, "tool": tool, "error": run(), "seconds": round(time.perf_counter() - start, 1)}
            )
    table = pd.DataFrame(rows).assign(hardware=hardware())
    print(table.to_string(index=False))
    if options.out:
        table.to_csv(options.out, index=False)


if __name__ == "__main__":
    main()
