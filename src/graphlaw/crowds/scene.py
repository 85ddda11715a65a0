"""People at some moments as graphs, with the features that every model gets."""

import numpy as np
import pandas as pd

from graphlaw.crowds.runs import stays_inside, vector
from graphlaw.graphs.batch import Column, Graphs, Level
from graphlaw.graphs.connect import Rule, nearby

NEAREST = 0.1  # m; heads, and a head and a wall, are only closer by an error of tracking or of a roll-out
_VECTORS = {Level.NODE: ("vel", "heading", "crowd", "wall"), Level.EDGE: ("n", "t")}
_SCALARS = {Level.NODE: ("gap",), Level.EDGE: ("r", "vn", "vt", "ahead", "same")}
SCHEMA = {name: Column(level, (f"{name}_x", f"{name}_y")) for level, names in _VECTORS.items() for name in names}
SCHEMA |= {name: Column(level) for level, names in _SCALARS.items() for name in names}


def scene(people: pd.DataFrame, radius: float) -> Graphs:
    """`people` is sorted by moment. Everyone pushes, and those who stay between the walls have a target."""
    moments, node_graph = np.unique(people["moment"], return_inverse=True)
    pos, vel, heading = (vector(people, name) for name in ("pos", "vel", "heading"))
    sender, receiver = nearby(Rule("radius", radius), node_graph, pos)
    order = np.lexsort([sender, receiver])
    sender, receiver = sender[order], receiver[order]

    away = pos[:, receiver] - pos[:, sender]
    r = np.maximum(np.hypot(*away), NEAREST)
    n, closing = away / r, vel[:, sender] - vel[:, receiver]
    t = np.stack([-n[1], n[0]])  # to the right of someone who faces the sender
    width = people["width"].to_numpy()
    side = np.where(pos[1] < width / 2, 1.0, -1.0)
    values = {
        "vel": vel,
        "heading": heading,
        "crowd": people.groupby(["moment", "heading_x"])[["vel_x", "vel_y"]].transform("mean").to_numpy().T,
        "wall": np.stack([np.zeros_like(side), side]),
        "gap": np.maximum(np.minimum(pos[1], width - pos[1]), NEAREST),
        "n": n,
        "t": t,
        "r": r,
        "vn": (closing * n).sum(axis=0),
        "vt": (closing * t).sum(axis=0),
        "ahead": (1 - (heading[:, receiver] * n).sum(axis=0)) / 2,
        "same": (heading[0, receiver] == heading[0, sender]).astype(float),
    }
    target = np.where(stays_inside(people, 1), vector(people, "acc"), np.nan)
    values = {name: np.ascontiguousarray(value) for name, value in values.items()}
    return Graphs(moments, node_graph, sender, receiver, SCHEMA, values, Level.NODE, target)


def both_ways(people: pd.DataFrame) -> pd.DataFrame:
    """Every other moment turned by 180°, so that no model learns which end of a corridor is which."""
    sign = np.where(people["moment"] % 2, -1.0, 1.0)
    columns = [f"{name}_{axis}" for name in ("pos", "vel", "heading", "acc") for axis in "xy"]
    turned = people.assign(**{column: people[column] * sign for column in columns})
    return turned.assign(pos_y=turned["pos_y"] + people["width"] * (sign < 0))
