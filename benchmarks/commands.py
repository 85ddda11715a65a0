"""Each command and its Python twin, on the springs at three sizes."""

import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd
from measure import GRAPHLAW, measure

import graphlaw
from graphlaw.results.provenance import hardware

PAIRS = (10_000, 100_000, 1_000_000)  # a snapshot has 5 nodes and about 11 edges
HOOKE = "sum_j(k_ij * (pos_j - pos_i) * (1 - rest / |pos_j - pos_i|)) / m_i"


def timings(pairs: int, folder: Path) -> list[dict[str, object]]:
    data, law, out = folder / "data", folder / "law", folder / "acc.parquet"
    jobs = {
        "simulate": (
            ["spring", "--pairs", pairs, "--seed", 11, "--out", data],
            partial(graphlaw.simulate, "spring", pairs, 11, out=folder / "twin"),
        ),
        "discover": ([data, "--target", "acc", "--out", law], partial(graphlaw.discover, data, "acc")),
        "fit": (
            [HOOKE, data, "--target", "acc", "--param", "rest=2", "--out", folder / "fit"],
            partial(graphlaw.fit, HOOKE, data, "acc", {"rest": 2}),
        ),
        "predict": ([law, data, "--out", out], lambda: graphlaw.load(law).predict(data, out)),
        "show": ([law], lambda: graphlaw.load(law).show()),
    }
    rows = []
    for command, (arguments, twin) in jobs.items():
        cost = measure(*GRAPHLAW, command, *arguments)
        start = time.perf_counter()
        twin()
        python = round(time.perf_counter() - start, 2)
        rows.append({"command": command, "pairs": pairs, "shell": cost.seconds, "python": python, "MB": cost.megabytes})
    return rows


def main() -> None:
    rows = []
    for pairs in PAIRS:
        with tempfile.TemporaryDirectory() as folder:
            rows += timings(pairs, Path(folder))
    print(hardware())
    print(pd.DataFrame(rows).pivot(index="command", columns="pairs").to_string())
    print("--help:", measure(*GRAPHLAW, "--help").seconds)


if __name__ == "__main__":
    main()
