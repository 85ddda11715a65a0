"""A message-passing flow as boxes and arrows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text

from graphlaw.figures.page import FAINT
from graphlaw.flow.skeleton import Flow, is_raw, level_of

LEVEL_COLOURS = ("#f6d7a7", "#b9dcc3", "#b5d2ee")  # graph, node, edge
KEY = (
    "Circles: the data's edge (E), node (V) and graph (U) variables. Boxes: functions on edges (e), nodes (v) and "
    "graphs (u), with their output sizes; the bold one gives the target."
)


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
