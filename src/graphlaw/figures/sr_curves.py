"""Figures 11 to 13: learning curves on the springs."""

import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.page import COLOURS, FAINT, SCORES, scale_note

TITLES = {
    "fig11": "Figure 11. Learning curves by flow",
    "fig12": "Figure 12. Learning curves by the size of the message",
    "fig13": "Figure 13. Learning curves with and without softmax",
}
MEASURES = {"rmse": "RMSE / std", "mape": "MAPE", "error": "relative error"}


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(13, 3.3 * table["method"].nunique() + 1), layout="constrained")
    figure.suptitle(f"{TITLES[table['figure'].iloc[0]]}\n({scale_note(table)})", weight="bold")
    figure.supxlabel(
        "On validation data of Mechanics (simple). Lines: medians of seeds; bands: their range.", size=9, color=FAINT
    )
    grid = figure.subplots(table["method"].nunique(), len(MEASURES), squeeze=False)
    for row, (method, runs) in zip(grid, table.groupby("method", sort=False), strict=True):
        for axes, (measure, title) in zip(row, MEASURES.items(), strict=True):
            for colour, (case, own) in zip(COLOURS, runs.groupby("case", sort=False), strict=False):
                by_step = own.groupby("step")[measure].agg(["median", "min", "max"])
                ends = own.groupby("seed")["aggregator"].last()
                found = f", ends in sum in {(ends == 'sum').sum()} of {len(ends)}" * (case == "softmax")
                axes.plot(by_step["median"], color=colour, label=f"{case}{found}")
                axes.fill_between(by_step.index, by_step["min"], by_step["max"], color=colour, alpha=0.15, linewidth=0)
            axes.set(title=SCORES[str(method)], xlabel="step", ylabel=title, yscale="log")
            axes.spines[["top", "right"]].set_visible(False)
        row[-1].legend(fontsize=8, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure
