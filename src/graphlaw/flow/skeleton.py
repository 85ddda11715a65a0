"""A message-passing flow as a value (2.1, Eq. 1), and the edits that the search makes to it."""

import json
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace

import pandas as pd

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Level

# The data's own variables are U, V and E; the layers of block 1 are e1, v1 and u1.
RAW = {Level.GRAPH: "U", Level.NODE: "V", Level.EDGE: "E"}


def level_of(source: str) -> Level:
    return Level("UVE".index(source[0].upper()))


def is_raw(source: str) -> bool:
    return source.isupper()


@dataclass(frozen=True)
class Layer:
    """One function φ. Both ends of an edge count as one input."""

    name: str
    inputs: tuple[str, ...]
    size: int
    aggregators: tuple[tuple[str, str], ...] = ()  # (input, aggregator); one that is not listed is being learned
    linear: bool = False  # whether the output is linear in the aggregates of other layers

    @property
    def level(self) -> Level:
        return level_of(self.name)

    @property
    def aggregated(self) -> list[str]:
        return [source for source in self.inputs if level_of(source) > self.level]

    @property
    def summed_layers(self) -> list[str]:
        """The layers whose messages add up here."""
        return [source for source, op in self.aggregators if not is_raw(source) and op != "max"]


@dataclass(frozen=True)
class Flow:
    """Layers in the order of evaluation. The last one gives the target."""

    layers: tuple[Layer, ...]

    def __getitem__(self, name: str) -> Layer:
        return next(layer for layer in self.layers if layer.name == name)

    def __str__(self) -> str:
        """For example `e1:1(E, V) u1:1(sum e1)`: each layer with its size and inputs."""

        def inputs(layer: Layer) -> Iterator[str]:
            return (f"{dict(layer.aggregators).get(source, '')} {source}".strip() for source in layer.inputs)

        return " ".join(f"{layer.name}:{layer.size}({', '.join(inputs(layer))})" for layer in self.layers)

    @property
    def output(self) -> Layer:
        return self.layers[-1]

    @property
    def hidden(self) -> tuple[Layer, ...]:
        return self.layers[:-1]

    @property
    def connections(self) -> list[tuple[str, str]]:
        return [(layer.name, source) for layer in self.layers for source in layer.inputs]

    @property
    def complexity(self) -> int:
        """B.5: the sum over layers of embedding size times number of inputs."""
        return sum(layer.size * len(layer.inputs) for layer in self.layers)

    def with_layer(self, changed: Layer) -> "Flow":
        return Flow(tuple(changed if layer.name == changed.name else layer for layer in self.layers))

    def without_input(self, name: str, source: str) -> "Flow":
        layer = self[name]
        return _tidy(
            self.with_layer(replace(layer, inputs=tuple(kept for kept in layer.inputs if kept != source))).layers
        )

    def without_layer(self, name: str, raw: Collection[Level]) -> "Flow":
        """A deleted layer passes on what came before it at its level: an earlier layer, or the raw variables."""
        level = level_of(name)
        earlier = [layer.name for layer in self.layers if layer.level == level and layer.name < name]
        passed = earlier[-1:] or ([RAW[level]] if level in raw else [])

        def rewired(layer: Layer) -> Layer:
            inputs = [new for source in layer.inputs for new in (passed if source == name else [source])]
            return replace(layer, inputs=tuple(dict.fromkeys(inputs)))

        return _tidy(tuple(rewired(layer) for layer in self.layers if layer.name != name))

    def to_json(self) -> str:
        return json.dumps([asdict(layer) for layer in self.layers])

    @classmethod
    def from_json(cls, text: str) -> "Flow":
        return cls(
            tuple(
                Layer(
                    **layer | {"inputs": tuple(layer["inputs"]), "aggregators": tuple(map(tuple, layer["aggregators"]))}
                )
                for layer in json.loads(text)
            )
        )


def full_flow(blocks: int, raw: Collection[Level], target: Level, target_size: int, hidden_size: int) -> Flow:
    """Stacked full blocks, without the inputs that the data lacks and the layers that the target does not need."""
    latest = {level: RAW[level] for level in raw}
    layers = []
    for block in range(1, blocks + 1):
        for level in sorted(Level, reverse=True):
            name = f"{RAW[level].lower()}{block}"
            inputs = tuple(latest[source] for source in sorted(latest, reverse=True))
            is_output = block == blocks and level == target
            layers.append(Layer(name, inputs, target_size if is_output else hidden_size))
            latest[level] = name
            if is_output:
                break
    return _tidy(tuple(layers))


def symdl_flow(raw: Collection[Level], target: Level, target_size: int, hidden_size: int) -> Flow:
    """The fixed flow of SymDL (A.3): messages along edges, summed into nodes."""
    if target != Level.NODE:
        raise InputError("symdl has a fixed flow that ends in nodes, so it needs a node target")
    flow = full_flow(1, raw, target, target_size, hidden_size)
    return flow.with_layer(replace(flow.output, aggregators=(("e1", "sum"),)))


def found_row(trace: pd.DataFrame) -> pd.Series:
    """The row that a search's trace ends in."""
    return trace[trace["accepted"]].iloc[-1]


def found_flow(trace: pd.DataFrame) -> Flow:
    return Flow.from_json(found_row(trace)["layers"])


def _tidy(layers: tuple[Layer, ...]) -> Flow:
    """Drop hidden layers that read nothing, then those that nothing reads."""
    kept: list[Layer] = []
    for layer in layers:
        alive = {other.name for other in kept}
        inputs = tuple(source for source in layer.inputs if is_raw(source) or source in alive)
        if inputs or layer is layers[-1]:
            kept.append(replace(layer, inputs=inputs))
    needed = {layers[-1].name}
    for layer in reversed(kept):
        if layer.name in needed:
            needed.update(layer.inputs)
    # Blocks are renumbered from 1, so that one flow has one spelling and is trained once.
    names: dict[str, str] = {}
    block, previous = 1, len(Level)
    kept = [layer for layer in kept if layer.name in needed]
    for layer in kept:
        block += layer.level >= previous
        names[layer.name], previous = f"{layer.name[0]}{block}", layer.level
    return Flow(
        tuple(
            replace(layer, name=names[layer.name], inputs=tuple(names.get(source, source) for source in layer.inputs))
            for layer in kept
        )
    )
