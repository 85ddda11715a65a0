"""Learning curves of right and wrong flows on the springs (A.9, Figures 11 to 13)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from graphlaw.flow.network import Network
from graphlaw.flow.skeleton import Flow
from graphlaw.flow.training import Trainer
from graphlaw.formula.error import relative_error, scaled_rmse
from graphlaw.results.sr_setup import TEXTBOOK_FLOWS

POINTS = 50

TRUE = TEXTBOOK_FLOWS["spring"]
_EDGES, _NODES = TRUE.layers
CASES = {
    "fig11": {
        "true flow": TRUE,
        "redundant E → v1": TRUE.with_layer(replace(_NODES, inputs=("e1", "E", "V"))),
        "without V → e1": TRUE.without_input("e1", "V"),
        "without E → e1": TRUE.without_input("e1", "E"),
    },
    "fig12": {f"size {size}": TRUE.with_layer(replace(_EDGES, size=size)) for size in (1, 2, 3, 4)},
    "fig13": {"sum": TRUE, "softmax": TRUE.with_layer(replace(_NODES, aggregators=()))},
}


def learning_curves(trainer: Trainer) -> pd.DataFrame:
    """Validation errors in the course of a final training, for each figure's cases."""
    flows = dict.fromkeys(flow for cases in CASES.values() for flow in cases.values())
    curves = {flow: _curve(trainer, flow) for flow in flows}
    parts = [curves[flow].assign(figure=name, case=case) for name in CASES for case, flow in CASES[name].items()]
    return pd.concat(parts, ignore_index=True)


def _curve(trainer: Trainer, flow: Flow) -> pd.DataFrame:
    steps, observed, rows = trainer.training.final_steps, trainer.validation.graphs.observed, {}

    last = 0

    def measure(step: int, network: Network) -> None:
        guess = trainer.guess(network, trainer.validation)
        # A node without springs does not accelerate, and has no percentage error.
        mape = np.mean(np.abs(guess - observed)[observed != 0] / np.abs(observed[observed != 0]))
        aggregator = dict(network.settled_flow().output.aggregators)["e1"]
        rows[step] = step, scaled_rmse(guess, observed), mape, relative_error(guess, observed), aggregator

    def watch(step: int, network: Network) -> None:
        nonlocal last
        if (last := step) % max(1, min(steps // POINTS, 1000)) == 0:
            measure(step, network)

    network = trainer.train(flow, steps, watch=watch)
    measure(last, network)
    return pd.DataFrame(rows.values(), columns=["step", "rmse", "mape", "error", "aggregator"]).assign(flow=str(flow))
