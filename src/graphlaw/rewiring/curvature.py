"""Balanced Forman curvature and SDRF (Topping et al. 2022, Definition 1 and Algorithm 1), on many graphs at once.

Graphs are symmetric matrices [graphs, n, n] of zeros and ones, without self-loops. An edge is a pair of rows of them.
"""

import numpy as np
import torch
from torch import Tensor


def curvatures(joined: Tensor) -> Tensor:
    """Ric(i, j) at i < j for each edge, and NaN elsewhere."""
    graphs, n, _ = joined.shape
    upper = joined.triu(1).flatten(1)
    is_edge, cells = upper.topk(int(upper.sum(1).max()), sorted=False)
    found = _curvature(joined, *_ends(joined, cells // n, cells % n))
    return torch.full_like(upper, torch.nan).scatter(1, cells, found.where(is_edge > 0, torch.nan)).view(graphs, n, n)


def gains(joined: Tensor, i: Tensor, j: Tensor) -> Tensor:
    """How Ric(i, j) changes with a new edge between a node at or next to i and one at or next to j, or else -inf."""
    rows, same = torch.arange(len(joined), device=joined.device), torch.eye(joined.shape[1]).to(joined)
    of_i, of_j = _ends(joined, i[:, None], j[:, None])
    before = _curvature(joined, of_i, of_j)
    # An edge between a neighbour of i alone and one of j alone closes a square.
    squares_i, squares_j = _squares(joined, of_i, of_j)
    opened = (squares_i > 0).sum(2, keepdim=True) + (squares_j > 0).sum(2, keepdim=True)
    most = torch.maximum(squares_i, squares_j).amax(2, keepdim=True)
    now = (opened + (squares_i == 0).mT + (squares_j == 0)) / torch.maximum(squares_i.mT, squares_j).add(1).maximum(
        most
    )
    larger = torch.maximum(of_i.sum(2), of_j.sum(2))[:, :, None] + 1
    found = (now - opened / most.clamp(min=1)) / larger * (of_i * (1 - of_j)).mT * (of_j * (1 - of_i))
    # An edge from one end to a neighbour of the other closes a triangle.
    found[rows, i] = (_curvature(joined, of_i.maximum(same), of_j) - before) * of_j[:, 0]
    found[rows, :, j] = (_curvature(joined, of_i, of_j.maximum(same)) - before) * of_i[:, 0]
    wanted = (of_i + same[i, None]).mT * (of_j + same[j, None]) * (1 - joined) * (1 - same)
    found = found * wanted
    return (found + found.mT).masked_fill((wanted + wanted.mT).triu(1) == 0, -torch.inf)


def ricci_flow(adjacency: Tensor, iterations: int, tau: float, bound: float, seed: int = 0) -> Tensor:
    """Each iteration adds an edge that supports the lowest curvature, and removes the highest if above `bound`."""
    n = adjacency.shape[1]
    joined = ((adjacency | adjacency.mT) & ~torch.eye(n, dtype=torch.bool, device=adjacency.device)).float()
    rows = torch.arange(len(joined), device=joined.device)

    def put(cell: Tensor, where: Tensor, value: float) -> None:
        graph, first, second = rows[where], cell[where] // n, cell[where] % n
        joined[graph, first, second] = joined[graph, second, first] = value

    found = curvatures(joined).flatten(1)
    # A pair's place in the noise does not depend on n, so a graph is rewired alike in any batch.
    place = (torch.arange(n)[:, None] + torch.arange(n) ** 2).flatten()
    for iteration in range(iterations):
        lowest, cell = found.nan_to_num(torch.inf, torch.inf).min(1)
        gain = gains(joined, cell // n, cell % n).flatten(1)
        # The largest of τ·gain plus Gumbel noise is a draw from softmax(τ·gain).
        noise = torch.from_numpy(np.random.default_rng([seed, iteration]).gumbel(size=n * n)).to(gain)[place]
        best, cell = (tau * gain + noise).max(1)
        put(cell, added := best.isfinite() & lowest.isfinite(), 1)
        found = curvatures(joined).flatten(1)
        highest, cell = found.nan_to_num(-torch.inf).max(1)
        put(cell, removed := highest > bound, 0)
        if removed.any():
            found[removed] = curvatures(joined[removed]).flatten(1)
        elif not added.any():
            break
    return joined > 0


def _ends(joined: Tensor, i: Tensor, j: Tensor) -> tuple[Tensor, Tensor]:
    """For edges [graphs, edges], the neighbours of each end other than the other end."""
    rows = torch.arange(len(joined), device=joined.device)[:, None]
    return joined[rows, i].scatter_(2, j[:, :, None], 0), joined[rows, j].scatter_(2, i[:, :, None], 0)


def _squares(joined: Tensor, of_i: Tensor, of_j: Tensor) -> tuple[Tensor, Tensor]:
    """For each node next to i, and next to j, how many 4-cycles without a diagonal pass it and the edge."""
    shared = of_i * of_j
    only_i, only_j = of_i - shared, of_j - shared
    return (only_j @ joined).mul_(only_i), (only_i @ joined).mul_(only_j)


def _curvature(joined: Tensor, of_i: Tensor, of_j: Tensor) -> Tensor:
    degrees = of_i.sum(2) + 1, of_j.sum(2) + 1
    smaller, larger = torch.minimum(*degrees), torch.maximum(*degrees)
    triangles = (of_i * of_j).sum(2)
    squares = torch.add(*_squares(joined, of_i, of_j))  # no node is next to i alone and to j alone
    of_squares = squares.sign().sum(2) / squares.amax(2).clamp(min=1)
    return ((2 + triangles) / smaller + (2 + 2 * triangles + of_squares) / larger - 2) * (smaller > 1)
