"""Figure 6: the search on the circuit, trial by trial, and the flow after each step."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graphlaw.figures.flow_chart import KEY, draw_flow
from graphlaw.figures.page import COLOURS, FAINT, SCORES, scale_note
from graphlaw.flow.skeleton import Flow, found_row

STEPS = ("blocks", "layers", "inputs", "sizes")


def draw(table: pd.DataFrame) -> Figure:
    table = table[table["seed"] == table["seed"].iloc[0]]
    figure = Figure(figsize=(14, 5 * table["method"].nunique() + 0.8), layout="constrained")
    figure.suptitle(f"Figure 6. The search on the circuit ({scale_note(table)})", weight="bold")
    figure.supxlabel(
        f"Large dots were accepted. A step's score counts its own kind of part.\n{KEY}", size=9, color=FAINT
    )
    parts = figure.subfigures(table["method"].nunique(), squeeze=False)[:, 0]
    for part, (method, trace) in zip(parts, table.groupby("method", sort=False), strict=True):
        part.suptitle(f"{SCORES[str(method)]}, λ = {trace['penalty'].iloc[0]}")
        top, bottom = part.subfigures(2)
        trials = trace[trace["step"] != "result"].reset_index(drop=True)
        error = "RMSE / std" if method == "paper" else "relative error"
        for axes, column in zip(top.subplots(1, 3), ("error", "complexity", "score"), strict=True):
            _plot_trials(axes, trials, column)
            axes.set(ylabel=error if column == "error" else column, yscale="log" if column == "error" else "linear")
        for axes, step in zip(bottom.subplots(1, len(STEPS)), STEPS, strict=True):
            # Sizes are tried one layer at a time, and only the result has them all.
            row = found_row(trace if step == "sizes" else trace[trace["step"] == step])
            draw_flow(axes, Flow.from_json(row["layers"]))
            axes.set_xlabel(f"after {step}: complexity {row['complexity']}")
    return figure


def _plot_trials(axes: Axes, trials: pd.DataFrame, column: str) -> None:
    for step, own in trials.groupby("step", sort=False):
        sizes = [60 if accepted else 12 for accepted in own["accepted"]]
        axes.scatter(own.index + 1, own[column], s=sizes, color=COLOURS[STEPS.index(str(step))], label=step)
    axes.set_xlabel("flows tried")
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    if column == "complexity":
        axes.legend(fontsize=8, frameon=False)
