"""The tables behind the SR paper's Figures 7 and 8."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from graphlaw.crowds.rollout import HORIZONS
from graphlaw.crowds.runs import HALF_LENGTH
from graphlaw.graphs.batch import Floats
from graphlaw.results.labelled import Files, Runs, labelled

DRAWS = 2000
SUMS = ["values", "total", "squares", "misses", *(f"{name}{h}" for name in ("people", "distance") for h in HORIZONS)]
DESCRIPTION = ["flow", "model", "seed", "radius", "validation_r2", "formula", "rounded", "size"]


def comparison_table(runs: Runs, files: Files) -> pd.DataFrame:
    """A row for each flow, model, seed and measure, with 95% intervals from resampling blocks of time.

    `gain` is over the `reference`, the social force model that is best on validation data: a difference of R², or the
    share of a displacement error that is saved. `gain_a4` is over the one of A.4. `chosen` marks a model's best seed.
    """
    rows = [row for _, blocks in labelled(runs, files).groupby("flow", sort=False) for row in _compared(blocks)]
    table = pd.DataFrame(rows).astype({"seed": "Int64", "size": "Int64"})
    best = table.groupby(["flow", "model", "measure"])["validation_r2"].idxmax()
    return table.assign(chosen=table.index.isin(best))


def _compared(blocks: pd.DataFrame) -> Iterator[dict[str, Any]]:
    models = [own for _, own in blocks.groupby(["model", "seed"], sort=False, dropna=False)]
    forces = [own for own in models if own["model"].iloc[0].startswith("social_force")]
    reference = max(forces, key=lambda own: own["validation_r2"].iloc[0])
    count = len(reference)
    # All models get the same draws. Before those come all blocks, and each run alone.
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), DRAWS)
    weights = np.vstack([np.ones(count), pd.get_dummies(reference["run"]).T, draws])
    bars = {"gain": _measures(reference, weights), "gain_a4": _measures(forces[0], weights)}
    for own in models:
        for measure, values in _measures(own, weights).items():
            gains = {
                name: values - bar[measure] if measure == "r2" else 1 - values / bar[measure]
                for name, bar in bars.items()
            }
            row = {**own[DESCRIPTION].iloc[0], "measure": measure, "reference": own is reference, "blocks": count}
            row |= {"runs": reference["run"].nunique(), "runs_won": int((gains["gain"][1:-DRAWS] > 0).sum())}
            for name, found in ({"value": values} | gains).items():
                low, high = np.nanquantile(found[-DRAWS:], [0.025, 0.975])
                row |= {name: found[0], f"{name}_low": low, f"{name}_high": high}
            yield row


def _measures(blocks: pd.DataFrame, weights: Floats) -> dict[str, Floats]:
    sums = dict(zip(SUMS, (weights @ blocks[SUMS].to_numpy(float)).T, strict=True))
    r2 = 1 - sums["misses"] / (sums["squares"] - sums["total"] ** 2 / sums["values"])
    return {"r2": r2} | {f"displacement{h}": sums[f"distance{h}"] / sums[f"people{h}"] for h in HORIZONS}


def snapshot_table(runs: Runs, files: Files) -> pd.DataFrame:
    """Of each flow, the moment with the most people between the walls, in the middle run by that count."""
    shown = []
    for _, people in labelled(runs, files).groupby("flow", sort=False):
        counts = people[people["pos_x"].abs() <= HALF_LENGTH].groupby(["run", "moment"]).size()
        fullest = counts.loc[counts.groupby("run").idxmax()].sort_values(kind="stable")
        shown.append(people[people["moment"] == fullest.index[len(fullest) // 2][1]])
    return pd.concat(shown, ignore_index=True)
