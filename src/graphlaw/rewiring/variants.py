"""The runs of a comparison of rewirings. Each method has a few, and validation data picks one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphlaw.errors import InputError

SETTINGS = {
    "none": (),
    "isgr": ("threshold",),
    "fa": (),
    "digl": ("alpha", "top", "epsilon"),
    "sdrf": ("iterations", "tau", "bound"),
}
METHODS = ("none", "fa", "digl", "sdrf", "isgr", "fixed", "full")
CONTROLS = ("fixed", "full")
FIRST_K = 8  # C.2's k₀
FIXED_K = (4, 8, 12)
THRESHOLDS = (0.01, 0.1, 0.03, 0.2, 0.003, 0.05, 0.3, 0.001)  # ISGR's grid; a budget takes the first few


@dataclass(frozen=True)
class Variant:
    rewire: str = "none"
    connect: str | None = None  # or the model's usual edges
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.rewire not in SETTINGS:
            raise InputError(f"unknown rewiring {self.rewire!r}: choose from {', '.join(SETTINGS)}")
        if unknown := [name for name in self.settings if name not in SETTINGS[self.rewire]]:
            known = ", ".join(SETTINGS[self.rewire]) or "none"
            raise InputError(f"the rewiring {self.rewire!r} has no setting {unknown[0]!r}: it has {known}")


def variants(
    start: str,
    largest: int,
    trials: int,
    seed: int,
    fixed_k: Sequence[int] = FIXED_K,
    printed: Mapping[str, Mapping[str, Any]] | None = None,
    with_k: bool = True,
) -> dict[str, dict[str, Variant]]:
    """For each method, its runs by name. `start` is the usual edges: "given", "full" or "knn:K".

    DIGL, SDRF and ISGR get `trials` runs each. DIGL and SDRF start with the `printed` settings, and go on at random.
    """
    full = {"full": Variant(connect="full")}
    fixed = {f"knn{k}": Variant(connect=f"knn:{k}") for k in fixed_k if k < largest - 1} | full
    searched = {
        rewire: [(printed or {}).get(rewire, {})]
        + [draw(np.random.default_rng([seed, trial])) for trial in range(1, trials)]
        for rewire, draw in (("digl", _digl), ("sdrf", _sdrf))
    }
    searched["isgr"] = [{"threshold": threshold} for threshold in THRESHOLDS[:trials]]
    found = {
        rewire: {f"{rewire}{trial}": Variant(rewire, None, one) for trial, one in enumerate(settings)}
        for rewire, settings in searched.items()
    }
    found |= {"none": {start.replace(":", ""): Variant()}, "fa": {"fa": Variant("fa")}, "fixed": fixed, "full": full}
    left_out = ["fa"] * (start == "full") + ["isgr", "fixed"] * (not with_k)
    return {method: found[method] for method in METHODS if method not in left_out}


def _digl(rng: np.random.Generator) -> dict[str, Any]:
    """The ranges span Table 3, and reach down to graphs that stay sparse."""
    sparse: list[dict[str, Any]] = [
        {"top": int(rng.choice([4, 8, 16, 32, 64]))},
        {"epsilon": round(10 ** rng.uniform(-4, -1.5), 5)},
    ]
    return {"alpha": round(10 ** rng.uniform(-1.7, -0.3), 4)} | sparse[rng.integers(2)]


def _sdrf(rng: np.random.Generator) -> dict[str, Any]:
    """The ranges span Table 4."""
    return {
        "iterations": int(rng.integers(1, 41)),
        "tau": round(rng.uniform(30, 200)),
        "bound": round(rng.uniform(0.5, 2), 2),
    }
