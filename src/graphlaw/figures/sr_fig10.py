"""Figure 10: the best score so far, of pruning and of a random search."""

import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.page import COLOURS, FAINT, SCORES, scale_note

AXES = {"paper": "RMSE / std + λc", "flow": "log(error + 0.03) + λc"}


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(12, 4.8), layout="constrained")
    figure.suptitle(f"Figure 10. Pruning and random search on the circuit\n({scale_note(table)})", weight="bold")
    figure.supxlabel(
        "A line for each seed. A star: from here on, the best flow is the minimal one.", size=9, color=FAINT
    )
    grid = figure.subplots(1, table["method"].nunique(), squeeze=False)[0]
    for axes, (method, rows) in zip(grid, table.groupby("method", sort=False), strict=True):
        for (search, seed), own in rows.groupby(["search", "seed"]):
            colour, best = COLOURS[search == "random"], own["score"].cummin()
            label = search if seed == rows["seed"].min() else None
            axes.step(own["seconds"], best, where="post", color=colour, label=label, alpha=0.8)
            records = own[own["score"] == best]
            star = records[records["minimal"][::-1].cummin()[::-1]][:1]
            axes.plot(star["seconds"], star["score"], "*", color=colour, markersize=13)
        axes.set(title=SCORES[str(method)], xscale="log", xlabel="seconds of one core", ylabel=AXES[str(method)])
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    return figure
