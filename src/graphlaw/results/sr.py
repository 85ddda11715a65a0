"""The tables behind the SR paper's Figures 4 and 5, with a row for every run."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from graphlaw.datasets.scoring import is_minimal, score
from graphlaw.flow.skeleton import found_flow, found_row
from graphlaw.formula.latex import LatexWriter
from graphlaw.formula.text import TextWriter
from graphlaw.law import Law

Run = Mapping[str, Any]  # system, method, seed, penalty and, past the search, engine

SHOWN_DIGITS = 3
# As printed in Figure 4, where `paper` is "Ours".
PRINTED_R2 = {
    "symdl": {"spring": 1.0, "spring_com": 0.203},
    "fullgn": {"spring": 1.0, "spring_com": 0.529, "circuit": 0.587, "heat": 0.318, "heat_source": 0.189},
    "paper": {"spring": 1.0, "spring_com": 0.917, "circuit": 1.0, "heat": 1.0, "heat_source": 0.993},
}


def formula_table(runs: Sequence[Run], laws: Sequence[Law]) -> pd.DataFrame:
    """`chosen` marks, among seeds, the best score on validation data: B.6 for the printed methods (B.1)."""
    table = pd.DataFrame([_formula_row(run, law) for run, law in zip(runs, laws, strict=True)])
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


def flow_table(runs: Sequence[Run], traces: Sequence[pd.DataFrame], shown_penalty: float) -> pd.DataFrame:
    """`shown` marks the runs at the λ that the figure draws."""
    rows = [
        {
            **run,
            **found_row(trace)[["flow", "layers", "complexity", "error"]],
            "minimal": is_minimal(found_flow(trace), run["system"]),
            "shown": run["penalty"] == shown_penalty,
        }
        for run, trace in zip(runs, traces, strict=True)
    ]
    return pd.DataFrame(rows, columns=None if rows else ["system", "method", "shown"])
