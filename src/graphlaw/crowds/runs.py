"""The recorded runs, each turned so that its corridor lies along x between walls at y = 0 and y = width."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from graphlaw.crowds.recordings import RUNS
from graphlaw.datasets.juelich import read_juelich

HALF_LENGTH = 4.0  # m; all corridors have both walls this far from their middle
BRISK = 1.5  # m/s
BLOCK = 5.0  # s; moments within a block are alike, so they are held out together
VALIDATION_EVERY = 4  # blocks


def read_runs(files: Mapping[str, str | Path]) -> pd.DataFrame:
    """A row for each person and moment, sorted by `moment`. `part` is train, validation or test."""
    people = pd.concat([_read_run(name, file) for name, file in files.items()], ignore_index=True)
    people["moment"] = people.groupby(["run", "time"], sort=False).ngroup()
    return people.sort_values(["moment", "node"], ignore_index=True)


def _read_run(name: str, file: str | Path) -> pd.DataFrame:
    run = RUNS[name]
    people = read_juelich(file, run.unit, run.fps)["nodes"].sort_values(["time", "node"])
    if run.along_y:  # a turn, not a mirror, so that right stays right
        for stem in ("pos", "vel", "heading", "acc"):
            people[f"{stem}_x"], people[f"{stem}_y"] = people[f"{stem}_y"], -people[f"{stem}_x"]
        people["pos_y"] += run.width
    block = (people["time"] // BLOCK).astype(int)
    part = "test" if run.is_test else np.where(block % VALIDATION_EVERY == 1, "validation", "train")
    return people.assign(run=name, width=run.width, block=block, part=part)


def vector(people: pd.DataFrame, name: str) -> np.ndarray:
    return people[[f"{name}_x", f"{name}_y"]].to_numpy().T


def stays_inside(people: pd.DataFrame, seconds: int) -> np.ndarray:
    """Who is between the walls, and could not walk out of them so soon. It does not look at what they went on to do."""
    progress = (people["pos_x"] * people["heading_x"]).to_numpy()
    return (progress >= -HALF_LENGTH) & (progress <= HALF_LENGTH - BRISK * seconds)
