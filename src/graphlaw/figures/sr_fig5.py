"""Figure 5: the message-passing flows that the search found."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text

from graphlaw.figures.page import BAD, FAINT, GOOD, SYSTEM_TITLES, scale_note
from graphlaw.flow.skeleton import Flow, is_raw, level_of

LEVEL_COLOURS = ("#f6d7a7", "#b9dcc3", "#b5d2ee")  # graph, node, edge


def draw(table: pd.DataFrame) -> Figure:
    shown = table[table["shown"].astype(bool)]
    systems, methods = list(shown["system"].unique()), list(shown["method"].unique())
    figure = Figure(figsize=(max(3.4 * len(systems), 12), 3.2 * len(methods) + 1), layout="constrained")
    if shown.empty:
        figure.suptitle("Figure 5 needs the method paper or flow")
        return figure
    figure.suptitle(f"Figure 5. Learned flows at λ = {shown['penalty'].iloc[0]} ({scale_note(shown)})", weight="bold")
    figure.supxlabel(
        "Circles: the data's edge (E) and node (V) variables. Boxes: functions on edges (e), nodes (v) and graphs (u), "
        "with their output sizes.\nEach panel shows the commonest flow among seeds; the bold box gives the target.",
        size=9,
        color=FAINT,
    )
    grid = figure.subplots(len(methods), len(systems), squeeze=False)
    for row, method in zip(grid, methods, strict=True):
        for axes, system in zip(row, systems, strict=True):
            runs = shown[(shown["method"] == method) & (shown["system"] == system)]
            common = runs[runs["flow"] == runs["flow"].mode()[0]].iloc[0]
            draw_flow(axes, Flow.from_json(common["layers"]))
            axes.set_title(f"{method}: {SYSTEM_TITLES[system]}", size=11)
            tally = f"complexity {common['complexity']}; minimal in {runs['minimal'].sum()} of {len(runs)}"
            axes.set_xlabel(tally, color=GOOD if common["minimal"] else BAD)
    return figure


def draw_flow(axes: Axes, flow: Flow) -> None:
    """Graphs, nodes and edges each have a lane, and layers follow one another from the left."""
    boxes: dict[str, Text] = {}

    def place(name: str, column: float, label: str, style: str, weight: float = 0.8) -> None:
        frame = {"boxstyle": style, "facecolor": LEVEL_COLOURS[level_of(name)], "linewidth": weight}
        boxes[name] = axes.text(column, -level_of(name), label, ha="center", va="center", bbox=frame, zorder=3)

    for source in dict.fromkeys(source for _, source in flow.connections if is_raw(source)):
        place(source, 0, source, "circle")
    for layer in flow.layers:
        column = 1 + max((boxes[source].get_position()[0] for source in layer.inputs), default=0)
        while (column, -layer.level) in [box.get_position() for box in boxes.values()]:
            column += 1
        place(layer.name, column, f"{layer.name}: {layer.size}", "round", 2.0 if layer is flow.output else 0.8)
    spots = np.array([box.get_position() for box in boxes.values()])
    for name, source in flow.connections:
        start, end = (np.array(boxes[box].get_position()) for box in (source, name))
        across = np.array([1, -1]) * (end - start)[::-1]
        # An arrow that would run through a box goes round it.
        bend = 0.4 * any(start[0] < spot[0] < end[0] and (spot - start) @ across == 0 for spot in spots)
        arrow = FancyArrowPatch(
            tuple(start),
            tuple(end),
            patchA=boxes[source].get_bbox_patch(),
            patchB=boxes[name].get_bbox_patch(),
            connectionstyle=f"arc3,rad={bend}",
            arrowstyle="-|>",
            mutation_scale=12,
            color=FAINT,
            zorder=4,
        )
        axes.add_patch(arrow)
        if op := dict(flow[name].aggregators).get(source):
            x, y = (start + end + bend * across) / 2
            plate = {"facecolor": "white", "linewidth": 0, "pad": 1}
            axes.text(x, y, op, size=8, ha="center", va="center", bbox=plate, zorder=5)
    axes.set(xlim=(-0.45, spots[:, 0].max() + 0.55), ylim=(-2.4, 0.4), xticks=[], yticks=[])
    axes.spines[:].set_color("#cccccc")
