"""The built-in systems by name, and their tables."""

import math
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphlaw.datasets.drawing import Draw, Sample, System
from graphlaw.datasets.dynamics import DYNAMICS
from graphlaw.datasets.faults import with_noise, with_wrong_edges
from graphlaw.datasets.nbody import NBODY
from graphlaw.datasets.paper import PAPER
from graphlaw.datasets.random_laws import noise_system, random_system
from graphlaw.datasets.springs import SPRINGS
from graphlaw.errors import InputError
from graphlaw.graphs.tables import write_tables

MOST_PAIRS = 2_000_000
MOST_NODE_ROWS = 20_000_000
WIDER = 1.5  # the extrapolation sample's ranges, relative to the usual ones
SYSTEMS = PAPER | DYNAMICS | NBODY | SPRINGS | {"noise": noise_system()}


def system_named(name: str, seed: int = 0) -> System:
    """`random` is another law for every seed."""
    if name not in (*SYSTEMS, "random"):
        raise InputError(f"unknown system {name!r}: choose from {', '.join(SYSTEMS)}, random")
    if seed < 0:
        raise InputError("the seed must be at least 0")
    return random_system(seed) if name == "random" else SYSTEMS[name]


def simulate(
    name: str,
    pairs: int | None = None,
    seed: int = 0,
    *,
    noise: float | None = None,
    wrong_edges: float = 0.0,
    extrapolate: bool = False,
    out: str | PathLike[str] | None = None,
) -> dict[str, pd.DataFrame]:
    """The tables of a built-in system, with `pairs` snapshots, `noise` in dB, and a share of `wrong_edges`."""
    system = system_named(name, seed)
    pairs, most = system.pairs if pairs is None else pairs, min(MOST_PAIRS, MOST_NODE_ROWS // max(system.nodes))
    if not 1 <= pairs <= most:
        raise InputError(f"pairs must be from 1 to {most:,}")
    if not 0 <= wrong_edges <= 1 or not -100 <= (noise or 0) <= 400:
        raise InputError("the share of wrong edges must be from 0 to 1, and the noise from -100 to 400 dB")
    rng = np.random.default_rng([seed, extrapolate])
    sizes, widen = (system.more_nodes, WIDER) if extrapolate else (system.nodes, 1.0)
    # Trajectories settle, so the extrapolation sample has many short ones.
    graphs = math.ceil(pairs / system.steps) if system.steps and not extrapolate else min(system.graphs, pairs)
    samples = [
        system.sample(Draw(rng, len(share), sizes[graph % len(sizes)], widen))
        for graph, share in enumerate(np.array_split(np.arange(pairs), graphs))
    ]
    if wrong_edges:
        samples = [with_wrong_edges(sample, wrong_edges, rng) for sample in samples]
    parts = [_columns(graph, sample) for graph, sample in enumerate(samples)]
    tables = {
        table: pd.DataFrame({name: np.concatenate([part[table][name] for part in parts]) for name in columns})
        for table, columns in parts[0].items()
    }
    if noise is not None:
        tables = with_noise(tables, system.target, noise, rng)
    if out is not None:
        write_tables(tables, Path(out))
    return tables


def _columns(graph: int, sample: Sample) -> dict[str, dict[str, Any]]:
    snapshots, count = next(iter(sample.nodes.values())).shape[:2]
    time, node = np.indices((snapshots, count)).reshape(2, -1)
    nodes = {"time": time, "node": node}
    for name, values in sample.nodes.items():
        labels = [name] if values.ndim == 2 else [f"{name}_{axis}" for axis in "xyz"[: values.shape[2]]]
        nodes |= dict(zip(labels, values.reshape(len(node), -1).T, strict=True))
    source, target = np.nonzero(sample.adjacency)
    edges: dict[str, Any] = {"source": source, "target": target}
    edges |= {name: values[..., source, target] for name, values in sample.edges.items()}
    if any(values.ndim == 2 for values in edges.values()):
        edges = {"time": np.arange(snapshots)[:, None]} | edges
        edges = {name: np.broadcast_to(values, (snapshots, len(source))).ravel() for name, values in edges.items()}
    tables: dict[str, dict[str, Any]] = {"nodes": nodes, "edges": edges}
    if sample.graphs:
        tables["graphs"] = {"time": np.arange(snapshots), **sample.graphs}
    return {name: {"graph": np.full(len(next(iter(own.values()))), graph), **own} for name, own in tables.items()}
