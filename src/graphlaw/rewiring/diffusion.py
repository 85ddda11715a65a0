"""DIGL (Klicpera et al. 2019): edges and their weights from personalised PageRank."""

import torch
from torch import Tensor


def diffused(adjacency: Tensor, alpha: float, top: int | None, epsilon: float | None) -> Tensor:
    """Weights [graphs, n, n] from α (1 - (1 - α) T)⁻¹, with T the symmetric transition matrix with self-loops.

    Each node keeps its `top` largest weights, and those of at least `epsilon`. They are then scaled to add up to its
    former number of neighbours, so that a sum of messages keeps its size.
    """
    same = torch.eye(adjacency.shape[1], dtype=torch.bool, device=adjacency.device)
    joined = (adjacency | adjacency.mT | same).double()
    scale = joined.sum(2, keepdim=True).rsqrt()
    weights = alpha * torch.linalg.inv(same.double() - (1 - alpha) * scale * joined * scale.mT)
    weights = weights.float().masked_fill(same, 0).clamp(min=0)
    if top is not None and top < len(same):
        weights = weights * (weights >= weights.topk(top).values[:, :, -1:])
    if epsilon is not None:
        weights = weights * (weights >= epsilon)
    neighbours = (adjacency & ~same).sum(2, keepdim=True).clamp(min=1)
    return weights * neighbours / weights.sum(2, keepdim=True).clamp(min=1e-20)
