"""The one training loop: early stopping on validation data, ISGR, and a checkpoint that survives a kill."""

import math
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median_low
from typing import Any

import numpy as np
import torch
from torch import nn

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.split import Split
from graphlaw.monitor import Monitor
from graphlaw.rewiring.controller import ISGR
from graphlaw.rewiring.encoding import Encoding
from graphlaw.rewiring.feed import Feed, misses
from graphlaw.rewiring.optimizers import Optimizer
from graphlaw.rewiring.recipe import Recipe
from graphlaw.rewiring.tensor_file import read_tensors, write_tensors
from graphlaw.rewiring.wiring import Wiring

CHECKPOINT_EVERY = 5.0  # seconds, at the end of an epoch
PROBES, SUBSETS_A_PROBE, MOST_SUBSETS = 16, 1024, 65_536  # of one ISGR measurement
SUBSETS_A_GRAPH = 0.7


@dataclass
class Progress:
    """What training has found so far. A moment holds an epoch's `weights` and `k`."""

    history: list[dict[str, Any]] = field(default_factory=list)
    moments: dict[int, dict[str, Any]] = field(default_factory=dict)  # by the number of epochs behind them
    best: int = 0
    best_error: float = math.inf


class Trainer:
    def __init__(
        self, module: nn.Module, data: Split, encoding: Encoding, wiring: Wiring, recipe: Recipe, seed: int
    ) -> None:
        self.module, self.wiring, self.recipe, self.seed = module, wiring, recipe, seed
        self._scale, device = encoding.target_scale, next(module.parameters()).device
        self.train = Feed(data.train, encoding, recipe.batch, device)
        self.validation = Feed(data.validation, encoding, recipe.batch, device)
        self._optimizer = Optimizer(module, recipe, recipe.epochs * len(self.train))
        self.controller = self._controller(data.train, encoding) if wiring.rewire == "isgr" else None
        self.progress = Progress()

    def run(self, checkpoint: Path | None, monitor: Monitor) -> Progress:
        """Afterwards the module has the weights of its best epoch, and `wiring` the k that belongs to them."""
        if checkpoint is not None and checkpoint.exists():
            self._restore(read_tensors(checkpoint, advice="delete it to train from the start"))
        progress, saved = self.progress, time.monotonic()
        epochs = range(len(progress.history), self.recipe.epochs)
        for epoch in monitor.track(epochs, "training", len(epochs)):
            if epoch - progress.best >= self.recipe.patience:
                break
            self._epoch(epoch)
            if checkpoint is not None and time.monotonic() - saved >= CHECKPOINT_EVERY:
                write_tensors(self._state(), checkpoint)
                saved = time.monotonic()
        if not progress.best:
            raise InputError("training failed: the network's validation error was never finite")
        self.module.load_state_dict(progress.moments[progress.best]["weights"])
        self.wiring = replace(self.wiring, k=progress.moments[progress.best]["k"])
        return progress

    def _epoch(self, epoch: int) -> None:
        progress, start = self.progress, time.perf_counter()
        # Each epoch seeds itself, so a resumed run needs no generator's state.
        rng = np.random.default_rng([self.seed, epoch])
        torch.manual_seed(int(rng.integers(2**63)))
        if self._is_kept(epoch):
            progress.moments[epoch] = self._moment()
        if self.controller:
            self.wiring = replace(self.wiring, k=self.controller.step(epoch))
        measuring, losses = time.perf_counter() - start, []
        pairs = self.train.pairs(self.wiring, rng.permutation(len(self.train)))
        for step, pair in enumerate(pairs, epoch * len(self.train)):
            self._optimizer.update(loss := misses(self.module, *pair).mean(), step)
            losses.append(loss.detach())
        error = self.validation.error(self.module, self.wiring) * self._scale
        self._optimizer.end_epoch(error)
        if error < progress.best_error:
            if not self._is_kept(progress.best):
                del progress.moments[progress.best]
            progress.best, progress.best_error, progress.moments[epoch + 1] = epoch + 1, error, self._moment()
        row = {"epoch": epoch + 1, "k": self.wiring.k if self.wiring.edges == "knn" else None}
        errors = {"train_error": float(torch.stack(losses).mean()) * self._scale, "validation_error": error}
        progress.history.append(row | errors | {"seconds": time.perf_counter() - start, "measuring": measuring})

    def _is_kept(self, epoch: int) -> bool:
        """The untrained network, and each that ISGR measures."""
        return epoch == 0 or (self.controller is not None and epoch % self.recipe.interval == 0)

    def _moment(self) -> dict[str, Any]:
        weights = {name: one.detach().cpu().clone() for name, one in self.module.state_dict().items()}
        return {"weights": weights, "k": self.wiring.k}

    def _controller(self, train: Graphs, encoding: Encoding) -> ISGR:
        """The subsets of a measurement grow with the training in between, which keeps their share of the time small."""
        sizes = train.counts(Level.NODE, Level.GRAPH)
        subsets = min(math.ceil(SUBSETS_A_GRAPH * len(sizes) * self.recipe.interval), MOST_SUBSETS)
        chosen = np.flatnonzero(sizes == median_low(sizes))[: np.clip(subsets // SUBSETS_A_PROBE, 1, PROBES)]
        probes = [encoding.batch(train.take(place)) for place in chosen[:, None]]
        wiring, interval, each = self.wiring, self.recipe.interval, subsets // len(probes)
        return ISGR(
            self.module, probes, k=wiring.k, threshold=wiring.threshold, interval=interval, subsets=each, seed=self.seed
        )

    def _state(self) -> dict[str, Any]:
        controller = self.controller and self.controller.state_dict()
        parts = {"optimizer": self._optimizer.state_dict(), "controller": controller, "progress": vars(self.progress)}
        return self._moment() | parts

    def _restore(self, state: dict[str, Any]) -> None:
        self.module.load_state_dict(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        self.wiring, self.progress = replace(self.wiring, k=state["k"]), Progress(**state["progress"])
        if self.controller:
            self.controller.load_state_dict(state["controller"])
