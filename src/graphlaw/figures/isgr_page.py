"""What the ISGR paper's tables and figures share."""

from collections.abc import Callable, Iterator
from textwrap import fill
from typing import TYPE_CHECKING

import pandas as pd

from graphlaw.figures.page import reduced, seed_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def model_title(model: str) -> str:
    return {"egnn": "EGNN", "molformer": "Molformer", "resnet": "ResNet", "mixer": "MLP-Mixer"}.get(model, model)


def scale_note(table: pd.DataFrame) -> str:
    """The scale that a result of the workflow was computed at, to stand on the result itself."""
    if "preset" not in table:
        return ""
    first = table.iloc[0]
    graphs = "all graphs" if pd.isna(first["graphs"]) else f"{first['graphs']:,.0f} graphs"
    note = f"preset {first['preset']}: {graphs} of each task, {seed_count(table)}"
    return note + reduced(table)


def panels(
    table: pd.DataFrame, title: str, note: str | None = None
) -> tuple["Figure", Iterator[tuple["Axes", pd.DataFrame]]]:
    """A figure with a panel for each task, and each panel with its rows."""
    from matplotlib.figure import Figure

    tasks = [rows for _, rows in table.groupby("task", sort=False)]
    across = 2 if len(tasks) == 4 else min(len(tasks), 3)
    down = -(-len(tasks) // across)
    figure = Figure(figsize=(max(4.6 * across, 7), 3.5 * down + 0.8), layout="constrained")
    figure.suptitle(f"{fill(title, max(52 * across, 80))}\n{note or scale_note(table)}", fontsize=10)
    axes = [figure.add_subplot(down, across, place + 1) for place in range(len(tasks))]
    for one, rows in zip(axes, tasks, strict=True):
        one.set_title(rows["data"].iloc[0], fontsize=10)
        one.spines[["top", "right"]].set_visible(False)
    return figure, zip(axes, tasks, strict=True)


def plot_strengths(axes: "Axes", rows: pd.DataFrame, label: str, colour: object, dashed: bool) -> None:
    """The mean over seeds, in a band from the lowest to the highest."""
    by_ratio = rows.groupby("ratio")["strength"].agg(["mean", "min", "max"])
    axes.plot(by_ratio["mean"], "--" if dashed else "o-", color=colour, label=label, markersize=3)
    axes.fill_between(by_ratio.index, by_ratio["min"], by_ratio["max"], color=colour, alpha=0.12, linewidth=0)
    n = round(rows["order"].iloc[0] / rows["ratio"].iloc[0])
    axes.set(xlabel=f"m/n, and the order m for n = {n}", ylabel="J(m)")
    orders = range(n, 1, -max(2, n // 8))
    axes.set_xticks([order / n for order in orders], [f"{order / n:.2f}\n{order}" for order in orders])


def plot_epochs(axes: "Axes", rows: pd.DataFrame, detail: Callable[[pd.DataFrame], str]) -> None:
    from matplotlib import colormaps

    epochs = rows.groupby("epoch")
    for place, (epoch, own) in enumerate(epochs):
        colour = colormaps["viridis"](0.85 * place / max(len(epochs) - 1, 1))
        plot_strengths(axes, own, f"epoch {epoch}, {detail(own)}", colour, dashed=epoch == 0)
    axes.set_ylim(bottom=0)
    axes.legend(fontsize=8, frameon=False)
