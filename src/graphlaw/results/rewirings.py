"""Finished runs of a comparison as a table, and whether ISGR beats its controls."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from graphlaw.claims.judging import paired
from graphlaw.rewiring.variants import CONTROLS, SETTINGS
from graphlaw.storage import NETWORK_FILE

LABELS = ("task", "data", "model", "seed", "settings", "preset", "graphs", "reduced_scale")


def trials_table(runs: Iterable[tuple[Mapping[str, Any], str | Path]]) -> pd.DataFrame:
    """A row for each run's labels (`task`, `model`, `method`, `seed`, ...) and folder. `chosen` is by validation."""
    rows = []
    for labels, folder in runs:
        stored = json.loads((Path(folder) / NETWORK_FILE).read_text(encoding="utf-8"))
        wiring, history = stored["wiring"], pd.read_parquet(Path(folder) / "history.parquet")
        row = {**labels, **stored["scores"], "k": wiring["k"] if wiring["edges"] == "knn" else None}
        row["settings"] = json.dumps({name: wiring[name] for name in SETTINGS[wiring["rewire"]]})
        row |= {"vector": stored["spec"]["equivariant"], "epochs": len(history), "best_epoch": stored["epoch"]}
        rows.append(row | history[["seconds", "measuring"]].sum().to_dict())
    table = pd.DataFrame(rows).astype({"k": "Int64", "test_error": float})
    best = table.groupby(["task", "model", "method", "seed"])["validation_error"].idxmin()
    return table.assign(chosen=table.index.isin(best))


def of_chosen(trials: pd.DataFrame, files: Iterable[str | Path]) -> pd.DataFrame:
    """The tables of the chosen runs, given a file for every run, each with its run's labels."""
    parts = [
        pd.read_parquet(file).assign(**{name: run[name] for name in LABELS})
        for run, file in zip(trials.to_dict("records"), files, strict=True)
        if run["chosen"]
    ]
    return pd.concat(parts, ignore_index=True)


def steps_table(trials: pd.DataFrame, folders: Iterable[str | Path]) -> pd.DataFrame:
    """A row for each measurement of the chosen ISGR runs. The highest order is the probes' size `n`."""
    rows = of_chosen(trials, [Path(folder) / "strengths.parquet" for folder in folders])
    steps = rows.drop_duplicates(["task", "model", "seed", "epoch"], keep="last").drop(columns="strength")
    threshold = [json.loads(settings)["threshold"] for settings in steps["settings"]]
    return steps.rename(columns={"order": "n"}).assign(threshold=threshold)


def verdict(rows: pd.DataFrame) -> str | None:
    """Whether ISGR's test error is below both controls', for one task and model; None without these methods.

    "yes" takes a one-sided paired t-test over seeds against each, and "no" a mean that is not below both.
    """
    errors = rows[rows["chosen"]].pivot_table(index="seed", columns="method", values="test_error")
    if not {"isgr", *CONTROLS} <= set(errors):
        return None
    return {True: "yes", False: "no", None: "unclear"}[paired(errors[list(CONTROLS)].sub(errors["isgr"], axis="index"))]
