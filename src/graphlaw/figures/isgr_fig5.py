"""The ISGR paper's Figures 5 and 10: strengths before and after training."""

import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.isgr_page import model_title, panels, plot_strengths
from graphlaw.figures.page import COLOURS


def draw(table: pd.DataFrame) -> Figure:
    figure, tasks = panels(table, "Interaction strengths, trained (J) and untrained (J_D); bands span the seeds")
    for axes, rows in tasks:
        for place, (model, own) in enumerate(rows.groupby("model", sort=False)):
            for untrained, part in own.groupby(own["epoch"] == 0):
                label = f"{model_title(str(model))}, {'J_D' if untrained else 'J'}"
                plot_strengths(axes, part, label, COLOURS[place % len(COLOURS)], bool(untrained))
        axes.set_ylim(bottom=0)
        axes.legend(fontsize=8, frameon=False)
    return figure
