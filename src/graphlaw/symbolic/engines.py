"""Classic symbolic regression behind one interface: numbers in, a Pareto front of formulas out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from graphlaw.formula.algebra import scale, substitute
from graphlaw.formula.error import typical_size
from graphlaw.formula.parse import parse
from graphlaw.formula.tree import Expr, FormulaError, var
from graphlaw.graphs.batch import Column, Floats, Level
from graphlaw.monitor import Monitor
from graphlaw.settings import Settings

_SCALAR = Column(Level.GRAPH)


@dataclass(frozen=True)
class Problem:
    """Explain `output` by the rows of `inputs`, with + − × ÷ and `functions`."""

    inputs: Floats  # (columns, rows)
    output: Floats
    functions: tuple[str, ...]
    seed: int

    @property
    def names(self) -> list[str]:
        return [f"x{place}" for place in range(len(self.inputs))]


# For each problem, the formulas of its front as text over x0, x1 and so on.
Engine = Callable[[Sequence[Problem]], list[list[str]]]


@contextmanager
def open_engine(settings: Settings, monitor: Monitor) -> Iterator[Engine]:
    if settings.engine == "pysr":
        from graphlaw.symbolic.pysr_process import PysrProcess

        with PysrProcess(settings, monitor) as process:
            yield process
    else:
        from graphlaw.symbolic.operon import Operon

        yield Operon(settings, monitor)


def regress(engine: Engine, problems: Sequence[Problem]) -> list[list[Expr]]:
    """Each problem's formulas. Engines work in float32 from constants near 1, so they get numbers near 1."""
    units = [(np.array([typical_size(row) for row in one.inputs]), typical_size(one.output)) for one in problems]
    scaled = [
        Problem(one.inputs / inputs[:, None], one.output / output, one.functions, one.seed)
        for one, (inputs, output) in zip(problems, units, strict=True)
    ]
    return [
        list(_in_units(texts, problem.names, *unit))
        for texts, problem, unit in zip(engine(scaled), problems, units, strict=True)
    ]


def placeholder(place: int) -> Expr:
    return var(f"x{place}", _SCALAR)


def _in_units(texts: list[str], names: list[str], inputs: Floats, output: float) -> Iterator[Expr]:
    scaled = {placeholder(place): scale(1 / unit, placeholder(place)) for place, unit in enumerate(inputs)}
    for text in texts:
        try:
            yield scale(output, substitute(parse(text, dict.fromkeys(names, _SCALAR)), scaled))
        except FormulaError:  # engines now and then return a constant that is not finite
            continue
