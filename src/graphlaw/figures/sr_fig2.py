"""Figure 2: three mechanisms and their flows."""

import json

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graphlaw.figures.flow_chart import KEY, draw_flow
from graphlaw.figures.page import COLOURS, FAINT
from graphlaw.flow.skeleton import Flow

TITLES = {
    "spring": "Masses on springs",
    "circuit": "A resistor circuit",
    "crowd": "Pedestrians (a sketch): flow unknown",
}


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(14, 7), layout="constrained")
    figure.suptitle("Figure 2. Mechanisms on graphs, and their message-passing flows", weight="bold")
    figure.supxlabel(f"{KEY}\nWhere the law is unknown, the search starts from full blocks.", size=9, color=FAINT)
    for (top, bottom), row in zip(figure.subplots(2, len(table)).T, table.to_dict("records"), strict=True):
        snapshot = {name: np.array(values) for name, values in json.loads(row["snapshot"]).items()}
        _draw_graph(top, snapshot) if snapshot else _sketch_crowd(top)
        top.set(title=TITLES[row["system"]], xticks=[], yticks=[])
        top.margins(0.15)
        top.spines[:].set_color("#cccccc")
        draw_flow(bottom, Flow.from_json(row["layers"]))
        bottom.set_xlabel(row["law"], size=8)
    return figure


def _draw_graph(axes: Axes, snapshot: dict[str, np.ndarray]) -> None:
    of_nodes, of_edges = ("m", "k") if "m" in snapshot else ("V", "R")
    angles = np.linspace(0, 2 * np.pi, len(snapshot[of_nodes]), endpoint=False)
    pos = snapshot.get("pos", np.array([np.sin(angles), np.cos(angles)]))
    for j, i, value in zip(snapshot["sender"], snapshot["receiver"], snapshot[of_edges], strict=True):
        if j < i:
            axes.plot(*pos[:, [i, j]], color=FAINT, linewidth=1)
            plate = {"facecolor": "white", "linewidth": 0, "pad": 1}
            axes.annotate(f"{of_edges} = {value:.2f}", pos[:, [i, j]] @ (0.54, 0.46), size=7, ha="center", bbox=plate)
    axes.scatter(pos[0], pos[1], s=150, color=COLOURS[0], zorder=3)
    for spot, value in zip(pos.T, snapshot[of_nodes], strict=True):
        axes.annotate(f"{of_nodes} = {value:z.2f}", spot, (0, 10), textcoords="offset points", ha="center", size=9)


def _sketch_crowd(axes: Axes) -> None:
    x, y = np.meshgrid(np.arange(5.0), np.arange(3.0)) + np.random.default_rng(0).uniform(-0.25, 0.25, (2, 3, 5))
    for lane, way in enumerate((1, -1, 1)):
        axes.scatter(x[lane], y[lane], s=150, color=COLOURS[way < 0])
        axes.quiver(x[lane], y[lane], np.full(5, way), np.zeros(5), color=COLOURS[way < 0], scale=12)
    axes.hlines([-0.6, 2.6], -0.5, 4.5, color="black")
