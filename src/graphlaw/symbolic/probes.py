"""What each function of a network adds to the target.

A raw message is not the physical one: the next function can undo any factor and any mixing. Where the output
is linear in an aggregate, the effect of one edge against none is well defined, and is what gets regressed.
"""

from collections.abc import Iterator

import numpy as np
import torch

from graphlaw.flow.batches import Batch, to_array
from graphlaw.flow.network import Network
from graphlaw.flow.skeleton import Flow, Layer, level_of
from graphlaw.graphs.batch import Floats, Graphs, Level

Route = tuple[str, ...]  # layers from the output down to the one whose own part is meant


def messages(network: Network, graphs: Graphs) -> dict[str, Floats]:
    """The raw output of each layer, as (channels, rows). The last is in the target's units."""
    with torch.no_grad():
        outputs = {name: to_array(values) for name, values in network(Batch(graphs, network.scaling)).items()}
    outputs[network.flow.output.name] *= network.scaling.target_scale
    return outputs


def additive_parts(network: Network, graphs: Graphs) -> dict[Route, Floats]:
    """Parts, as (target components, rows), that give the network's output when aggregated along their routes."""
    flow, batch = network.flow, Batch(graphs, network.scaling)
    with torch.no_grad():
        outputs = network(batch)

    def descend(route: Route, weight: torch.Tensor) -> Iterator[tuple[Route, Floats]]:
        layer = flow[route[-1]]
        silent = {source: torch.zeros_like(outputs[source], requires_grad=True) for source in additive_inputs(layer)}
        own = (network.apply_layer(layer, batch, outputs | silent) * weight).sum(dim=1)
        yield route, to_array(own[:, None])[0]
        for source, nothing in silent.items():
            (effect,) = torch.autograd.grad(own.sum(), nothing, retain_graph=True)
            if dict(layer.aggregators)[source] == "mean":
                levels = level_of(source), layer.level
                effect = effect * batch.count[levels][batch.owner[levels]]
            yield from descend((*route, source), effect)

    channels = torch.eye(flow.output.size) * network.scaling.target_scale
    found = [dict(descend((flow.output.name,), channel)) for channel in channels]
    parts = {route: np.stack([channel[route] for channel in found]) for route in found[0]}
    return {
        route: (part + part[:, graphs.reverse]) / 2 if hides_direction(flow, route, graphs) else part
        for route, part in parts.items()
    }


def additive_inputs(layer: Layer) -> list[str]:
    return layer.summed_layers if layer.linear else []


def hides_direction(flow: Flow, route: Route, graphs: Graphs) -> bool:
    """Whether both directions of each edge meet in one sum, where any g(i, j) = -g(j, i) cancels."""
    if (level_of(route[0]), level_of(route[-1])) != (Level.GRAPH, Level.EDGE):
        return False
    weighs_by_degree = len(route) > 2 and dict(flow[route[-2]].aggregators)[route[-1]] == "mean"
    return not weighs_by_degree and graphs.reverse is not None
