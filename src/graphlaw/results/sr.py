"""The tables behind the SR paper's Figures 4 and 5 and Tables 2 and 5, with a row for every run."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from graphlaw.datasets.scoring import is_minimal, score
from graphlaw.flow.skeleton import found_flow, found_row
from graphlaw.formula.latex import LatexWriter
from graphlaw.formula.text import TextWriter
from graphlaw.law import Law
from graphlaw.results.labelled import Files, Runs
from graphlaw.storage import load

Run = Mapping[str, Any]  # system, method, seed, penalty and, past the search, engine

SHOWN_DIGITS = 3
# As printed in Figure 4, where `paper` is "Ours".
PRINTED_R2 = {
    "symdl": {"spring": 1.0, "spring_com": 0.203},
    "fullgn": {"spring": 1.0, "spring_com": 0.529, "circuit": 0.587, "heat": 0.318, "heat_source": 0.189},
    "paper": {"spring": 1.0, "spring_com": 0.917, "circuit": 1.0, "heat": 1.0, "heat_source": 0.993},
}
# Table 2, in minutes: stage 1, stage 2 and the total.
PRINTED_MINUTES: dict[str, dict[str, tuple[float | None, ...]]] = {
    "symdl": {"spring": (None, None, 69.91), "spring_com": (None, None, 70.82)},
    "fullgn": {
        "spring": (None, None, 86.25),
        "spring_com": (None, None, 113.59),
        "circuit": (None, None, 59.23),
        "heat": (None, None, 67.21),
        "heat_source": (None, None, 69.23),
    },
    "paper": {
        "spring": (11.59, 68.75, 80.34),
        "spring_com": (18.42, 93.12, 111.54),
        "circuit": (11.26, 28.96, 40.22),
        "heat": (11.37, 30.88, 42.25),
        "heat_source": (12.68, 45.27, 57.95),
    },
}
# Table 5: of ten seeds, those with the right flow and those with the right formula, at each λ.
PRINTED_PENALTIES = (0.025, 0.05, 0.1, 0.2, 0.4)
PRINTED_SUCCESSES = {
    "circuit": ((3, 3), (9, 9), (10, 10), (10, 10), (8, 8)),
    "spring": ((2, 2), (8, 7), (9, 8), (6, 6), (1, 1)),
    "spring_com": ((1, 1), (6, 5), (7, 6), (5, 5), (2, 1)),
}


def formula_table(runs: Runs, files: Files) -> pd.DataFrame:
    """`chosen` marks, among seeds, the best score on validation data: B.6 for the printed methods (B.1)."""
    table = pd.DataFrame([_formula_row(run, load(folder)) for run, folder in zip(runs, files, strict=True)])
    best = table.groupby(["system", "method", "engine"])["score"].idxmin()
    return table.assign(chosen=table.index.isin(best))


def _formula_row(run: Run, law: Law) -> dict[str, Any]:
    assert law.front is not None
    equation = law.reading.target, law.reading.target_column.level, law.expr
    return {
        **run,
        "formula": law.formula,
        "rounded": TextWriter(SHOWN_DIGITS).equation(*equation),
        "latex": LatexWriter(SHOWN_DIGITS).equation(*equation),
        "size": law.size,
        "score": law.front["score"].min(),
        "verdict": law.verdict,
        "error": law.error,
        "r2": law.r2,
        "printed_r2": PRINTED_R2.get(run["method"], {}).get(run["system"], float("nan")),
        **asdict(score(law, run["system"], run["seed"])),
    }


def flow_table(runs: Runs, files: Files) -> pd.DataFrame:
    """A run's label `shown` marks the λ that the figure draws."""
    rows = [_flow_row(run, pd.read_parquet(file)) for run, file in zip(runs, files, strict=True)]
    return pd.DataFrame(rows, columns=None if rows else ["system", "method", "shown"])


def _flow_row(run: Run, trace: pd.DataFrame) -> dict[str, Any]:
    found = found_row(trace)[["flow", "layers", "complexity", "error"]]
    return {**run, **found, "minimal": is_minimal(found_flow(trace), run["system"])}


def success_table(runs: Runs, files: Files) -> pd.DataFrame:
    rows = []
    for run, law in zip(runs, map(load, files), strict=True):
        assert law.trace is not None
        printed = dict(zip(PRINTED_PENALTIES, PRINTED_SUCCESSES[run["system"]], strict=True))
        flows, formulas = printed.get(run["penalty"], (None, None))
        row = _flow_row(run, law.trace) | {"formula": law.formula, "size": law.size, "r2": law.r2}
        row["exact"] = score(law, run["system"], run["seed"], symbolic=False).exact
        rows.append(row | {"paper_flows": flows, "paper_formulas": formulas})
    return pd.DataFrame(rows).astype({"paper_flows": "Int64", "paper_formulas": "Int64"})


def time_table(runs: Runs, files: Files) -> pd.DataFrame:
    """In seconds of the processor. Stage 2 is all that follows the search; `auto` has no fixed stages."""
    rows = []
    for run, file in zip(runs, files, strict=True):
        seconds = json.loads(Path(file).read_text())
        total, search = sum(seconds.values()), seconds.get("search", float("nan"))
        ours = {"stage1_seconds": search, "stage2_seconds": total - search, "total_seconds": total}
        printed = PRINTED_MINUTES.get(run["method"], {}).get(run["system"], (None,) * 3)
        names = (f"paper_{stage}_minutes" for stage in ("stage1", "stage2", "total"))
        rows.append({**run, **ours, **{name: one or float("nan") for name, one in zip(names, printed, strict=True)}})
    return pd.DataFrame(rows)
