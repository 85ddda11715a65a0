"""What all figures share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GOOD, BAD, FAINT = "#0b6e4f", "#b23a1e", "#666666"
SYSTEM_TITLES = {
    "spring": "Mechanics (simple)",
    "spring_com": "Mechanics (complex)",
    "circuit": "Electricity",
    "heat": "Thermology (simple)",
    "heat_source": "Thermology (complex)",
}


def scale_note(table: pd.DataFrame) -> str:
    """The scale that a result was computed at, to stand on the result itself."""
    first = table.iloc[0]
    note = f"preset {first['preset']}: {first['pairs']:,} pairs, {table['seed'].nunique()} seed(s)"
    return note + "; REDUCED SCALE, not the paper's settings" * bool(first["reduced_scale"])


def save(figure: "Figure", paths: Iterable[str]) -> None:
    """Without a date inside, so that the same table gives the same file."""
    for path in map(Path, paths):
        figure.savefig(path, dpi=130, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
