"""The ISGR paper's Newtonian and Hamiltonian data (C.1, C.2): ten unit masses in a plane, joined by springs."""

from functools import partial

import numpy as np

from graphlaw.datasets.drawing import Draw, Sample, System
from graphlaw.graphs.batch import Floats

STEP, STEPS_A_FRAME, FRAMES = 0.01, 30, 5  # frames are about a fifth of a swing apart


def trajectory(draw: Draw, target: str) -> Sample:
    """Leapfrog steps from normal positions and velocities, under the potential (r - 1)²."""
    pos, vel = draw.widen * draw.rng.standard_normal((2, draw.nodes, 2))
    frames, acc = [], _acceleration(pos)
    for frame in range(draw.snapshots):
        for _ in range(STEPS_A_FRAME if frame else 0):
            half = vel + STEP / 2 * acc
            pos = pos + STEP * half
            acc = _acceleration(pos)
            vel = half + STEP / 2 * acc
        frames.append((pos, vel, acc, (vel**2).sum() / 2 + ((_offsets(pos)[1] - 1) ** 2).sum() / 2))
    pos, vel, acc, energy = map(np.array, zip(*frames, strict=True))
    nodes, graphs = ({"acc": acc}, {}) if target == "acc" else ({}, {"energy": energy})
    return Sample(1 - np.eye(draw.nodes), {}, {"pos": pos, "vel": vel, **nodes}, graphs)


def _offsets(pos: Floats) -> tuple[Floats, Floats]:
    """A body's distance to itself is given as the rest length."""
    offset = pos[None] - pos[:, None]
    return offset, np.hypot(offset[..., 0], offset[..., 1]) + np.eye(len(pos))


def _acceleration(pos: Floats) -> Floats:
    offset, r = _offsets(pos)
    return np.asarray(np.einsum("ij,ijd->id", 2 - 2 / r, offset))


_LAWS = {
    "newtonian": ("acc", "2 * sum_j((pos_j - pos_i) * (1 - 1 / |pos_j - pos_i|))"),
    "hamiltonian": ("energy", "0.5 * sum_i(|vel_i|^2) + 0.5 * sum_ij((|pos_j - pos_i| - 1)^2)"),
}
SPRINGS = {
    name: System(partial(trajectory, target=target), target, law, (10,), (15,), 10_000, steps=FRAMES)
    for name, (target, law) in _LAWS.items()
}
