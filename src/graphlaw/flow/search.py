"""The four-step search for a flow (2.3): blocks, layers, inputs, embedding sizes."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from graphlaw.flow.candidates import Candidates
from graphlaw.flow.skeleton import Flow, full_flow, symdl_flow

BLOCKS = (1, 2, 3)
HIDDEN_SIZE = 3
TIGHT_ATTEMPTS = 2  # an embedding with no spare channel sometimes trains into a local minimum
# Below this relative error, two short trainings of equally good flows differ by chance, often threefold.
RESOLUTION = 0.03


def score(error: float, count: float, penalty: float, repaired: bool) -> float:
    """The paper's l + λc, or with the log of the error, which does not prune terms that are small but real."""
    return (math.log(error + RESOLUTION) if repaired else error) + penalty * count


class Search:
    """Prunes a flow step by step. As in 2.3, each step counts its own kind of part as the complexity."""

    def __init__(self, candidates: Candidates, penalty: float) -> None:
        self.candidates, self.penalty = candidates, penalty
        self.monitor = candidates.trainer.monitor
        sample = candidates.trainer.scaling.sample
        self.raw = {column.level for column in sample.schema.values()}
        # A vector's message must leave room for one scalar beside it.
        self.shape = (self.raw, sample.target_level, sample.target_dim, max(HIDDEN_SIZE, sample.target_dim + 1))
        self.rows: list[dict[str, Any]] = []

    def run(self, method: str) -> pd.DataFrame:
        """The trace: one row for each flow that was tried. The last row holds the result."""
        if method in ("symdl", "fullgn"):
            flow = symdl_flow(*self.shape) if method == "symdl" else full_flow(1, *self.shape)
        else:
            flow = self._best("blocks", {blocks: full_flow(blocks, *self.shape) for blocks in BLOCKS})
            flow = self._prune("layers", flow, self._without_a_layer, lambda flow: len(flow.layers))
            flow = self._prune("inputs", flow, self._without_an_input, lambda flow: len(flow.connections))
            flow = self._shrink(flow)
        self._best("result", {flow.complexity: flow}, TIGHT_ATTEMPTS)
        return pd.DataFrame(self.rows)

    def _best(self, step: str, flows: dict[int, Flow], attempts: int = 1) -> Flow:
        """The best of some flows, keyed by their counts."""
        tried = list(self._try(step, [(flow, count) for count, flow in flows.items()], attempts))
        flow, row = min(tried, key=lambda entry: entry[1]["score"])
        row["accepted"] = True
        return flow

    def _prune(
        self, step: str, flow: Flow, smaller: Callable[[Flow], Iterable[Flow]], count: Callable[[Flow], int]
    ) -> Flow:
        """Take each deletion that lowers the score, until none does."""
        ((_, best),) = self._try(step, [(flow, count(flow))])
        while not best["accepted"]:
            best["accepted"] = True
            for option, row in self._try(step, [(option, count(option)) for option in dict.fromkeys(smaller(flow))]):
                if row["score"] < best["score"] and not self.monitor.out_of_time():
                    flow, best = option, row
                    break
        return flow

    def _without_a_layer(self, flow: Flow) -> list[Flow]:
        return [flow.without_layer(layer.name, self.raw) for layer in reversed(flow.hidden)]

    def _without_an_input(self, flow: Flow) -> list[Flow]:
        return [flow.without_input(*connection) for connection in flow.connections]

    def _shrink(self, flow: Flow) -> Flow:
        """Size each embedding while the others stay large."""
        shrunk = flow
        for layer in flow.hidden:
            sizes = {size: flow.with_layer(replace(layer, size=size)) for size in range(layer.size, 0, -1)}
            shrunk = shrunk.with_layer(self._best("sizes", sizes, TIGHT_ATTEMPTS)[layer.name])
        return shrunk

    def _try(
        self, step: str, flows: list[tuple[Flow, int]], attempts: int = 1
    ) -> Iterator[tuple[Flow, dict[str, Any]]]:
        """Train flows in turn, and add a row to the trace for each. Past the time limit, only the first."""
        trained = self.candidates.trained([(flow, attempt) for flow, _ in flows for attempt in range(attempts)])
        for flow, count in self.monitor.track(flows, f"searching {step}", len(flows)):
            runs = list(islice(trained, attempts))
            best = min(runs, key=lambda run: run.error)
            row = {
                "step": step,
                "flow": str(best.settled),
                "error": best.error,
                "count": count,
                "complexity": flow.complexity,
                "score": score(best.error, count, self.penalty, self.candidates.trainer.training.repaired),
                "accepted": False,
                "seconds": sum(run.seconds for run in runs),
                "layers": best.settled.to_json(),
            }
            self.rows.append(row)
            yield flow, row
            if self.monitor.out_of_time():
                return
