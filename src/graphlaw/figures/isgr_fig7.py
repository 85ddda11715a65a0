"""The ISGR paper's Figure 7: strengths in the course of training with ISGR."""

import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.isgr_page import model_title, panels, plot_epochs


def draw(table: pd.DataFrame) -> Figure:
    """Each seed keeps other epochs, so the picture shows the first."""
    table = table[table["seed"] == table["seed"].iloc[0]]
    figure, tasks = panels(
        table, f"Interaction strengths of {model_title(table['model'].iloc[0])} under ISGR, by epoch"
    )
    for axes, rows in tasks:
        plot_epochs(axes, rows, lambda own: f"k = {own['k'].iloc[0]}")
    return figure
