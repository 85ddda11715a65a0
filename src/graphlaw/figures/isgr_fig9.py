"""The ISGR paper's Figure 9: two graphs of one molecule."""

import pandas as pd
from matplotlib.figure import Figure

ELEMENTS = {"C": "#9a9a9a", "H": "#f4f4f4", "O": "#e2725b"}


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    figure.suptitle("Figure 9. Graphs of phenol, C₆H₆O, from usual bond lengths", weight="bold")
    for axes, (name, edges) in zip(figure.subplots(1, 2), table.groupby("construction", sort=False), strict=True):
        x, y = (edges[[f"source_{axis}", f"target_{axis}"]].to_numpy().T for axis in "xy")
        axes.plot(x, y, color="#1f5fa8", linewidth=0.8, alpha=0.5)
        for atom in edges.drop_duplicates("target").to_dict("records"):
            frame = {"boxstyle": "circle", "facecolor": ELEMENTS[atom["target_element"]]}
            axes.text(atom["target_x"], atom["target_y"], atom["target_element"], ha="center", va="center", bbox=frame)
        axes.set(title=f"{name}: {len(edges)} directed edges" + ", ties kept" * (name != "full"), aspect="equal")
        axes.margins(0.08)
        axes.set_axis_off()
    return figure
