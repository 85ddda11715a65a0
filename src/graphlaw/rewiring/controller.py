"""ISGR (Algorithm 1) for any training loop. It needs torch alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.interactions.measurement import pooled
from graphlaw.interactions.strengths import measure
from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.dropping import Call, one_graph, value_of
from graphlaw.rewiring.variants import FIRST_K
from graphlaw.rewiring.wiring import Wiring


class ISGR:
    """Call `step` before each epoch, and build that epoch's graphs with the k that it returns.

    `probes` are a few training graphs of one size, each as (features, positions). `call` is that of `dropping`. Every
    measurement evaluates the same `subsets` of each probe, so that a rise in strength is the model's, not the sample's.
    """

    def __init__(
        self,
        model: Any,
        probes: Sequence[tuple[Any, Any] | Batch],
        *,
        k: int = FIRST_K,
        threshold: float = Wiring.threshold,
        interval: int = 10,
        subsets: int = 4096,
        call: Call | None = None,
        seed: int = 0,
    ) -> None:
        self._probes = [probe if isinstance(probe, Batch) else one_graph(*probe) for probe in probes]
        if len(sizes := sorted({len(probe.positions) for probe in self._probes})) != 1:
            raise InputError(f"ISGR needs probes that all have one size, and got the sizes {sizes}")
        if interval < 1:
            raise InputError("the interval must be at least 1 epoch")
        self._model, self._call, self._interval, self._subsets, self._seed = model, call, interval, subsets, seed
        self._n, self._wiring = sizes[0], Wiring("knn", k, threshold=threshold)
        self._steps: list[dict[str, Any]] = []
        self._before: list[float] = []

    @property
    def k(self) -> int:
        return self._wiring.k

    def step(self, epoch: int) -> int:
        """Epochs count from 0. Every `interval` of them, k becomes the order whose strength rose most, up to n - 1."""
        if epoch % self._interval or (self._steps and self._steps[-1]["epoch"] == epoch):
            return self.k
        table = self._measure()
        orders, strengths = table["order"].tolist(), table["strength"].tolist()
        best, rise, former = None, None, self.k
        if any(self._before):  # a model that starts out additive has no strengths to compare with
            rises = np.subtract(strengths, self._before)
            best, rise = orders[int(rises.argmax())], float(rises.max())
            if rise > 0 and rise >= self._wiring.threshold:
                self._wiring = replace(self._wiring, k=min(best, self._n - 1))
        # A new k moves the strengths by itself, and the next step would take that for learning.
        self._before = strengths if self.k == former else self._measure()["strength"].tolist()
        step = {"epoch": epoch, "order": orders, "strength": strengths, "best_order": best, "rise": rise, "k": self.k}
        self._steps.append(step)
        return self.k

    def _measure(self) -> pd.DataFrame:
        samples = [(value_of(self._model, probe, self._wiring, self._call), self._n) for probe in self._probes]
        return pooled(measure(samples, self._subsets, self._seed, guided=False))

    @property
    def history(self) -> pd.DataFrame:
        """A row for each measurement and order, with m* as `best_order`, its `rise`, and the k from then on."""
        table = pd.DataFrame(self._steps, columns=["epoch", "order", "strength", "best_order", "rise", "k"])
        kinds: dict[str, Any] = {"order": int, "strength": float, "best_order": "Int64", "rise": float}
        return table.explode(["order", "strength"], ignore_index=True).astype(kinds)

    def state_dict(self) -> dict[str, Any]:
        """Plain numbers and lists, to keep in a checkpoint."""
        return {"k": self.k, "steps": list(self._steps), "before": self._before}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._wiring, self._steps = replace(self._wiring, k=state["k"]), list(state["steps"])
        self._before = state["before"]
