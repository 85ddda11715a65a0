"""`graphlaw discover` on one graph of ten million edges, with 20 dB of noise on the target."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import GRAPHLAW, measure

import graphlaw
from graphlaw.results.provenance import hardware

NODES, EDGES = 1_000_000, 10_000_000


def write(folder: Path) -> None:
    rng = np.random.default_rng(0)
    source, target = rng.integers(NODES, size=(2, EDGES))
    x, a, w = rng.uniform(0.1, 4, NODES), rng.uniform(0.5, 2, NODES), rng.uniform(0.5, 2, EDGES)
    y = np.bincount(target, w * x[source] ** 2 / (2.25 + x[source] ** 2), NODES) - 0.7 * a * x
    y += 0.1 * np.median(np.abs(y)) * rng.normal(size=NODES)
    pd.DataFrame({"node": range(NODES), "x": x, "a": a, "y": y}).to_parquet(folder / "nodes.parquet")
    pd.DataFrame({"source": source, "target": target, "w": w}).to_parquet(folder / "edges.parquet")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write(folder := Path(scratch))
        cost = measure(*GRAPHLAW, "discover", folder, "--target", "y", "--directed", "--out", folder / "law")
        print(graphlaw.load(folder / "law"), cost, hardware(), sep="\n")


if __name__ == "__main__":
    main()
