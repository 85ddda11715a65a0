"""The methods as settings of one pipeline."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from loky import cpu_count

from graphlaw.errors import InputError
from graphlaw.formula.tree import OPERATORS


@dataclass(frozen=True)
class Training:
    """How networks are trained. Budgets count steps, so that a seed fixes the result."""

    repaired: bool  # enriched inputs, gated layers, the relative error and SOAP; else ReLU, RMSE and Adam
    search_steps: int  # for each candidate flow
    final_steps: int  # for the network that becomes a formula
    batch: int  # snapshots
    learning_rate: float
    patience: int = 0  # if set, the rate stays constant and training stops after so many epochs without gain


REPAIRED = Training(repaired=True, search_steps=700, final_steps=3000, batch=64, learning_rate=0.03)
PRINTED = Training(repaired=False, search_steps=4000, final_steps=20_000, batch=128, learning_rate=0.01)
METHODS = dict.fromkeys(("auto", "refine", "pooled", "flow"), REPAIRED) | dict.fromkeys(
    ("paper", "symdl", "fullgn"), PRINTED
)
LARGEST = 2**32 - 1
ENGINES = ("operon", "pysr")


def usable_cores() -> int:
    """The cores that this process may use, up to the number that a run can keep busy."""
    return min(cpu_count(), 4)


def chosen_operators(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """From a list, or from text with commas. + − × ÷ are always there, and may be named or not."""
    if names is None:
        return OPERATORS
    given = [str(name).strip().lower() for name in (names.split(",") if isinstance(names, str) else names)]
    if unknown := [name for name in given if name not in (*OPERATORS, *"+-*/", "", "none")]:
        raise InputError(f"unknown operator {unknown[0]!r}: choose from {', '.join(OPERATORS)}, or none")
    return tuple(name for name in OPERATORS if name in given)


@dataclass(frozen=True)
class Settings:
    method: str = "auto"
    engine: str = "operon"
    seed: int = 0
    threads: int = field(default_factory=usable_cores)
    penalty: float = 0.1  # the paper's λ
    engine_effort: float = 1.0  # scales the regression engine's budget
    repeats: int = 3  # of the regression in the printed methods, for the B.6 score to choose among
    operators: tuple[str, ...] = OPERATORS
    overrides: dict[str, Any] = field(default_factory=dict)  # fields of Training

    def __post_init__(self) -> None:
        for name, known in (("method", METHODS), ("engine", ENGINES)):
            if getattr(self, name) not in known:
                raise InputError(f"unknown {name} {getattr(self, name)!r}: choose from {', '.join(known)}")
        for name, least in (("seed", 0), ("threads", 1), ("penalty", 0), ("engine_effort", 0.01), ("repeats", 1)):
            if not least <= getattr(self, name) <= LARGEST:
                raise InputError(f"{name} must be from {least} to {LARGEST}")
        known_fields = [entry.name for entry in fields(Training)[1:]]
        if unknown := [name for name in self.overrides if name not in known_fields]:
            raise InputError(f"unknown training setting {unknown[0]!r}: choose from {', '.join(known_fields)}")

    @property
    def training(self) -> Training:
        return replace(METHODS[self.method], **self.overrides)
