"""A network as a function of kept nodes. The others are dropped, not masked, and the graph is built anew (4.2)."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn

from graphlaw.errors import InputError
from graphlaw.interactions.game import Value
from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.variants import FIRST_K
from graphlaw.rewiring.wiring import Wiring

Call = Callable[[Any, Batch], Tensor]

NODES_A_CALL = 1500  # so that a layer's edge values stay in the processor's cache
NODES_A_GPU_CALL = 100_000


def dropping(model: Any, features: Any, positions: Any, k: int | None = FIRST_K, call: Call | None = None) -> Value:
    """The `value` that `strength` takes, for a model on one graph with `k` nearest neighbours, or all if None.

    `call(model, batch)`, by default `model(batch)`, gives a row for each graph of a `Batch`, or for each node.
    """
    return value_of(model, one_graph(features, positions), Wiring("full") if k is None else Wiring("knn", k), call)


def one_graph(features: Any, positions: Any) -> Batch:
    features, positions = torch.as_tensor(features), torch.as_tensor(positions)
    if positions.ndim != 2 or features.shape[:1] != positions.shape[:1]:
        shapes = f"{list(features.shape)} and {list(positions.shape)}"
        raise InputError(f"one graph's features and positions have the shapes [n, ...] and [n, dim], not {shapes}")
    return Batch.of(features, positions if positions.is_floating_point() else positions.float())


def value_of(model: Any, graph: Batch, wiring: Wiring, call: Call | None = None) -> Value:
    """The empty graph has the value zero."""
    n = len(graph.positions)
    if isinstance(model, nn.Module) and (weight := next(chain(model.parameters(), model.buffers()), None)) is not None:
        graph = graph.to(weight.device, weight.dtype if weight.is_floating_point() else None)
    if wiring.rewire == "sdrf":  # it draws its edges at random, which would pass for interactions
        graph, wiring = wiring(graph), Wiring("given")

    def run(kept: Tensor) -> Tensor:
        batch = wiring(graph.subgraphs(kept))
        output = call(model, batch) if call else model(batch)
        if not isinstance(output, Tensor):
            raise InputError(f"the model returned a {type(output).__name__}: pick its prediction with `call`")
        return output

    with torch.no_grad(), evaluating(model):
        shape = run(graph.sizes.new_ones(1, n, dtype=torch.bool)).shape
    of_nodes = shape[:1] == (n,) and n > 1
    if not of_nodes and shape.numel() != 1:
        raise InputError(f"for a graph of {n} nodes, the model must give one number or {n} rows, not {list(shape)}")

    def value(kept: Tensor) -> Tensor:
        kept = kept.to(graph.sizes.device)
        sizes, order = kept.sum(1).sort()  # graphs of like size need the least padding
        order, total = order[sizes > 0], sizes[sizes > 0].cumsum(0)
        if not len(order):
            return graph.positions.new_zeros((len(kept), n, shape.numel() // n) if of_nodes else len(kept))
        counts = (total // (NODES_A_GPU_CALL if kept.is_cuda else NODES_A_CALL)).unique(return_counts=True)[1]
        with evaluating(model):
            outputs = [run(kept[rows]) for rows in order.split(counts.tolist())]
        if not of_nodes:
            return outputs[0].new_zeros(len(kept)).index_put((order,), torch.cat([one.flatten() for one in outputs]))
        row, node = kept[order].nonzero(as_tuple=True)
        values = torch.cat(outputs).reshape(len(row), -1)
        return values.new_zeros(len(kept), n, values.shape[1]).index_put_((order[row], node), values)

    return value


@contextmanager
def evaluating(model: Any) -> Iterator[None]:
    """Without dropout and batch statistics, and afterwards as it was."""
    training = [part for part in model.modules() if part.training] if isinstance(model, nn.Module) else []
    try:
        for part in training:
            part.training = False
        yield
    finally:
        for part in training:
            part.training = True
