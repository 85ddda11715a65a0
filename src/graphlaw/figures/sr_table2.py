"""Table 2: the time of each stage."""

import pandas as pd

from graphlaw.figures.page import METHOD_TITLES, SYSTEM_TITLES, scale_note, seed_count
from graphlaw.figures.sheet import Sheet, spread

LEGEND = (
    "Seconds of one core, mean ± standard deviation over seeds, without start-up and reading but with PySR's start. In"
    " brackets are the paper's minutes (min), from other hardware and far longer trainings. Stage 1 is the search for a"
    " flow; for SymDL and FullGN, two short trainings that settle the aggregators. Stage 2 is all that follows."
)
STAGES = {"stage1": "stage 1", "stage2": "stage 2", "total": "total"}


def sheet(table: pd.DataFrame) -> Sheet:
    tables = {}
    for engine, runs in table.groupby("engine", sort=False):
        systems = list(runs["system"].unique())
        rows = [["Method", *(SYSTEM_TITLES[system] for system in systems)]]
        for method, own in runs.groupby("method", sort=False):
            for stage, title in STAGES.items():
                if own[f"{stage}_seconds"].notna().any():
                    cells = (_cell(own[own["system"] == system], stage) for system in systems)
                    rows.append([f"{METHOD_TITLES.get(str(method), str(method))}, {title}", *cells])
        tables[f"Table 2. Running times with {engine}, {seed_count(runs)}"] = rows
    return Sheet([scale_note(table), LEGEND], tables)


def _cell(runs: pd.DataFrame, stage: str) -> str:
    printed = runs[f"paper_{stage}_minutes"].dropna()
    return spread(runs[f"{stage}_seconds"]) + "".join(f" ({minutes:.0f} min)" for minutes in printed[:1])
