"""The ISGR paper's results that need no data: Figures 1, 8 and 9."""

import numpy as np
import pandas as pd
import torch

from graphlaw.interactions.theory import expected_strength
from graphlaw.results.labelled import Files, Runs
from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.wiring import Wiring

SIZES = (10, 20, 50, 100, 200)
DRAWN_K = 3


def expected_table(runs: Runs, files: Files) -> pd.DataFrame:
    """F(m) for several n, from the run's `first_order`."""
    first = runs[0]["first_order"]
    return pd.concat([expected_strength(n, first).assign(n=n, first_order=first) for n in SIZES], ignore_index=True)


def construction_table(runs: Runs, files: Files) -> pd.DataFrame:
    """A row for each edge of phenol, C₆H₆O, as the networks' kNN and full wiring make them."""
    elements, positions = _phenol()
    batch = Batch.of(torch.ones(len(elements), 1), torch.from_numpy(positions).float())
    tables = []
    for name, wiring in ((f"knn:{DRAWN_K}", Wiring("knn", DRAWN_K)), ("full", Wiring("full"))):
        table: dict[str, object] = {"construction": name}
        for end, atoms in zip(("source", "target"), wiring(batch).edge_index.numpy(), strict=True):
            table |= {end: atoms, f"{end}_element": elements[atoms]}
            table |= {f"{end}_x": positions[atoms, 0], f"{end}_y": positions[atoms, 1]}
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def _phenol() -> tuple[np.ndarray, np.ndarray]:
    """Flat, from the usual bond lengths in Å: C-C 1.39, C-H 1.08, C-O 1.37, and O-H 0.96 at 109°."""
    spokes = np.exp(2j * np.pi * np.arange(6) / 6)
    oxygen = 1.39 + 1.37
    atoms = np.array(
        [*1.39 * spokes, *(1.39 + 1.08) * spokes[1:], oxygen, oxygen - 0.96 * np.exp(np.radians(-109) * 1j)]
    )
    return np.array(list("CCCCCCHHHHHOH")), np.column_stack([atoms.real, atoms.imag])
