"""Which edges a network gets: the data's own, nearest neighbours or all, and then +FA, DIGL or SDRF."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from graphlaw.errors import InputError
from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.curvature import ricci_flow
from graphlaw.rewiring.diffusion import diffused
from graphlaw.rewiring.variants import FIRST_K, SETTINGS


@dataclass(frozen=True)
class Wiring:
    """The defaults of DIGL and SDRF lie in the middle of the paper's Tables 3 and 4."""

    edges: str = "knn"  # or "full", or "given"
    k: int = FIRST_K
    rewire: str = "none"  # the trainer runs ISGR, by changing k
    threshold: float = 0.01  # ISGR: the rise in an order's strength that changes k
    alpha: float = 0.1  # DIGL: the chance to return
    top: int | None = None  # DIGL: weights to keep for each node
    epsilon: float | None = None  # DIGL: the smallest weight to keep
    iterations: int = 20  # SDRF
    tau: float = 70.0  # SDRF: how surely the best edge is added
    bound: float = 0.9  # SDRF: C⁺, the curvature above which an edge is removed

    def __post_init__(self) -> None:
        if self.rewire not in SETTINGS or self.edges not in ("knn", "full", "given"):
            raise InputError(f"unknown wiring {self.edges!r}, {self.rewire!r}")
        for name in ("k", "top", "iterations"):
            if (count := getattr(self, name)) is not None and not (isinstance(count, int) and count >= 1):
                raise InputError(f"{name} must be a whole number of at least 1")
        if not (0 < self.alpha < 1 and self.tau > 0 and self.threshold >= 0 and (self.epsilon or 0) >= 0):
            raise InputError("alpha must be between 0 and 1, tau above 0, and threshold and epsilon at least 0")

    def __call__(self, batch: Batch) -> Batch:
        if self.edges == "given" and self.rewire not in ("digl", "sdrf"):
            return replace(batch, ends_complete=True) if self.rewire == "fa" else batch
        if self.edges == "knn":
            matrices = nearest(batch, self.k)
        else:
            matrices = batch.pairs if self.edges == "full" else batch.adjacency
        if self.rewire == "digl":
            matrices = diffused(matrices, self.alpha, self.top, self.epsilon)
        elif self.rewire == "sdrf":
            matrices = ricci_flow(matrices, self.iterations, self.tau, self.bound)
        return replace(batch.wired(matrices), ends_complete=self.rewire == "fa")


def nearest(batch: Batch, k: int) -> Tensor:
    """Each node hears its k nearest. Ties are all kept, so that the order of the nodes does not matter."""
    pairs = batch.pairs
    if k >= pairs.shape[1] - 1:
        return pairs
    distances = batch.distances.masked_fill_(~pairs, torch.inf)
    return (distances <= distances.topk(k, largest=False).values[:, :, -1:]) & pairs
