"""The discovery benchmark: one run, as a row of its table."""

import time
from dataclasses import asdict
from typing import Any

from graphlaw.datasets.scoring import form_score, score
from graphlaw.datasets.systems import simulate, system_named
from graphlaw.discovery import discover
from graphlaw.formula.text import TextWriter
from graphlaw.results.provenance import hardware

FAULTS: dict[str, dict[str, Any]] = {
    "clean": {},
    "40dB": {"noise": 40},
    "20dB": {"noise": 20},
    "10dB": {"noise": 10},
    "wrong_edges": {"wrong_edges": 0.1},
}
SHOWN_DIGITS = 4


def run_case(system: str, seed: int, data: str, method: str, threads: int) -> dict[str, Any]:
    """`discover` with default settings but for the method. The seed draws the data, and seeds the search."""
    known = system_named(system, seed)
    tables = simulate(system, seed=seed, **FAULTS[data])
    start = time.perf_counter()
    law = discover(tables, known.target, method=method, seed=seed, threads=threads, progress=False)
    row: dict[str, Any] = {
        "system": system,
        "seed": seed,
        "data": data,
        "method": method,
        "threads": threads,
        "hardware": hardware(),
    }
    row |= {"seconds": round(time.perf_counter() - start, 1), "law": known.law, "formula": law.formula}
    row |= {"rounded": TextWriter(SHOWN_DIGITS).whole(law.expr, 0), "rivals": len(law.rivals)}
    row |= {name: getattr(law, name) for name in ("size", "verdict", "error", "constant_error", "network_error", "r2")}
    row |= {"searched_flows": law.trace is not None, **asdict(score(law, system, seed))}
    if data == "clean":
        return row | {"success": law.verdict == "none" if system == "noise" else row["exact"]}
    forms = form_score(law, system, seed)
    return row | asdict(forms) | {"success": forms.right_constants}
