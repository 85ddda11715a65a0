"""The ISGR paper's Figure 7: strengths in the course of training with ISGR."""

import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from graphlaw.figures.isgr_page import model_title, panels, plot_strengths


def draw(table: pd.DataFrame) -> Figure:
    figure, tasks = panels(
        table, f"Interaction strengths of {model_title(table['model'].iloc[0])} under ISGR, by epoch"
    )
    for axes, rows in tasks:
        for epoch, own in rows.groupby("epoch"):
            colour = colormaps["viridis"](0.85 * own["epoch"].iloc[0] / max(rows["epoch"].max(), 1))
            plot_strengths(axes, own, f"epoch {epoch}, k = {own['k'].iloc[0]}", colour, dashed=epoch == 0)
        axes.set_ylim(bottom=0)
        axes.legend(fontsize=8, frameon=False)
    return figure
