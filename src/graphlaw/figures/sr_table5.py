"""Table 5: success rates at each λ."""

import pandas as pd

from graphlaw.figures.page import SYSTEM_TITLES, scale_note
from graphlaw.figures.sheet import Sheet

CLOSE = 0.99
LEGEND = (
    "Seeds that succeed, with the paper's in brackets. A flow is right if it is one of the system's minimal flows,"
    f" and a formula if it is recovered exactly; a close one has a test R² of at least {CLOSE}."
)
TITLES = {"paper": "the paper's score, RMSE + λc (method paper)", "flow": "our score, log(error) + λc (method flow)"}


def sheet(table: pd.DataFrame) -> Sheet:
    table, tables = table.assign(close=table["r2"] >= CLOSE), {}
    counted = [("right flows", "minimal", "paper_flows"), ("right formulas", "exact", "paper_formulas")]
    for method, runs in table.groupby("method", sort=False):
        rows = [["System", "Counted", *(f"λ = {penalty:g}" for penalty in sorted(set(runs["penalty"])))]]
        for system, own in runs.groupby("system", sort=False):
            for title, column, printed in (*counted, ("close formulas", "close", "")):
                cells = (_cell(one, column, printed * (method == "paper")) for _, one in own.groupby("penalty"))
                rows.append([SYSTEM_TITLES[str(system)], title, *cells])
        tables[f"Table 5. Success with {TITLES[str(method)]}"] = rows
    return Sheet([f"{scale_note(table)}; engine {table['engine'].iloc[0]}", LEGEND], tables)


def _cell(runs: pd.DataFrame, column: str, printed: str) -> str:
    theirs = runs.filter([printed]).dropna()[:1].to_numpy().ravel()
    return f"{runs[column].sum()}/{len(runs)}" + "".join(f" ({count}/10)" for count in theirs)
