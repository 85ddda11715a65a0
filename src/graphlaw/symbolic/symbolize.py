"""Stage 2 (2.4, B.3): train the flow that was found, and regress each of its functions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from graphlaw.flow.network import Network
from graphlaw.flow.skeleton import Flow
from graphlaw.flow.training import Trainer
from graphlaw.formula.algebra import substitute
from graphlaw.formula.error import relative_error, scaled_rmse
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.text import size, to_text
from graphlaw.formula.tree import Expr, FormulaError, const
from graphlaw.graphs.batch import Column, Graphs, Ints, Level
from graphlaw.repeatable import repeatable
from graphlaw.settings import Settings
from graphlaw.symbolic.components import Component, Components
from graphlaw.symbolic.engines import Engine, Problem, placeholder, regress

GOOD_ENOUGH = 0.005  # a network's relative error
ROWS = 500  # for the engine; as many again judge its formulas
KEPT = 0.95  # engines minimise squares, which the largest outputs would rule
PRINTED_FUNCTIONS = [("sign", "exp")]  # A.6
# Rational laws come out cleaner without functions, so each component is regressed both ways.
REPAIRED_FUNCTIONS = [(), ("exp", "log", "sin", "cos", "tanh", "abs")]
COLUMNS = ["repeat", "component", "is_term", "formula", "size", "error", "chosen", "flow_complexity", "network_error"]


@dataclass(frozen=True)
class _Entry:
    formula: Expr
    size: int
    error: float


def final_network(trainer: Trainer, flow: Flow) -> Network:
    """Repaired, a network that is linear in its sums is preferred if it fits as well: that one can be probed."""
    steps = trainer.training.final_steps
    if not trainer.training.repaired or not flow.output.summed_layers:
        return trainer.train(flow, steps)
    tried = []
    for attempt in (0, 1):
        tried.append(trainer.train(_linear_in_its_sums(flow), steps, attempt))
        if trainer.error(tried[-1]) < GOOD_ENOUGH:
            return tried[-1]
    linear, general = min(tried, key=trainer.error), trainer.train(flow, steps)
    return linear if trainer.error(linear) < 1.5 * trainer.error(general) + GOOD_ENOUGH else general


def _linear_in_its_sums(flow: Flow) -> Flow:
    """Linear wherever only sums lead to the output. Spare channels, where no message is regressed raw, aid training."""
    linear = {flow.output.name}

    def adds_up(reader: str, source: str) -> bool:
        return reader in linear and source in flow[reader].summed_layers

    for layer in reversed(flow.hidden):
        if all(adds_up(reader, source) for reader, source in flow.connections if source == layer.name):
            linear.add(layer.name)
    tight = {source for layer in flow.layers for source in layer.aggregated if not adds_up(layer.name, source)}
    sizes = {layer.name: layer.size + 2 * (layer.name not in tight) for layer in flow.hidden}
    return Flow(
        tuple(replace(one, linear=one.name in linear, size=sizes.get(one.name, one.size)) for one in flow.layers)
    )


def symbolize(trainer: Trainer, flow: Flow, engine: Engine, settings: Settings) -> pd.DataFrame:
    """Every component's front. Hidden formulas are already put into those that read them (cascading)."""
    network = final_network(trainer, flow)
    rows: list[dict[str, Any]] = []
    for repeat in range(1 if trainer.training.repaired else settings.repeats):
        with repeatable(settings.seed):
            regression = _Regression(Components(network, trainer.scaling.sample), engine, settings, repeat)
            rows += [{"repeat": repeat, **row} for row in regression.rows()]
    return pd.DataFrame(rows, columns=COLUMNS).assign(
        flow_complexity=flow.complexity,
        network_error=trainer.error(network),
        network_test_error=trainer.test_error(network),
    )


