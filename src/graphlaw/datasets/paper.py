"""The five systems of the SR paper (A.1, Table 3), in plain NumPy and apart from the formula evaluator.

Each graph keeps its topology and its edge values; node values are drawn afresh for every snapshot.
"""

from functools import partial

import numpy as np

from graphlaw.datasets.drawing import Draw, Sample, System

PAIRS = 100_000


def springs(draw: Draw, driven: bool) -> Sample:
    """Springs of rest length 1. If driven by outside forces, the target is relative to the centre of mass."""
    adjacency, k = draw.topology(), draw.edge_values(0.5, 2)
    pos, mass = draw.normal(2), np.exp(draw.normal())
    offset = pos[:, None, :] - pos[:, :, None]
    length = np.linalg.norm(offset, axis=-1) + np.eye(draw.nodes)
    pull = ((adjacency * k * (length - 1) / length)[..., None] * offset).sum(axis=2)
    nodes = {"m": mass, "pos": pos}
    acc = pull / mass[..., None]
    if driven:
        nodes["force"] = draw.normal(2)
        acc = acc + nodes["force"] / mass[..., None]
        acc = acc - (mass[..., None] * acc).sum(axis=1, keepdims=True) / mass.sum(axis=1)[:, None, None]
    return Sample(adjacency, {"k": k}, nodes | {"acc": acc}, {})


def circuit(draw: Draw) -> Sample:
    """Joule's law, summed over resistors."""
    adjacency, resistance, potential = draw.topology(), draw.edge_values(0.01, 1.01), draw.normal()
    first, second = np.nonzero(np.triu(adjacency))
    power = ((potential[:, first] - potential[:, second]) ** 2 / resistance[first, second]).sum(axis=1)
    return Sample(adjacency, {"R": resistance}, {"V": potential}, {"power": power})


def conduction(draw: Draw, heated: bool) -> Sample:
    """Entropy production on a square grid: Fourier's law into each node, over its temperature."""
    side = round(draw.nodes**0.5)
    line = np.eye(side, k=1) + np.eye(side, k=-1)
    adjacency = np.kron(line, np.eye(side)) + np.kron(np.eye(side), line)
    alpha = draw.positive(1, 3, 1)
    nodes = {"T": draw.positive(0, 1, (draw.snapshots, draw.nodes))}
    inflow = alpha * nodes["T"] @ (adjacency - np.diag(adjacency.sum(axis=1)))
    if heated:
        nodes["Q"] = draw.normal()
        inflow = inflow + nodes["Q"]
    return Sample(adjacency, {"alpha": alpha * adjacency}, nodes, {"entropy": (inflow / nodes["T"]).sum(axis=1)})


_PULL = "sum_j(k_ij * (pos_j - pos_i) * (1 - 1 / |pos_j - pos_i|))"
_DRIVEN = f"({_PULL} + force_i) / m_i - sum_i(force_i) / sum_i(m_i)"
_HEAT = "sum_ij(alpha_ij * (T_j - T_i) / T_i)"
_HEATED = "sum_i((sum_j(alpha_ij * (T_j - T_i)) + Q_i) / T_i)"
PAPER = {
    "spring": System(partial(springs, driven=False), "acc", f"{_PULL} / m_i", (5,), (8,), PAIRS),
    "spring_com": System(partial(springs, driven=True), "acc", _DRIVEN, (5,), (8,), PAIRS),
    "circuit": System(circuit, "power", "0.5 * sum_ij((V_j - V_i)^2 / R_ij)", (5,), (8,), PAIRS),
    "heat": System(partial(conduction, heated=False), "entropy", _HEAT, (9,), (16,), PAIRS, graphs=50),
    "heat_source": System(partial(conduction, heated=True), "entropy", _HEATED, (9,), (16,), PAIRS, graphs=50),
}
