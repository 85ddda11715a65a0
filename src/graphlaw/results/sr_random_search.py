"""The pruning search against a random one (A.7, Figure 10). Both are scored with B.5's complexity."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from graphlaw.datasets.scoring import is_minimal
from graphlaw.flow.candidates import Candidates
from graphlaw.flow.search import BLOCKS, score, shape_of
from graphlaw.flow.skeleton import Flow, full_flow
from graphlaw.graphs.batch import Graphs

MOST_DRAWS = 100_000


def random_flows(sample: Graphs, rng: np.random.Generator) -> Iterator[Flow]:
    """Distinct flows from the space that pruning searches: each layer and input is kept or not by a coin."""
    shape, seen = shape_of(sample), set()
    for _ in range(MOST_DRAWS):
        flow = full_flow(int(rng.choice(BLOCKS)), *shape)
        for _ in range(rng.binomial(len(flow.hidden), 0.5)):
            if flow.hidden:
                flow = flow.without_layer(flow.hidden[rng.integers(len(flow.hidden))].name, shape[0])
        # An input takes with it all that only it needed, so the count is of what is left.
        kept = max(1, rng.binomial(len(flow.connections), 0.5))
        while len(flow.connections) > kept:
            flow = flow.without_input(*flow.connections[rng.integers(len(flow.connections))])
        for layer in flow.hidden:
            flow = flow.with_layer(replace(layer, size=int(rng.integers(layer.size)) + 1))
        if flow.connections and flow not in seen:
            seen.add(flow)
            yield flow


def race(candidates: Candidates, trace: pd.DataFrame, system: str, penalty: float, effort: float) -> pd.DataFrame:
    """Every flow that either search trained, in order. `seconds` is the processor time so far.

    The random search gets `effort` times the pruning's work, counted in layers so that a seed fixes the result.
    """
    trainer = candidates.trainer

    def row(search: str, flow: Flow, error: float, seconds: float) -> dict[str, Any]:
        scored = score(error, flow.complexity, penalty, trainer.training.repaired)
        found = {"search": search, "flow": str(flow), "error": error, "complexity": flow.complexity, "score": scored}
        return found | {"minimal": is_minimal(flow, system), "seconds": seconds}

    pruned = trace.drop_duplicates(["layers", "error"])
    flows = list(map(Flow.from_json, pruned["layers"]))
    rows = [row("pruning", *entry) for entry in zip(flows, pruned["error"], pruned["seconds"], strict=True)]
    work = effort * sum(len(flow.layers) for flow in flows)
    for flow in random_flows(trainer.scaling.sample, np.random.default_rng(trainer.seed)):
        (found,) = candidates.trained([(flow, 0)])
        rows.append(row("random", found.settled, found.error, found.seconds))
        if (work := work - len(flow.layers)) <= 0:
            break
    table = pd.DataFrame(rows)
    return table.assign(seconds=table.groupby("search")["seconds"].cumsum())
