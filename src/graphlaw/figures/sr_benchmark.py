"""The discovery benchmark as a picture and as a page."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from graphlaw.datasets.scoring import RECOVERED
from graphlaw.figures.page import BAD, FAINT, GOOD

SUITES = {
    "dynamics": "network dynamics",
    "nbody": "n-body forces",
    "random": "random laws",
    "faults": "network dynamics",
    "noise": "pure noise",
    "ablation": "ablation",
}
SUCCESS = (
    "Success is exact recovery on clean data; the right form, with constants within 2% or three standard errors, "
    "on faulty data; and the verdict none on pure noise."
)
LONGEST_SHOWN = 160  # characters of a formula


def draw(runs: pd.DataFrame) -> Figure:
    groups = _groups(runs)
    figure = Figure(figsize=(11, 0.42 * len(groups) + 2), layout="constrained")
    figure.suptitle(f"Discovery benchmark ({_scale(runs)})", weight="bold")
    figure.supxlabel(SUCCESS.replace("errors, ", "errors,\n"), size=9, color=FAINT)
    shares, times = figure.subplots(1, 2, sharey=True)
    for place, group in enumerate(groups.values()):
        won = group["success"].astype(bool)
        shares.barh(place, won.mean(), color=GOOD)
        shares.text(1.02, place, f"{won.sum()} of {len(won)}", va="center")
        heights = place + np.linspace(-0.25, 0.25, len(group))
        for kept, colour, marker in ((won, GOOD, "o"), (~won, BAD, "x")):
            times.plot(group["seconds"][kept].clip(lower=0.1), heights[kept], marker, color=colour, ms=4, alpha=0.7)
    shares.set(yticks=range(len(groups)), yticklabels=list(groups), xlim=(0, 1.2), xticks=[0, 0.5, 1])
    shares.set(xlabel="share of successes", ylim=(len(groups) - 0.5, -0.5))
    times.set(xscale="log", xlabel="seconds a run (× failed)")
    times.grid(axis="x", color="#dddddd")
    return figure


def page(runs: pd.DataFrame) -> str:
    """Markdown: the tallies, and every run that failed."""
    tallies = [["Laws", "Success", "Equivalent", "Right form", "Wrong but called exact", "Median s", "Most s"]]
    for name, group in _groups(runs).items():
        faulty = (group["data"] != "clean").any()
        false_exact = (group["verdict"] == "exact") & ~(group["extrapolation_error"] < RECOVERED)
        counts = ["", group["right_form"].sum()] if faulty else [group["equivalent"].sum(), ""]
        times = [f"{group['seconds'].median():.1f}", f"{group['seconds'].max():.0f}"]
        cells = [name, f"{group['success'].sum()} of {len(group)}", *counts, false_exact.sum(), *times]
        tallies.append(list(map(str, cells)))
    failures = [["Run", "Verdict", "Error", "True law", "Found"]]
    for name, group in _groups(runs).items():
        for run in group[~group["success"].astype(bool)].to_dict("records"):
            label = f"{name}: {run['system']}, seed {run['seed']}"
            failures.append([label, run["verdict"], f"{run['error']:.1g}", _code(run["law"]), _code(run["rounded"])])
    first = runs.iloc[0]
    setting = f"{_scale(runs)}; {first['threads']} thread(s) a run on {first['hardware']}. {SUCCESS}"
    return "\n\n".join(["# Discovery benchmark", setting, _table(tallies), "## Failures", _table(failures)]) + "\n"


def _groups(runs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    def name(run: pd.Series) -> str:
        detail = run["method"] if run["suite"] == "ablation" else run["data"].replace("_", " ").replace("dB", " dB")
        return SUITES[run["suite"]] + f", {detail}" * (detail != "clean")

    return {str(label): group for label, group in runs.groupby(runs.apply(name, axis="columns"), sort=False)}


def _scale(runs: pd.DataFrame) -> str:
    return f"preset {runs['preset'].iloc[0]}" + "; REDUCED SCALE" * bool(runs["reduced_scale"].iloc[0])


def _code(formula: str) -> str:
    shown = formula[:LONGEST_SHOWN] + " …" * (len(formula) > LONGEST_SHOWN)
    return "`" + shown.replace("|", r"\|") + "`"


def _table(rows: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))
