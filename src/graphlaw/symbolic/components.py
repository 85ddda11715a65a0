"""The functions of a trained network, each as a table of inputs and outputs for a regression engine."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from graphlaw.flow.batches import raw_values
from graphlaw.flow.network import Network
from graphlaw.flow.skeleton import Flow, Layer, is_raw, level_of
from graphlaw.formula.algebra import aggregate, axis, mul, sender
from graphlaw.formula.error import relative_error, typical_size
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import scalars, seen_from, varies
from graphlaw.formula.tree import SPAN_BETWEEN, Expr, var
from graphlaw.graphs.batch import Column, Floats, Graphs, Level
from graphlaw.symbolic.probes import Route, additive_inputs, additive_parts, hides_direction, messages

NEGLIGIBLE = 0.02  # a relative change that the network's own error could explain


@dataclass(frozen=True)
class Component:
    """One scalar function. `as_term` turns its formula into a term of the target; a hidden message has none."""

    name: str
    level: Level
    inputs: dict[Expr, Floats]
    output: Floats
    as_term: Callable[[Expr], Expr] | None


class Components:
    """Takes a network apart on a sample. `formulas` holds what stands for each hidden message so far.

    As printed, every function is regressed on the raw values that it saw. Repaired, additive parts are probed,
    only messages under a non-linear function are regressed raw, and what follows them reads their formulas.
    """

    def __init__(self, network: Network, sample: Graphs) -> None:
        self.network, self.flow, self.sample = network, network.flow, sample
        self.repaired = network.scaling.enriched
        self.formulas: dict[Expr, Expr] = {}
        self._messages = messages(network, sample)
        hidden = {
            variable: values
            for layer in self.flow.hidden
            for variable, values in zip(self.channels(layer), self._messages[layer.name], strict=True)
        }
        schema = {variable.name: Column(variable.level) for variable in hidden}
        self._evaluate = Evaluator(sample.with_variables(schema, {v.name: values for v, values in hidden.items()}))

    def channels(self, layer: Layer) -> list[Expr]:
        """A layer's outputs as variables. No column can have their names, which start with a space."""
        return [var(f" {layer.name}[{channel}]", Column(layer.level)) for channel in range(layer.size)]

    def hidden_layers(self) -> list[Layer]:
        """The layers whose raw messages need a formula, in order."""
        if not self.repaired:
            return list(self.flow.hidden)
        opaque = {
            source for layer in self.flow.layers for source in layer.aggregated if source not in additive_inputs(layer)
        }
        return [layer for layer in self.flow.hidden if layer.name in opaque]

    def hidden(self, layer: Layer) -> list[Component]:
        inputs = self._inputs(layer, additive_too=True)
        if self.repaired:
            inputs = self._needed(inputs, lambda graphs: messages(self.network, graphs)[layer.name])
        table = self._table(inputs, layer.level)
        return [
            Component(variable.name.strip(), layer.level, table, values, None)
            for variable, values in zip(self.channels(layer), self._messages[layer.name], strict=True)
        ]

    def terms(self) -> list[Component]:
        """The components that add up to the target."""
        output = self.flow.output
        if not additive_inputs(output):
            # Formulas have replaced the messages, so the true target is the better teacher.
            target = np.atleast_2d(self.sample.target) if self.repaired else self._messages[output.name]
            return self._route((output.name,), self._inputs(output), target)
        found = []
        for route, part in additive_parts(self.network, self.sample).items():
            if self._matters(route, part):
                inputs = [value for name in route for value in self._inputs(self.flow[name])]
                if hides_direction(self.flow, route, self.sample):
                    inputs += [sender(value) for value in inputs if value.level == Level.NODE]
                found += self._route(route, self._needed(inputs, partial(self._part, route)), part)
        return found

    def _part(self, route: Route, graphs: Graphs) -> Floats:
        return additive_parts(self.network, graphs)[route]

    def _route(self, route: Route, inputs: list[Expr], values: Floats) -> list[Component]:
        level = level_of(route[-1])
        table = self._table(inputs, level)
        return [
            Component(f"{'<'.join(route)}[{place}]", level, table, channel, partial(_as_term, self.flow, route, place))
            for place, channel in enumerate(values)
        ]

    def _inputs(self, layer: Layer, additive_too: bool = False) -> list[Expr]:
        inputs = []
        for source in layer.inputs:
            op = dict(layer.aggregators).get(source, "")
            if is_raw(source):
                inputs += raw_values(self.sample.schema, layer.level, source, op)
            elif not op:
                # Repaired, a layer that is only passed on gives way to what it reads.
                inner = self._inputs(self.flow[source], True) if self.repaired else self.channels(self.flow[source])
                inputs += seen_from(layer.level, inner)
            elif additive_too or source not in additive_inputs(layer):
                channels = self.channels(self.flow[source])
                if self.repaired:
                    channels = [self.formulas[channel] for channel in channels if channel in self.formulas]
                inputs += [aggregate(op, SPAN_BETWEEN[level_of(source), layer.level], one) for one in channels]
        return inputs

    def _table(self, inputs: Iterable[Expr], level: Level) -> dict[Expr, Floats]:
        table = {value: self._evaluate(value, level) for value in scalars(inputs, self.sample.schema)}
        return {value: column for value, column in table.items() if varies(column)}

    def _matters(self, route: Route, part: Floats) -> bool:
        rows_per_target = self.sample.rows(level_of(route[-1])) / self.sample.rows(self.sample.target_level)
        spread = np.abs(part - np.median(part, axis=1, keepdims=True)).mean() if part.size else 0.0
        return bool(spread * rows_per_target > NEGLIGIBLE * typical_size(self.sample.observed))

    def _needed(self, inputs: list[Expr], function: Callable[[Graphs], Floats]) -> list[Expr]:
        """Drop the variables that `function` ignores, and keep only differences of those whose origin it ignores."""
        sample, rng = self.sample, np.random.default_rng(0)
        plain = function(sample)

        def ignores(name: str, values: Floats) -> bool:
            changed = function(sample.with_variables({}, {name: values}))
            centre = np.median(plain, axis=1, keepdims=True)
            return relative_error((changed - centre).ravel(), (plain - centre).ravel()) < 2 * NEGLIGIBLE

        for name, values in sample.values.items():
            own = {name, *sample.schema[name].components}
            if ignores(name, rng.permutation(values, axis=-1)):
                inputs = [value for value in inputs if own.isdisjoint(value.variables())]
            elif sample.schema[name].level == Level.NODE:
                shift = rng.standard_normal((*values.shape[:-1], sample.rows(Level.GRAPH))) * values.std() / 2
                if ignores(name, values + shift[..., sample.node_graph]):
                    inputs = [v for v in inputs if own.isdisjoint(v.variables()) or "diff" in {n.op for n in v.walk()}]
        return inputs


def _as_term(flow: Flow, route: Route, place: int, formula: Expr) -> Expr:
    for name, source in reversed(list(pairwise(route))):
        op = dict(flow[name].aggregators)[source]
        formula = aggregate(op, SPAN_BETWEEN[level_of(source), level_of(name)], formula)
    return formula if flow.output.size == 1 else mul(formula, axis(place, flow.output.size))
