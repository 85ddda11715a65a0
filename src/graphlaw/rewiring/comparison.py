"""One model under every rewiring and both controls."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from graphlaw.errors import InputError
from graphlaw.figures.isgr_tables import sheet
from graphlaw.figures.sheet import markdown
from graphlaw.files import check_writable, staged
from graphlaw.graphs.tables import Data
from graphlaw.monitor import Monitor
from graphlaw.results.rewirings import trials_table
from graphlaw.rewiring.recipe import recipe_named
from graphlaw.rewiring.spec import Factory, name_of
from graphlaw.rewiring.task import Task
from graphlaw.rewiring.training import Run, Setup
from graphlaw.rewiring.variants import Variant, variants
from graphlaw.storage import NETWORK_FILE


def compare(
    data: Data,
    target: str,
    *,
    out: str | PathLike[str],
    model: str | Factory = "egnn",
    seeds: int = 3,
    trials: int = 2,
    directed: bool | None = None,
    connect: str | None = None,
    vectors: Mapping[str, Sequence[str]] | None = None,
    recipe: str = "fast",
    epochs: int | None = None,
    device: str = "cpu",
    threads: int = 1,
    progress: bool = True,
) -> pd.DataFrame:
    """A row for each run. Runs that `out` already holds, of the same data and settings, are not repeated."""
    if seeds < 1 or trials < 1:
        raise InputError("seeds and trials must be at least 1")
    setups = [Setup(model, recipe_named(recipe, epochs), seed, device, threads) for seed in range(seeds)]
    check_writable(Path(out))
    task = Task.open(data, target, directed, connect, vectors)
    usual = task.wiring(setups[0].attends, Variant())
    start = f"knn:{usual.k}" if usual.edges == "knn" else usual.edges
    planned = [
        (setup, method, name, variant)
        for setup in setups
        for method, runs in variants(start, task.sizes.max(), trials, setup.seed, with_k=not task.against_isgr).items()
        for name, variant in runs.items()
    ]
    done = []
    with Monitor(progress) as monitor:
        for setup, method, name, variant in monitor.track(planned, "comparing", len(planned)):
            run = Run(task, variant, setup)
            # Methods may share a run, which then has one name.
            folder = Path(out) / "runs" / f"{name}-seed{setup.seed}-{run.name}"
            if not all((folder / file).exists() for file in (NETWORK_FILE, "weights.npz", "history.parquet")):
                run.finish(folder, folder, monitor)
            labels = {"task": task.reading.target, "model": name_of(model), "method": method, "seed": setup.seed}
            done.append((labels | {"run": folder.name}, folder))
    table = trials_table(done)
    with staged(Path(out)) as scratch:
        table.to_parquet(scratch / "comparison.parquet", index=False)
        (scratch / "comparison.md").write_text(markdown(sheet(table)), encoding="utf-8")
    return table
