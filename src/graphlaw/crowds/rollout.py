"""Moving a whole crowd by a model, and measuring its misses."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from graphlaw.crowds.runs import HALF_LENGTH, stays_inside, vector
from graphlaw.crowds.scene import scene
from graphlaw.graphs.batch import Floats, Graphs

HORIZONS = (1, 2, 3)  # s
STRONGEST = 3.0  # m/s²
RESAMPLED_BLOCK = 10.0  # s, about the time to walk through

Accelerate = Callable[[Graphs], Floats]


def roll_out(people: pd.DataFrame, accelerate: Accelerate, radius: float) -> Iterator[Floats]:
    """Everyone's position after each second, from every moment at once. Nobody enters; outside the walls, people coast.

    `vel` and `acc` are means over a second, so with the true accelerations these steps give the true positions.
    """
    while True:
        acc = _bounded(accelerate(scene(people, radius)))
        vel = vector(people, "vel") + acc * (people["pos_x"].abs().to_numpy() <= HALF_LENGTH)
        yield (pos := vector(people, "pos") + vel)
        people = people.assign(pos_x=pos[0], pos_y=pos[1], vel_x=vel[0], vel_y=vel[1])


def _bounded(acc: Floats) -> Floats:
    """Where a model is undefined, people keep their velocity."""
    return np.nan_to_num(acc).clip(-STRONGEST, STRONGEST)


def recorded(people: pd.DataFrame, seconds: int) -> Floats:
    """Where each person was so much later; NaN once their track has ended."""
    time, pos = people["time"].to_numpy(), vector(people, "pos")
    later = np.empty_like(pos)
    for rows in people.groupby(["run", "node"]).indices.values():
        later[:, rows] = [np.interp(time[rows] + seconds, time[rows], part[rows], right=np.nan) for part in pos]
    return later


def misses_by_block(people: pd.DataFrame, accelerate: Accelerate, radius: float) -> pd.DataFrame:
    """For each run and block of time, the sums that R² and the mean displacement errors follow from."""
    graphs = scene(people, radius)
    acc = np.nan_to_num(graphs.target)
    misses = np.where(graphs.scored, _bounded(accelerate(graphs)) - acc, 0)
    sums = {"values": 2 * graphs.scored, "total": acc.sum(0), "squares": (acc**2).sum(0), "misses": (misses**2).sum(0)}
    for seconds, pos in zip(HORIZONS, roll_out(people, accelerate, radius), strict=False):
        distance = np.hypot(*(pos - (truth := recorded(people, seconds))))
        scored = stays_inside(people, seconds) & np.isfinite(truth[0])
        sums |= {f"people{seconds}": scored, f"distance{seconds}": np.where(scored, distance, 0)}
    keys = {"run": people["run"].to_numpy(), "block": (people["time"] // RESAMPLED_BLOCK).to_numpy(int)}
    table = pd.DataFrame(keys | sums).groupby(["run", "block"], as_index=False).sum()
    return table[table["values"] > 0]
