"""Figure 4 as plain text, for a terminal."""

import textwrap

import pandas as pd

from graphlaw.figures.page import SYSTEM_TITLES, scale_note

FORMULA_WIDTH = 120


def summary(table: pd.DataFrame) -> str:
    lines = [f"Laws found ({scale_note(table)})"]
    for system, rows in table.groupby("system", sort=False):
        lines += ["", f"{system}: {SYSTEM_TITLES[str(system)]}"]
        for (method, engine), runs in rows.groupby(["method", "engine"], sort=False):
            best = runs[runs["chosen"]].iloc[0]
            formula = textwrap.shorten(best["rounded"], FORMULA_WIDTH, placeholder=" ...")
            exact = f"exact {runs['exact'].sum()}/{len(runs)}"
            lines.append(f"  {method:<6} {engine:<6}  R² {best['r2']:>9.4g}  {exact}  {formula}")
    return "\n".join(lines) + "\n"
