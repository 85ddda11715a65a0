"""Figure 9: the baselines' fixed flows."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.flow_chart import KEY, draw_flow
from graphlaw.figures.page import FAINT, METHOD_TITLES, SYSTEM_TITLES
from graphlaw.flow.skeleton import Flow


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(4 * len(table), 4), layout="constrained")
    figure.suptitle("Figure 9. The flows of SymDL and FullGN", weight="bold")
    note = f"{KEY} An arrow from a finer level without a name has a learned aggregator."
    figure.supxlabel(textwrap.fill(note, 160), size=9, color=FAINT)
    for axes, row in zip(figure.subplots(1, len(table)), table.to_dict("records"), strict=True):
        draw_flow(axes, Flow.from_json(row["layers"]))
        axes.set_title(f"{METHOD_TITLES[row['method']]}: {SYSTEM_TITLES[row['system']]}", size=11)
    return figure
