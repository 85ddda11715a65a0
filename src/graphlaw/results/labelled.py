"""Most results are their runs' tables, end to end."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

Runs = Sequence[Mapping[str, Any]]  # each run's labels, such as system, method and seed
Files = Sequence[str | Path]  # one for each run


def labelled(runs: Runs, files: Files) -> pd.DataFrame:
    parts = [pd.read_parquet(file).assign(**run) for run, file in zip(runs, files, strict=True)]
    return pd.concat(parts, ignore_index=True)


def of_figure(runs: Runs, files: Files) -> pd.DataFrame:
    """Of files that serve several figures, the rows of the one that the runs' label `figure` names."""
    table = labelled([{name: label for name, label in run.items() if name != "figure"} for run in runs], files)
    return table[table["figure"] == runs[0]["figure"]]
