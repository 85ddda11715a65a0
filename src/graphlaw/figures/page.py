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
COLOURS = ("#1f5fa8", "#c4561d", "#0b6e4f", "#7b3f98", "#8a7400")
METHOD_TITLES = {"symdl": "SymDL", "fullgn": "FullGN", "paper": 'paper ("Ours")'}
SCORES = {"paper": "As printed (paper)", "flow": "Repaired (flow)"}
FLOW_TITLES = {"one_way": "One-way flow", "two_way": "Two-way flow"}


def reduced(table: pd.DataFrame) -> str:
    return "; REDUCED SCALE, not the paper's settings" * bool(table["reduced_scale"].iloc[0])


def seed_count(table: pd.DataFrame) -> str:
    count = table["seed"].nunique()
    return f"{count} seed{'s' * (count != 1)}"


def scale_note(table: pd.DataFrame) -> str:
    """The scale that a result was computed at, to stand on the result itself."""
    first = table.iloc[0]
    seeds = f", {seed_count(table)}" if "seed" in table else ""
    return f"preset {first['preset']}: {first['pairs']:,} pairs{seeds}{reduced(table)}"


def save(figure: "Figure", paths: Iterable[str | Path]) -> None:
    """Without a date inside, so that the same table gives the same file."""
    for path in map(Path, paths):
        figure.savefig(path, dpi=130, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)