class _Regression:
    def __init__(self, components: Components, engine: Engine, settings: Settings, repeat: int) -> None:
        self.components, self.engine, self.repaired = components, engine, components.repaired
        self.rng = np.random.default_rng([settings.seed, repeat])
        sets = REPAIRED_FUNCTIONS if self.repaired else PRINTED_FUNCTIONS
        self.function_sets = dict.fromkeys(
            tuple(name for name in names if name in settings.operators) for names in sets
        )

    def rows(self) -> Iterator[dict[str, Any]]:
        for layer in self.components.hidden_layers():
            group = self.components.hidden(layer)
            for variable, one, front in zip(self.components.channels(layer), group, self._fronts(group), strict=True):
                self.components.formulas[variable] = _best(front).formula
                yield from _rows(one, front)
        group = self.components.terms()
        for one, front in zip(group, self._fronts(group), strict=True):
            yield from _rows(one, front)

    def _fronts(self, group: list[Component]) -> list[list[_Entry]]:
        rows = [self._draw(one) for one in group]
        asked = {
            (place, functions): Problem(
                np.stack([values[rows[place][0]] for values in one.inputs.values()]),
                one.output[rows[place][0]],
                functions,
                int(self.rng.integers(2**30)),
            )
            for (place, one), functions in product(enumerate(group), self.function_sets)
            if one.inputs and len(rows[place][0]) > 1 and np.ptp(one.output[rows[place][0]])
        }
        found = dict(zip(asked, regress(self.engine, list(asked.values())), strict=True))
        return [
            [
                entry
                for formulas in [found[key] for key in found if key[0] == place] or [[]]
                for entry in self._front(one, formulas, rows[place][1])
            ]
            for place, one in enumerate(group)
        ]

    def _draw(self, component: Component) -> tuple[Ints, Ints]:
        """Rows to regress on, and rows to judge by."""
        usable = np.flatnonzero(np.isfinite(component.output))
        if self.repaired and len(usable):
            distance = np.abs(component.output[usable] - np.median(component.output[usable]))
            usable = usable[distance <= np.quantile(distance, KEPT)]
        drawn = self.rng.permutation(usable)[: 2 * ROWS]
        return drawn[::2], drawn[1::2]

    def _front(self, component: Component, formulas: list[Expr], rows: Ints) -> list[_Entry]:
        """The formulas, a constant among them, that beat all shorter ones on `rows`."""
        if not len(rows):
            return [_Entry(const(0), 1, 0.0)]
        names = [placeholder(place) for place in range(len(component.inputs))]
        values = {name.name: column[rows] for name, column in zip(names, component.inputs.values(), strict=True)}
        none = np.empty(0, dtype=np.int64)
        evaluate = Evaluator(Graphs(rows, none, none, none, dict.fromkeys(values, Column(Level.GRAPH)), values))
        inputs = [substitute(value, self.components.formulas) for value in component.inputs]
        output, front = component.output[rows], list[_Entry]()
        for formula in sorted([const(float(output.mean())), *formulas], key=size):
            error = (relative_error if self.repaired else scaled_rmse)(evaluate(formula, Level.GRAPH), output)
            if not front or error < front[-1].error:
                try:
                    cascaded = substitute(formula, dict(zip(names, inputs, strict=True)))
                except FormulaError:  # it divides by a message whose formula is 0
                    continue
                front.append(_Entry(cascaded, size(formula), error))
        return front


def _best(front: list[_Entry]) -> _Entry:
    """PySR's default choice: among formulas within 1.5 times the least squared error, the steepest gain a symbol."""
    ordered = sorted(front, key=lambda entry: (entry.size, -entry.error))
    least = min(entry.error for entry in front)

    def gain(place: int) -> float:
        shorter = [entry for entry in ordered if entry.size < ordered[place].size]
        before = min(shorter, key=lambda entry: entry.error, default=None)
        if before is None:
            return 0.0
        return math.log((before.error + 1e-300) / (ordered[place].error + 1e-300)) / (ordered[place].size - before.size)

    return ordered[max((place for place, entry in enumerate(ordered) if entry.error**2 <= 1.5 * least**2), key=gain)]


def _rows(component: Component, front: list[_Entry]) -> Iterator[dict[str, Any]]:
    best = _best(front)
    for entry in front:
        yield {
            "component": component.name,
            "is_term": component.as_term is not None,
            "formula": to_text(component.as_term(entry.formula) if component.as_term else entry.formula),
            "size": entry.size,
            "error": entry.error,
            "chosen": entry is best,
        }
