"""The ISGR paper's Figures 1 and 8: F(m)."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.page import COLOURS

TITLES = {3: "Figure 1. F(m) from order 3", 2: "Figure 8. F(m) from order 2, with the empty set as an input"}


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.suptitle(TITLES[table["first_order"].iloc[0]], weight="bold")
    plain, logarithmic = figure.subplots(1, 2)
    for colour, (n, own) in zip(COLOURS, table.groupby("n"), strict=False):
        plain.plot(own["ratio"], own["strength"], ".-", color=colour, label=f"n = {n}")
        logarithmic.plot(own["ratio"], own["log_f"] / np.log(10), color=colour)
    for axes, label in ((plain, "F(m), as a share of all orders"), (logarithmic, "log₁₀ F(m)")):
        axes.set(xlabel="m/n", ylabel=label)
        axes.spines[["top", "right"]].set_visible(False)
    plain.legend(frameon=False)
    return figure
