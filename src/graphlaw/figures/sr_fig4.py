"""Figure 4: the formula that each method finds, and its R²."""

import textwrap

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from graphlaw.figures.page import BAD, FAINT, GOOD, METHOD_TITLES, SYSTEM_TITLES, scale_note

WIDTH, ROW = 15.0, 0.62  # inches
COLUMNS = {
    "method": 0.2,
    "formula": 1.7,
    "size": 10.7,
    "R²": 11.6,
    "paper's R²": 12.7,
    "exact": 13.6,
    "equivalent": 14.8,
}
FORMULA_WIDTH = 8.3
LONGEST_TYPESET = 48  # a longer formula is shown as the start of its text


def draw(table: pd.DataFrame) -> Figure:
    rows = table["chosen"].sum() + table["system"].nunique() + 3
    figure = Figure(figsize=(WIDTH, ROW * rows))
    FigureCanvasAgg(figure)  # without one, measuring a text allocates the whole picture each time
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(rows, 0))
    axes.set_axis_off()
    axes.text(0.2, 0.6, f"Figure 4. Learned formulas ({scale_note(table)})", size=13, weight="bold", va="center")
    _write_row(axes, 1.5, list(COLUMNS), "black")
    line = 2.4
    for system, of_system in table.groupby("system", sort=False):
        axes.axhspan(line - 0.35, line + 0.35, color="#eeeeee", linewidth=0)
        axes.text(0.2, line, f"{SYSTEM_TITLES[str(system)]}: {system}", weight="bold", va="center", size=11)
        for _, runs in of_system.groupby(["method", "engine"], sort=False):
            line += 1
            best = runs[runs["chosen"]].iloc[0]
            _write_row(axes, line, _cells(best, runs, table["engine"].nunique() > 1), GOOD if best["exact"] else BAD)
        line += 1
    note = (
        f"Engine: {', '.join(table['engine'].unique())}. Each row shows the seed with the best validation score; "
        "R² is on test data, and -inf where the formula overflows there.\n"
        "Exact (green): error below 1e-4 on larger graphs and wider ranges, at most twice the true size."
    )
    axes.text(0.2, line, note, size=9, color=FAINT, va="center")
    return figure


def _cells(best: pd.Series, runs: pd.DataFrame, name_engine: bool) -> list[str]:
    typeset = best["size"] <= LONGEST_TYPESET
    return [
        METHOD_TITLES.get(best["method"], best["method"]) + f"\n{best['engine']}" * name_engine,
        f"${best['latex']}$" if typeset else textwrap.fill(best["rounded"], 125, max_lines=2, placeholder=" ..."),
        str(best["size"]),
        f"{best['r2']:z.3f}" if best["r2"] > -100 else f"{best['r2']:.1e}",
        "" if pd.isna(best["printed_r2"]) else f"{best['printed_r2']:.3f}",
        *(f"{runs[column].sum()}/{len(runs)}" for column in ("exact", "equivalent")),
    ]


def _write_row(axes: Axes, line: float, cells: list[str], colour: str) -> None:
    for (column, left), cell in zip(COLUMNS.items(), cells, strict=True):
        size = 10.5 if column != "formula" or cell == column else 12 if cell.startswith("$") else 8.5
        side = "left" if column in ("method", "formula") else "right"
        text = axes.text(
            left, line, cell, size=size, ha=side, va="center", color=colour if column == "exact" else "black"
        )
        inches = text.get_window_extent().width / axes.figure.dpi
        if inches > FORMULA_WIDTH:
            text.set_fontsize(size * FORMULA_WIDTH / inches)
