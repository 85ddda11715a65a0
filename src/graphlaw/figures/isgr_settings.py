"""The ISGR paper's Tables 3 and 4: the settings of DIGL and of SDRF."""

import json
from typing import Any

import pandas as pd

from graphlaw.figures.isgr_page import model_title, scale_note
from graphlaw.figures.sheet import Sheet

NAMES = {"alpha": "α", "top": "k", "epsilon": "ε", "iterations": "iterations", "tau": "τ", "bound": "C⁺"}
TITLES = {"digl": "Table 3. Settings of DIGL", "sdrf": "Table 4. Settings of SDRF"}


def sheet(table: pd.DataFrame) -> Sheet:
    rows = [["Task", "Model", "The paper's", *(f"Seed {seed}" for seed in table["seed"].unique()), "Edges"]]
    for (data, model), runs in table.groupby(["data", "model"], sort=False):
        chosen, printed = runs[runs["chosen"]], runs["settings"].iloc[0]
        cells = ("the paper's" if one == printed else _text(json.loads(one)) for one in chosen["settings"])
        density = f"{chosen['density'].mean():.2f}"
        rows.append([str(data), model_title(str(model)), _text(json.loads(printed)), *cells, density])
    legend = (
        f"Each seed tries {table['variant'].nunique()} setting(s), the paper's and then random ones, and keeps the"
        " best on its validation data. Edges is the share of pairs that the kept ones join."
    )
    return Sheet([scale_note(table), legend], {TITLES[table["method"].iloc[0]]: rows})


def _text(settings: dict[str, Any]) -> str:
    return ", ".join(f"{NAMES[name]} {value:g}" for name, value in settings.items() if value is not None)
