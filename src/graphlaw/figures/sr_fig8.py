"""Figure 8: a moment of each pedestrian flow."""

import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.page import COLOURS, FAINT, FLOW_TITLES

WALLS = (-4, 4)


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 8), layout="constrained")
    figure.suptitle("Figure 8. Heads, and their way in the next half second at the present velocity", weight="bold")
    figure.supxlabel("Pedestrian Dynamics Data Archive, Forschungszentrum Jülich, CC BY 4.0", size=9, color=FAINT)
    grid = figure.subplots(table["flow"].nunique(), squeeze=False)[:, 0]
    for axes, (flow, people) in zip(grid, table.groupby("flow", sort=False), strict=True):
        first, colours = people.iloc[0], [COLOURS[int(way < 0)] for way in people["heading_x"]]
        axes.scatter(people["pos_x"], people["pos_y"], s=60, color=colours)
        arrows = (people[name] for name in ("pos_x", "pos_y", "vel_x", "vel_y"))
        axes.quiver(*arrows, color=colours, angles="xy", scale_units="xy", scale=2, width=0.003)
        axes.hlines([0, first["width"]], *WALLS, color="black", linewidth=2)
        axes.margins(0.08)
        title = f"{FLOW_TITLES[str(flow)]}: {first['run']} at {first['time']:.1f} s"
        axes.set(title=title, aspect="equal", xlabel="m", ylabel="m")
    return figure
