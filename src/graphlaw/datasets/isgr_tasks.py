"""The five tasks of the ISGR paper, and the files that each may come from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from graphlaw.datasets.molecules import read_molecules
from graphlaw.datasets.sources import local_copy
from graphlaw.datasets.springs import SPRINGS
from graphlaw.datasets.systems import simulate
from graphlaw.errors import InputError


@dataclass(frozen=True)
class Source:
    file: str | None  # None for a simulation
    target: str
    label: str  # it stands on every result


# The first that is present serves, and the very first can be downloaded.
SOURCES = {
    "newtonian": [Source(None, "acc", "Newtonian dynamics")],
    "md": [
        Source("iso17/reference.db", "atomic_forces", "ISO17 forces, eV/Å"),
        Source("rmd17.extxyz", "forces", "rMD17 forces, kcal/mol/Å (STAND-IN for ISO17)"),
    ],
    "hamiltonian": [Source(None, "energy", "Hamiltonian dynamics")],
    "qm7": [
        Source("qm7.mat", "atomization_energy", "QM7, kcal/mol"),
        Source("qm7.extxyz", "atomization_energy", "QM7 (a copy), kcal/mol"),
    ],
    "qm8": [
        Source("gdb8_22k_elec_spec.txt", "E1_CC2", "QM8, Hartree"),
        Source("qm8.extxyz", "E1_CC2", "QM8 (a copy), Hartree"),
    ],
}
NODE_TASKS = ("newtonian", "md")


def located(task: str, folder: str | Path) -> tuple[Source, Path | None]:
    """A task's source and its file, in the folder `molecules` of `folder`."""
    for source in SOURCES[task]:
        if source.file is None:
            return source, None
        if file := local_copy(f"molecules/{source.file}", folder):
            return source, file
    official, copy = SOURCES[task]
    raise InputError(f"the task {task} needs {official.file} or {copy.file} in {Path(folder) / 'molecules'}")


def task_tables(task: str, folder: str | Path, graphs: int | None = None) -> dict[str, pd.DataFrame]:
    """All of a task's graphs, or so many: molecules drawn at random, or frames simulated. There is no edges table."""
    source, file = located(task, folder)
    if file is None:
        return {name: table for name, table in simulate(task, graphs).items() if name != "edges"}
    tables = read_molecules(file, source.target)
    kept = np.random.default_rng(0).permutation(tables["nodes"]["graph"].unique())[:graphs]
    return {name: table[table["graph"].isin(kept)] for name, table in tables.items()}


def most_nodes(task: str) -> int:
    """Enough for a plan to tell which fixed k would be full connection. Every molecule task has 19 atoms or more."""
    return max(SPRINGS[task].nodes) if task in SPRINGS else 19
