"""Figure 5: the message-passing flows that the search found."""

import pandas as pd
from matplotlib.figure import Figure

from graphlaw.figures.flow_chart import KEY, draw_flow
from graphlaw.figures.page import BAD, FAINT, GOOD, SYSTEM_TITLES, scale_note
from graphlaw.flow.skeleton import Flow


def draw(table: pd.DataFrame) -> Figure:
    shown = table[table["shown"].astype(bool)]
    systems, methods = list(shown["system"].unique()), list(shown["method"].unique())
    figure = Figure(figsize=(max(3.4 * len(systems), 12), 3.2 * len(methods) + 1), layout="constrained")
    if shown.empty:
        figure.suptitle("Figure 5 needs the method paper or flow")
        return figure
    figure.suptitle(f"Figure 5. Learned flows at λ = {shown['penalty'].iloc[0]} ({scale_note(shown)})", weight="bold")
    figure.supxlabel(f"{KEY}\nEach panel shows the commonest flow among seeds.", size=9, color=FAINT)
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
