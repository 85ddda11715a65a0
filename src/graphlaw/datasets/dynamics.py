"""Ten network dynamics, as ND2 sets them (Nature Computational Science, 2025), in plain NumPy.

Each graph is undirected and carries one trajectory. The target `dx` is the rate of x, the equation with the coupling.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from scipy.special import expit

from graphlaw.datasets.drawing import Draw, Sample, System
from graphlaw.graphs.batch import Floats

STEP = 0.01
Rates = Callable[..., tuple[Floats, ...]]  # of x, and of y and z, from the adjacency matrix and the columns by name


def kuramoto(a: Floats, x: Floats, omega: Floats) -> tuple[Floats, ...]:
    return (omega + np.cos(x) * (a @ np.sin(x)) - np.sin(x) * (a @ np.cos(x)),)


def rossler(a: Floats, x: Floats, y: Floats, z: Floats, omega: Floats | float = 1.0) -> tuple[Floats, ...]:
    coupling = (a * np.sin(x - x[:, None])).sum(axis=1)
    return -omega * y - z + 0.5 * coupling, omega * x + 0.165 * y, 2 + z * (x - 5.5)


def fitzhugh_nagumo(a: Floats, x: Floats, y: Floats) -> tuple[Floats, ...]:
    return x - x**3 - y - (a @ x / a.sum(axis=1) - x), 0.28 + 0.5 * x - 0.04 * y


def gene_regulation(a: Floats, x: Floats) -> tuple[Floats, ...]:
    return (0.2 - 0.9 * x + 2 * a @ _hill(x / 1.5),)


def michaelis_menten(a: Floats, x: Floats) -> tuple[Floats, ...]:
    return (a @ _hill(x) - x,)


def wilson_cowan(a: Floats, x: Floats) -> tuple[Floats, ...]:
    return (a @ expit(5.1 * (x - 1)) - x,)


def lotka_volterra(a: Floats, x: Floats, alpha: Floats, theta: Floats) -> tuple[Floats, ...]:
    return (x * (alpha - theta * x - a @ x),)


def mutualistic(a: Floats, x: Floats, alpha: Floats, theta: Floats) -> tuple[Floats, ...]:
    return (x * (alpha - theta * x + a @ _hill(x)),)


def sis(a: Floats, x: Floats, delta: Floats) -> tuple[Floats, ...]:
    return ((1 - x) * (a @ x) - delta * x,)


def _hill(u: Floats) -> Floats:
    return u**2 / (1 + u**2)


def _trajectory(draw: Draw, rates: Rates, density: float, ranges: Mapping[str, tuple[float, float]]) -> Sample:
    """Classical Runge-Kutta. Columns other than x, y and z are parameters of the nodes."""
    adjacency = draw.network(density)
    fixed = {name: draw.between(*span) for name, span in ranges.items()}
    names = [name for name in "xyz" if name in fixed]
    state = np.array([fixed.pop(name) for name in names])

    def slope(state: Floats) -> Floats:
        return np.array(rates(adjacency, *state, **fixed))

    rows = []
    for _ in range(draw.snapshots):
        first = slope(state)
        rows.append([*state, *fixed.values(), first[0]])
        second = slope(state + STEP / 2 * first)
        third = slope(state + STEP / 2 * second)
        state = state + STEP / 6 * (first + 2 * second + 2 * third + slope(state + STEP * third))
    return Sample(adjacency, {}, dict(zip([*names, *fixed, "dx"], np.swapaxes(rows, 0, 1), strict=True)), {})


def _system(rates: Rates, law: str, nodes: int, edges: int, steps: int, **ranges: tuple[float, float]) -> System:
    density = edges / (nodes * (nodes - 1))
    # On complete graphs of one size, a mean is only a scaled sum.
    sizes = (nodes, nodes - 3) if density == 1 else (nodes,)
    sample = partial(_trajectory, rates=rates, density=density, ranges=ranges)
    return System(sample, "dx", law, sizes, (nodes * 3 // 2,), steps * len(sizes), steps=steps)


_SINES, _HILL, _LOGISTIC = "sum_j(sin(x_j - x_i))", "sum_j(x_j^2 / (1 + x_j^2))", "x_i * (alpha_i - theta_i * x_i)"
_SPIRAL = {"x": (-5, 5), "y": (-5, 5), "z": (0.1, 0.9)}
_UNIT, _INNER = (0, 1), (0.1, 0.9)
DYNAMICS = {
    "kuramoto": _system(kuramoto, f"omega_i + {_SINES}", 100, 300, 1000, x=(-np.pi, np.pi), omega=(-5, 5)),
    "rossler": _system(rossler, f"0.5 * {_SINES} - omega_i * y_i - z_i", 10, 90, 1000, **_SPIRAL, omega=(0.5, 1.5)),
    "rossler_homogeneous": _system(rossler, f"0.5 * {_SINES} - y_i - z_i", 10, 90, 1000, **_SPIRAL),
    "fitzhugh_nagumo": _system(
        fitzhugh_nagumo, "x_i - x_i^3 - y_i - mean_j(x_j - x_i)", 10, 90, 1000, x=_UNIT, y=(-5, 5)
    ),
    "gene_regulation": _system(
        gene_regulation, "0.2 - 0.9 * x_i + 2 * sum_j(x_j^2 / (2.25 + x_j^2))", 50, 510, 200, x=_UNIT
    ),
    "michaelis_menten": _system(michaelis_menten, f"{_HILL} - x_i", 10, 40, 400, x=(0.1, 5)),
    "wilson_cowan": _system(wilson_cowan, "sum_j(1 / (1 + exp(5.1 - 5.1 * x_j))) - x_i", 10, 40, 400, x=(0, 5)),
    "lotka_volterra": _system(
        lotka_volterra, f"{_LOGISTIC} - x_i * sum_j(x_j)", 10, 20, 200, x=_UNIT, alpha=_UNIT, theta=_UNIT
    ),
    "mutualistic": _system(
        mutualistic, f"{_LOGISTIC} + x_i * {_HILL}", 10, 40, 200, x=(0.1, 5), alpha=_INNER, theta=_INNER
    ),
    "sis": _system(sis, "(1 - x_i) * sum_j(x_j) - delta_i * x_i", 20, 150, 100, x=_UNIT, delta=(0, 5)),
}
