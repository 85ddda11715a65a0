"""What a network is called with: small graphs as tensors, laid end to end."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import torch
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Batch:
    """Nodes are sorted by graph. A message flows from `sender` to `receiver`."""

    features: Tensor  # [nodes, ...]
    positions: Tensor  # [nodes, dim]; zeros where the data has none
    vectors: Tensor  # [nodes, count, dim], such as velocities
    sizes: Tensor  # [graphs], the number of nodes in each
    sender: Tensor  # [edges]
    receiver: Tensor  # [edges]
    edge_features: Tensor  # [edges, count]
    weight: Tensor | None = None  # [edges], DIGL's factor on each message
    ends_complete: bool = False  # +FA

    @classmethod
    def of(cls, features: Tensor, positions: Tensor) -> "Batch":
        """One graph without edges."""
        nodes, none = len(positions), positions.new_zeros(0, dtype=torch.int64)
        vectors = positions.new_zeros(nodes, 0, positions.shape[1])
        return cls(features, positions, vectors, none.new_tensor([nodes]), none, none, positions.new_zeros(0, 0))

    def to(self, device: torch.device, dtype: torch.dtype | None = None) -> "Batch":
        """`dtype` is for the floating-point tensors alone."""
        tensors = {field.name: part for field in fields(self) if isinstance(part := getattr(self, field.name), Tensor)}
        moved: dict[str, Any] = {
            name: part.to(device, dtype if part.is_floating_point() else None) for name, part in tensors.items()
        }
        return replace(self, **moved)

    @cached_property
    def node_graph(self) -> Tensor:
        return torch.repeat_interleave(self.sizes)

    @cached_property
    def edge_index(self) -> Tensor:
        """[2, edges], as PyG takes it."""
        return torch.stack([self.sender, self.receiver])

    @cached_property
    def graph(self) -> Any:
        """A batched DGLGraph."""
        from graphlaw.rewiring.dgl_backend import dgl

        graph = dgl.graph((self.sender, self.receiver), num_nodes=len(self.positions))
        graph.set_batch_num_nodes(self.sizes)
        graph.set_batch_num_edges(self.totals(torch.bincount(self.receiver, minlength=len(self.positions))))
        return graph

    @cached_property
    def last(self) -> "Batch | None":
        """The graph of a network's last layer, where that is another one."""
        return replace(self.wired(self.pairs), ends_complete=False) if self.ends_complete else None

    @cached_property
    def offsets(self) -> Tensor:
        """For each edge, the way from its receiver to its sender."""
        return self.positions.index_select(0, self.sender) - self.positions.index_select(0, self.receiver)

    @cached_property
    def lengths(self) -> Tensor:
        return torch.linalg.vector_norm(self.offsets, dim=1, keepdim=True)

    @cached_property
    def directions(self) -> Tensor:
        """Unit offsets, and zero between nodes in one place."""
        return self.offsets / self.lengths.clamp(min=1e-12)

    @cached_property
    def along(self) -> Tensor:
        """[edges, 2 · count]: the components of the sender's and the receiver's vectors along each edge."""
        ends = torch.cat([self.vectors.index_select(0, end) for end in (self.sender, self.receiver)], dim=1)
        return (ends * self.directions[:, None]).sum(2)

    def totals(self, values: Tensor) -> Tensor:
        """Node values summed over each graph."""
        return values.new_zeros(len(self.sizes), *values.shape[1:]).index_add(0, self.node_graph, values)

    # The padded layout, [graphs, nodes of the largest, ...]. In a matrix, a row receives and a column sends.

    @cached_property
    def mask(self) -> Tensor:
        return torch.arange(int(self.sizes.max()), device=self.sizes.device) < self.sizes[:, None]

    @cached_property
    def _slots(self) -> Tensor:
        return self.mask.flatten().nonzero()[:, 0]

    def padded(self, values: Tensor) -> Tensor:
        if len(values) < self.mask.numel():
            values = values.new_zeros(self.mask.numel(), *values.shape[1:]).index_copy(0, self._slots, values)
        return values.unflatten(0, self.mask.shape)

    def unpadded(self, values: Tensor) -> Tensor:
        return values.flatten(0, 1).index_select(0, self._slots)

    @property
    def pairs(self) -> Tensor:
        """The matrices of complete graphs."""
        distinct = ~torch.eye(self.mask.shape[1], dtype=torch.bool, device=self.mask.device)
        return self.mask[:, :, None] & self.mask[:, None, :] & distinct

    @property
    def distances(self) -> Tensor:
        positions = self.padded(self.positions)
        return torch.cdist(positions, positions, compute_mode="donot_use_mm_for_euclid_dist")

    def matrix(self, values: Tensor) -> Tensor:
        """Edge values as matrices. Those of parallel edges add up."""
        graphs, width = self.mask.shape
        cells = self._slots[self.receiver] * width + self._slots[self.sender] % width
        flat = values.new_zeros(graphs * width * width, *values.shape[1:]).index_add(0, cells, values)
        return flat.unflatten(0, (graphs, width, width))

    @property
    def adjacency(self) -> Tensor:
        return self.matrix(torch.ones_like(self.sender)) > 0

    def wired(self, matrices: Tensor) -> "Batch":
        """The same nodes with other edges: boolean matrices, or weights. A new edge's features are zero."""
        graph, row, column = cells = matrices.nonzero(as_tuple=True)
        first = (self.sizes.cumsum(0) - self.sizes).index_select(0, graph)
        features = self.edge_features
        features = self.matrix(features)[cells] if features.shape[1] else features.new_zeros(len(graph), 0)
        weight = None if matrices.dtype == torch.bool else matrices[cells]
        return replace(self, sender=first + column, receiver=first + row, edge_features=features, weight=weight)

    def subgraphs(self, kept: Tensor) -> "Batch":
        """Of a batch of one graph: a graph for each row of `kept`, with the edges between its kept nodes."""
        nodes = kept.nonzero()[:, 1]
        place = kept.flatten().cumsum(0).view_as(kept) - 1
        graph, edge = (kept[:, self.sender] & kept[:, self.receiver]).nonzero(as_tuple=True)
        return Batch(
            self.features[nodes],
            self.positions[nodes],
            self.vectors[nodes],
            kept.sum(1),
            place[graph, self.sender[edge]],
            place[graph, self.receiver[edge]],
            self.edge_features[edge],
            None if self.weight is None else self.weight[edge],
            self.ends_complete,
        )
