"""Batches with their targets, and a network's errors on them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Graphs
from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.dropping import evaluating
from graphlaw.rewiring.encoding import Encoding
from graphlaw.rewiring.task import chunks
from graphlaw.rewiring.wiring import Wiring

CACHED_EDGES, MOST_EDGES = 20_000_000, 200_000_000


class Feed:
    """The batches' graphs are kept until the wiring changes."""

    def __init__(self, graphs: Graphs, encoding: Encoding, size: int, device: torch.device) -> None:
        parts = chunks(graphs, size)
        self._plain = [encoding.batch(part).to(device) for part in parts]
        self._targets = [encoding.target(part).to(device) for part in parts]
        self._wiring: Wiring | None = None
        self._wired: list[Batch] = []
        self._edges = 0

    def __len__(self) -> int:
        return len(self._plain)

    def pairs(self, wiring: Wiring, order: Any = None) -> Iterator[tuple[Batch, Tensor]]:
        if wiring != self._wiring:
            self._wiring, self._wired, self._edges = wiring, [], 0
            for batch in self._plain:
                self._wired.append(wired := wiring(batch))
                self._edges += int(batch.sizes.square().sum()) if wired.ends_complete else len(wired.sender)
                if self._edges > MOST_EDGES:
                    raise InputError(f"the graphs would have over {MOST_EDGES:,} edges: connect fewer nodes")
        for place in range(len(self)) if order is None else order:
            batch = self._wired[place]
            # What a network derives from a batch stays with it, so past a limit it gets a copy.
            yield batch if self._edges <= CACHED_EDGES else replace(batch), self._targets[place]

    def error(self, module: nn.Module, wiring: Wiring) -> float:
        """The mean absolute error, in the network's own scale."""
        with torch.no_grad(), evaluating(module):
            return float(torch.cat([misses(module, *pair) for pair in self.pairs(wiring)]).double().mean())

    def density(self, wiring: Wiring) -> float:
        """The share of ordered pairs that are joined; under +FA, before the last layer."""
        counts = [
            (int((batch.adjacency & batch.pairs).sum()), int(batch.pairs.sum())) for batch, _ in self.pairs(wiring)
        ]
        joined, pairs = np.sum(counts, axis=0)
        return float(joined / max(pairs, 1))


def predicted(module: nn.Module, batch: Batch, shape: tuple[int, ...]) -> Tensor:
    versions = [(part, part._version) for part in vars(batch).values() if isinstance(part, Tensor)]
    output = module(batch)
    if any(part._version != version for part, version in versions):
        raise InputError("the network changes its batch in place, but batches are used again: clone the tensor first")
    if not isinstance(output, Tensor) or output.shape not in (shape, shape[:1] if shape[1] == 1 else None):
        got = list(output.shape) if isinstance(output, Tensor) else type(output).__name__
        raise InputError(f"the network must return a tensor of shape {list(shape)} for this batch, and gave {got}")
    return output.reshape(shape)


def misses(module: nn.Module, batch: Batch, target: Tensor) -> Tensor:
    """The absolute errors of the rows that have a target value."""
    scored = ~target.isnan()
    output = predicted(module, batch, target.shape)
    return (output - target).abs().flatten() if scored.all() else (output[scored] - target[scored]).abs()
