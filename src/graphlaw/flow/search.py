"""The four-step search for a flow (2.3): blocks, layers, inputs, embedding sizes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from graphlaw.flow.candidates import Candidates
from graphlaw.flow.skeleton import Flow, full_flow, symdl_flow
from graphlaw.graphs.batch import Graphs, Level

BLOCKS = (1, 2, 3)
HIDDEN_SIZE = 3
ATTEMPTS = 3
NEAR_MISS = {True: 0.8, False: 0.05}  # in the repaired score, and in the printed one
# Below this relative error, two short trainings of equally good flows differ by chance, often threefold.
RESOLUTION = 0.03


def score(error: float, count: float, penalty: float, repaired: bool) -> float:
    """The paper's l + λc, or with the log of the error, which does not prune terms that are small but real."""
    return (math.log(error + RESOLUTION) if repaired else error) + penalty * count


def unpruned_flow(sample: Graphs) -> Flow:
    """Two blocks reach two hops, and feed totals back to nodes."""
    return full_flow(2, *shape_of(sample))


def shape_of(sample: Graphs) -> tuple[set[Level], Level, int, int]:
    """What a flow is built from: the levels that have variables, the target's level and size, and a hidden size."""
    raw = {column.level for column in sample.schema.values()}
    # A vector's message must leave room for one scalar beside it.
    return raw, sample.target_level, sample.target_dim, max(HIDDEN_SIZE, sample.target_dim + 1)


class Trial(NamedTuple):
    flow: Flow
    parts: int  # what its step counts as complexity
    attempt: int = 0


class Search:
    """Prunes a flow step by step. As in 2.3, each step counts its own kind of part as the complexity."""

    def __init__(self, candidates: Candidates, penalty: float) -> None:
        self.candidates, self.penalty = candidates, penalty
        self.monitor = candidates.trainer.monitor
        self.shape = shape_of(candidates.trainer.scaling.sample)
        self.raw = self.shape[0]
        self.rows: list[dict[str, Any]] = []

    def run(self, method: str) -> pd.DataFrame:
        """The trace: one row for each flow that was tried. The last accepted row holds the result."""
        if method in ("symdl", "fullgn"):
            flow = symdl_flow(*self.shape) if method == "symdl" else full_flow(1, *self.shape)
        else:
            flow = self._best("blocks", [Trial(full_flow(blocks, *self.shape), blocks) for blocks in BLOCKS])
            flow = self._prune("layers", Trial(flow, len(flow.layers)), self._without_a_layer)
            flow = self._prune("inputs", Trial(flow, len(flow.connections)), _without_an_input)
            flow = self._shrink(flow)
        self._best("result", [Trial(flow, flow.complexity, attempt) for attempt in (0, 1)])
        return pd.DataFrame(self.rows)

    def _best(self, step: str, trials: list[Trial]) -> Flow:
        trial, row = min(self._try(step, trials), key=lambda entry: entry[1]["score"])
        row["accepted"] = True
        return trial.flow

    def _prune(self, step: str, start: Trial, smaller: Callable[[Flow], list[Trial]]) -> Flow:
        """Take each deletion that lowers the score, until none does."""
        ((kept, best),) = self._try(step, [start])
        while True:
            best["accepted"] = True
            better = self._first_better(step, list(dict.fromkeys(smaller(kept.flow))), best["score"])
            if better is None:
                return kept.flow
            kept, best = better

    def _first_better(self, step: str, trials: list[Trial], bar: float) -> tuple[Trial, dict[str, Any]] | None:
        """A short training sometimes ends in a local minimum, so those that only just miss get further attempts."""
        margin = NEAR_MISS[self.candidates.trainer.training.repaired]
        for attempt in range(1, ATTEMPTS + 1):
            again = []
            for trial, row in self._try(step, trials):
                if self.monitor.out_of_time():
                    return None
                if row["score"] < bar:
                    return trial, row
                # An embedding with no spare channel can miss by far, and still be right.
                if row["score"] < bar + margin or (step, attempt) == ("sizes", 1):
                    again.append(trial._replace(attempt=attempt))
            trials = again
        return None

    def _without_a_layer(self, flow: Flow) -> list[Trial]:
        options = (flow.without_layer(layer.name, self.raw) for layer in reversed(flow.hidden))
        return [Trial(option, len(option.layers)) for option in options]

    def _shrink(self, flow: Flow) -> Flow:
        """Size each embedding while the others stay large."""
        shrunk = flow
        for layer in flow.hidden:
            tight = self._prune("sizes", Trial(flow, layer.size), partial(_narrower, layer.name))
            shrunk = shrunk.with_layer(tight[layer.name])
        return shrunk

    def _try(self, step: str, trials: list[Trial]) -> Iterator[tuple[Trial, dict[str, Any]]]:
        """Train flows in turn, and add a row to the trace for each. Past the time limit, only the first."""
        trained = self.candidates.trained([(trial.flow, trial.attempt) for trial in trials])
        for trial, candidate in zip(self.monitor.track(trials, f"searching {step}", len(trials)), trained, strict=True):
            row = {
                "step": step,
                "flow": str(candidate.settled),
                "error": candidate.error,
                "count": trial.parts,
                "complexity": trial.flow.complexity,
                "score": score(candidate.error, trial.parts, self.penalty, self.candidates.trainer.training.repaired),
                "accepted": False,
                "seconds": candidate.seconds,
                "layers": candidate.settled.to_json(),
            }
            self.rows.append(row)
            yield trial, row
            if self.monitor.out_of_time():
                return


def _without_an_input(flow: Flow) -> list[Trial]:
    options = (flow.without_input(*connection) for connection in flow.connections)
    return [Trial(option, len(option.connections)) for option in options]


def _narrower(name: str, flow: Flow) -> list[Trial]:
    return [Trial(flow.with_layer(replace(flow[name], size=size)), size) for size in range(1, flow[name].size)]
