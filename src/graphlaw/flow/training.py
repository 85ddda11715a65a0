"""Training the network of a flow (Eq. 4)."""

import math
from collections.abc import Callable

import torch
from torch.nn.functional import mse_loss, smooth_l1_loss

from graphlaw.flow.batches import Batch, Scaling, to_array
from graphlaw.flow.network import WIDTH, Network
from graphlaw.flow.skeleton import Flow
from graphlaw.formula.error import relative_error, scaled_rmse
from graphlaw.graphs.batch import Floats
from graphlaw.graphs.sampling import batches, head, sample
from graphlaw.graphs.split import Split
from graphlaw.monitor import Monitor
from graphlaw.repeatable import repeatable
from graphlaw.settings import Training
from graphlaw.soap import Soap

ROWS_PER_SNAPSHOT = 40  # snapshots with more nodes and edges come in smaller batches
MOST_ROWS = 1_500_000  # of training data kept as tensors
TEST_SAMPLE = 100_000, 300_000  # target values, and nodes and edges
WARM_UP = 20

Watcher = Callable[[int, Network], None]  # gets the number of steps so far


class Trainer:
    """Trains networks on one data set. The result depends on the arguments and the seed alone."""

    def __init__(self, data: Split, training: Training, seed: int, monitor: Monitor) -> None:
        self.training, self.seed, self.monitor = training, seed, monitor
        self.scaling = Scaling(sample(data.train, 4000, 200_000), training.repaired)
        self.validation = Batch(sample(data.validation, 4000, 200_000), self.scaling)
        train = head(data.train, MOST_ROWS, MOST_ROWS)
        self._makers = batches(train, training.batch, training.batch * ROWS_PER_SNAPSHOT, MOST_ROWS)
        self._test = data.test
        self.epoch = len(self._makers)
        self._batches: dict[int, Batch] = {}

    def _batch(self, place: int) -> Batch:
        if place not in self._batches:
            self._batches[place] = Batch(self._makers[place](), self.scaling)
        return self._batches[place]

    def __getstate__(self) -> dict[str, object]:
        """Another process makes its own tensors."""
        return self.__dict__ | {"_batches": {}, "_test": None}

    def train(self, flow: Flow, steps: int, attempt: int = 0, watch: Watcher | None = None) -> Network:
        with repeatable(self.seed + (attempt << 24)):
            network = Network(flow, self.scaling)
            update = self._soap(network) if self.training.repaired else self._adam(network)
            patience, best, stale = self.training.patience, math.inf, 0
            for step in self.monitor.track(range(steps), f"training {flow}", steps):
                if self.monitor.out_of_time():
                    break
                decay = 1.0 if patience else min((step + 1) / WARM_UP, 1 - step / steps)
                update(self._batch(step % self.epoch), self.training.learning_rate * decay)
                if watch is not None:
                    watch(step + 1, network)
                if patience and (step + 1) % self.epoch == 0:
                    error = self.error(network)
                    best, stale = min(best, error), 0 if error < best else stale + 1
                    if stale >= patience:
                        break
        return network

    def error(self, network: Network) -> float:
        """On validation data: the relative error, or the paper's RMSE."""
        measure = relative_error if self.training.repaired else scaled_rmse
        return measure(self.guess(network, self.validation), self.validation.graphs.observed)

    def test_error(self, network: Network) -> float:
        """The relative error on test data. It is only ever reported."""
        test = Batch(sample(self._test, *TEST_SAMPLE), self.scaling)
        return relative_error(self.guess(network, test), test.graphs.observed)

    def guess(self, network: Network, batch: Batch) -> Floats:
        """In the target's units, laid out like `observed`."""
        with torch.no_grad(), repeatable(self.seed):
            return to_array(network.guess(batch)).ravel() * self.scaling.target_scale

    def _soap(self, network: Network) -> Callable[[Batch, float], None]:
        layers = (module for module in network.modules() if isinstance(module, torch.nn.Linear))
        optimizer = Soap(layers, lambda layer: layer.in_features <= WIDTH)

        def update(batch: Batch, rate: float) -> None:
            optimizer.zero_grad()
            tolerance = batch.target.abs() + 1
            smooth_l1_loss(network.guess(batch) / tolerance, batch.target / tolerance, beta=0.02).backward()
            optimizer.step(rate)

        return update

    def _adam(self, network: Network) -> Callable[[Batch, float], None]:
        optimizer = torch.optim.Adam(network.parameters(), fused=True)

        def update(batch: Batch, rate: float) -> None:
            optimizer.zero_grad()
            mse_loss(network.guess(batch), batch.target).sqrt().backward()
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()

        return update
