"""A function of node subsets, called in batches and checked."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from graphlaw.errors import InputError

Value = Callable[[Tensor], Any]  # kept nodes [batch, n] to [batch], or to [batch, n, d]

MOST_NODES = 1000
CELLS = 2**19  # batch · n² in one call, which bounds the memory of a model that is dense in its nodes
ROUNDING = 8 * torch.finfo(torch.float32).eps, 1e-12  # of a difference of values, in single and double precision


class Game:
    """At node level, a dropped node's value is set to zero, whatever the function says."""

    def __init__(self, value: Value, n: int) -> None:
        if not isinstance(n, int | np.integer) or not 2 <= n <= MOST_NODES:
            raise InputError(f"interactions need from 2 to {MOST_NODES} nodes, not {n!r}")
        self._value = value
        self.n: int = int(n)
        self._rows = max(1, CELLS // self.n**2)
        self._largest: float = 0.0
        self._fits_single: bool = True
        self._fills_single: bool = False
        self.of_nodes: bool = self(torch.ones(1, self.n, dtype=torch.bool)).ndim == 3

    @property
    def first_order(self) -> int:
        return 2 if self.of_nodes else 3

    @property
    def rounding(self) -> float:
        """The size of a difference that rounding alone can explain, given the values so far."""
        return ROUNDING[not (self._fits_single and self._fills_single)] * self._largest

    def __call__(self, kept: Tensor) -> Tensor:
        return torch.cat([self._checked(part) for part in kept.split(self._rows)])

    def each(self, groups: Iterable[Tensor]) -> Iterator[Tensor]:
        """The values of each group of subsets in turn. Small groups share a call."""
        waiting: list[Tensor] = []
        for group in groups:
            waiting.append(group)
            if sum(map(len, waiting)) >= self._rows:
                yield from self(torch.cat(waiting)).split(list(map(len, waiting)))
                waiting = []
        if waiting:
            yield from self(torch.cat(waiting)).split(list(map(len, waiting)))

    def _checked(self, kept: Tensor) -> Tensor:
        with torch.no_grad():
            given = self._value(kept.clone())
        values = given.detach().cpu() if isinstance(given, Tensor) else torch.tensor(np.asarray(given))
        if values.dtype in (torch.float16, torch.bfloat16):
            raise InputError("half precision cannot tell interactions from rounding: evaluate in float32")
        rows, shape, whole = len(kept), list(values.shape), not values.is_floating_point()
        values = values.double() if whole else values
        if shape in ([rows], [rows, 1]):
            values = values.flatten()
        elif shape[:2] == [rows, self.n] and len(shape) <= 3:
            values = torch.where(kept[:, :, None], values.reshape(rows, self.n, -1), 0)
        else:
            raise InputError(
                f"for {rows} subsets the value must have shape [{rows}] or [{rows}, {self.n}, d]: got {shape}"
            )
        if not (largest := float(values.abs().max())) < torch.inf:
            culprit = kept[~values.reshape(rows, -1).isfinite().all(1)][0]
            raise InputError(f"the value is not finite when the nodes {culprit.nonzero()[:, 0].tolist()} are kept")
        self._largest = max(self._largest, largest)
        # Values that were cast up from single precision fit it, and some use its last bit.
        self._fits_single = self._fits_single and not whole and torch.equal(values.float().to(values), values)
        self._fills_single = (
            self._fills_single or values.dtype == torch.float32 or bool((values.float().view(torch.int32) & 1).any())
        )
        return values
