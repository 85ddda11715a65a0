"""The ISGR paper's Figures 2 and 3: an image classifier's strengths in the course of training."""

import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.isgr_page import model_title, panels, plot_epochs
from graphlaw.figures.page import reduced, seed_count


def draw(table: pd.DataFrame) -> Figure:
    first = table.iloc[0]
    model = "a small " * bool(first["reduced_scale"]) + model_title(first["model"])
    sizes = f"{first['images']:,} images of {first['side']} pixels, {first['samples']} measured"
    note = f"preset {first['preset']}: {sizes}, {seed_count(table)}{reduced(table)}"
    title = f"Interaction strengths of {model} between patches; bands span the seeds"
    figure, sets = panels(table, title, note.replace("; ", "\n"))
    for axes, rows in sets:
        plot_epochs(axes, rows, lambda own: f"accuracy {own['accuracy'].mean():.0%}")
    return figure
