"""Six forces between all pairs of bodies (Cranmer et al. 2020; the ISGR paper's C.1), in plain NumPy.

Every snapshot is drawn afresh, and has masses, charges and velocities whether or not the force uses them.
"""

from functools import partial

import numpy as np

from graphlaw.datasets.drawing import Draw, Sample, System


def bodies(draw: Draw, force: str, dim: int) -> Sample:
    pos, vel, mass, charge = draw.normal(dim), draw.normal(dim), np.exp(draw.normal()), np.sign(draw.normal())
    offset = pos[:, None, :] - pos[:, :, None]
    r = np.linalg.norm(offset, axis=-1) + np.eye(draw.nodes)
    masses, charges = (value[:, None, :] * value[:, :, None] for value in (mass, charge))
    attraction = {
        "inverse": masses / r,
        "inverse_square": masses / r**2,
        "charge": -charges / r**2,
        "spring": 2 * (r - 1),
        "damped": 2 * (r - 1),
        "discontinuous": np.where(r < 2, 0, r**2),
    }[force]
    acc = (((attraction / r)[..., None] * offset).sum(axis=2) - vel * (force == "damped")) / mass[..., None]
    return Sample(1 - np.eye(draw.nodes), {}, {"m": mass, "q": charge, "pos": pos, "vel": vel, "acc": acc}, {})


_D, _R = "(pos_j - pos_i)", "|pos_j - pos_i|"
_LAWS = {
    "inverse": f"sum_j(m_j * {_D} / {_R}^2)",
    "inverse_square": f"sum_j(m_j * {_D} / {_R}^3)",
    "charge": f"-q_i * sum_j(q_j * {_D} / {_R}^3) / m_i",
    "spring": f"2 * sum_j({_D} * (1 - 1 / {_R})) / m_i",
    "damped": f"(2 * sum_j({_D} * (1 - 1 / {_R})) - vel_i) / m_i",
    "discontinuous": f"0.5 * sum_j({_D} * {_R} * (1 + sign({_R} - 2))) / m_i",
}
NBODY = {
    f"nbody_{force}_{dim}d": System(partial(bodies, force=force, dim=dim), "acc", law, (4, 8), (6, 12), 5000)
    for force, law in _LAWS.items()
    for dim in (2, 3)
}
