"""The ISGR paper's Figure 6: m* and k over the epochs."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from graphlaw.figures.isgr_page import model_title, panels
from graphlaw.figures.page import COLOURS


def draw(table: pd.DataFrame) -> Figure:
    title = f"ISGR on {model_title(table['model'].iloc[0])}: the order m* that rose most (dots), and k (lines)"
    figure, tasks = panels(table, title)
    for axes, rows in tasks:
        for place, (seed, own) in enumerate(rows.groupby("seed")):
            colour, lift = COLOURS[place % len(COLOURS)], 0.1 * (place - (rows["seed"].nunique() - 1) / 2)
            label = f"seed {seed}, threshold {own['threshold'].iloc[0]:g}"
            axes.step(own["epoch"], own["k"] + lift, where="post", color=colour, label=label)
            axes.plot(own["epoch"], own["best_order"].astype(float) + lift, ".", color=colour)
        axes.set(xlabel="epoch", ylabel=f"m* and k, on probes of {rows['n'].median():.0f} nodes")
        axes.set_ylim(0, 1.35 * rows[["n", "k"]].to_numpy().max())
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(fontsize=7, frameon=False, loc="upper left", ncols=2)
    return figure
