"""Figure 7: pedestrian formulas against the social force model."""

import re
import textwrap

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graphlaw.figures.page import COLOURS, FAINT, FLOW_TITLES, reduced, seed_count

MODELS = {
    "constant_velocity": ("constant velocity", "#bbbbbb"),
    "social_force": ("social force (A.4)", FAINT),
    "social_force_view": ("… with a field of view", FAINT),
    "social_force_ellipse": ("… and elliptical", FAINT),
    "social_force_herd": ("… and herding", FAINT),
    "paper": ("the paper's formula", COLOURS[1]),
    "refine": ("graphlaw, refine", "#7fb8a4"),
    "pooled": ("graphlaw, pooled", COLOURS[2]),
    "network": ("the network", COLOURS[0]),
}
LEGEND = (
    "On held-out runs of the Pedestrian Dynamics Data Archive (Forschungszentrum Jülich, CC BY 4.0). Bars: the seed"
    " that is best on validation data, with 95% intervals; dots: all seeds.\n* The social force model that is best on"
    " validation data. n, t: unit vectors from j to i and across; r: distance; vn, vt: vel_j - vel_i along them;"
    " ahead: 1 in front, 0 behind;\nsame: 1 if both walk the same way; wall, gap: the nearest wall's normal and"
    " distance; crowd: the mean velocity of those who walk one's way."
)


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(14, 4.6 * table["flow"].nunique() + 1.2), layout="constrained")
    scale = f"preset {table['preset'].iloc[0]}, {seed_count(table)}{reduced(table)}"
    figure.suptitle(f"Figure 7. Formulas for pedestrians ({scale})", weight="bold")
    figure.supxlabel(LEGEND, size=8.5, color=FAINT)
    parts = figure.subfigures(table["flow"].nunique(), squeeze=False)[:, 0]
    for part, (flow, rows) in zip(parts, table.groupby("flow", sort=False), strict=True):
        part.suptitle(FLOW_TITLES[str(flow)], x=0.01, ha="left", weight="bold")
        grid = part.add_gridspec(2, 4, height_ratios=(3, 1))
        for place, (measure, own) in enumerate(rows.groupby("measure", sort=False)):
            axes = part.add_subplot(grid[0, place])
            _bars(axes, own, "value" if measure == "r2" else "gain", named=not place)
            error = 100 * own["value"][own["reference"]].iloc[0]
            saved = f"Roll-out error saved after {str(measure)[-1]} s (*: {error:.0f} cm)"
            axes.set_xlabel("R² of the acceleration" if measure == "r2" else saved)
        _formulas(part.add_subplot(grid[1, :]), rows[rows["chosen"] & (rows["measure"] == "r2")])
    return figure


def _bars(axes: Axes, rows: pd.DataFrame, column: str, named: bool) -> None:
    chosen = sorted(rows[rows["chosen"]].to_dict("records"), key=lambda row: list(MODELS).index(row["model"]))
    for place, row in enumerate(chosen):
        axes.barh(place, row[column], color=MODELS[row["model"]][1])
        axes.hlines(place, row[f"{column}_low"], row[f"{column}_high"], color="black", linewidth=1)
        seeds = rows[(rows["model"] == row["model"]) & rows["seed"].notna()][column]
        axes.plot(seeds, [place + 0.25] * len(seeds), ".", color="black", markersize=4)
        label = f"{row[column]:z.2f}" if column == "value" else f"{row[column]:z.0%}"
        axes.annotate(label, (max(row[f"{column}_high"], 0), place), (4, 0), textcoords="offset points", va="center")
    names = [MODELS[row["model"]][0] + " *" * row["reference"] for row in chosen]
    axes.set_yticks(range(len(chosen)), names if named else [""] * len(chosen))
    axes.set_ylim(len(chosen) - 0.4, -0.6)
    axes.use_sticky_edges = False
    axes.margins(x=0.17)
    axes.axvline(0, color="black", linewidth=0.6)
    axes.spines[["top", "right", "left"]].set_visible(False)
    if column == "gain":
        axes.xaxis.set_major_formatter("{x:.0%}")


def _formulas(axes: Axes, rows: pd.DataFrame) -> None:
    axes.set_axis_off()
    for height, row in zip((1.0, 0.6), rows[rows["model"].isin(["paper", "pooled"])].to_dict("records"), strict=True):
        formula = re.sub(r"(?<=[ (])1 \* ", "", row["rounded"])  # a factor that only rounds to 1
        text = textwrap.fill(f"{MODELS[row['model']][0]}: {formula}", 160, max_lines=3, placeholder=" ...")
        axes.text(
            0, height, text, va="top", family="monospace", size=8.5, color=MODELS[row["model"]][1], in_layout=False
        )
