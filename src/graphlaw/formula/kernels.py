"""The few array operations that NumPy lacks. Exported Python carries their source, so they use NumPy alone."""

import numpy as np


def aggregate(op: str, values: np.ndarray, owner: np.ndarray, groups: int) -> np.ndarray:
    """Sum, mean or max of the values that share an owner; 0 for an owner with none."""
    if np.ndim(values) == 2:
        return np.stack([aggregate(op, part, owner, groups) for part in values])
    if np.shape(values) != owner.shape:
        values = np.broadcast_to(values, owner.shape)
    if op == "max":
        largest = np.full(groups, -np.inf)
        np.maximum.at(largest, owner, values)
        return np.where(np.bincount(owner, minlength=groups) > 0, largest, 0.0)
    total = np.bincount(owner, values, groups).astype(float, copy=False)
    return total if op == "sum" else total / np.maximum(np.bincount(owner, minlength=groups), 1)


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first * second).sum(axis=0)


def norm(vector: np.ndarray) -> np.ndarray:
    return np.sqrt((vector * vector).sum(axis=0))


def stack(*components: np.ndarray) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*map(np.atleast_1d, components)))


def spread(values: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """Give each row its owner's value. A constant needs no spreading."""
    return values if np.shape(values)[-1:] in ((), (1,)) else np.take(values, owner, axis=-1)
