"""Trained candidates. Searches at different λ ask for many of the same, so each is trained once."""

import hashlib
import json
import time
from dataclasses import dataclass
from pathlib import Path

from graphlaw.files import staged_file
from graphlaw.flow.skeleton import Flow
from graphlaw.flow.training import Trainer


@dataclass(frozen=True)
class Candidate:
    flow: Flow
    settled: Flow  # with the aggregators that it learned
    error: float
    seconds: float


class Candidates:
    """Trains each flow from scratch for the same number of steps, so that errors are comparable.

    `store` is a folder that other searches may share, if they have the same data and the same code.
    """

    def __init__(self, trainer: Trainer, store: Path | None = None) -> None:
        self.trainer, self.store = trainer, store
        self._known: dict[Flow, Candidate] = {}

    def __getitem__(self, flow: Flow) -> Candidate:
        if flow not in self._known:
            self._known[flow] = self._train(flow) if self.store is None else self._stored(flow, self.store)
        return self._known[flow]

    def _train(self, flow: Flow) -> Candidate:
        start = time.perf_counter()
        network = self.trainer.train(flow, self.trainer.training.search_steps)
        return Candidate(flow, network.settled_flow(), self.trainer.error(network), time.perf_counter() - start)

    def _stored(self, flow: Flow, store: Path) -> Candidate:
        identity = repr((flow, self.trainer.training, self.trainer.seed))
        path = store / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.json"
        if path.exists():
            settled, error, seconds = json.loads(path.read_text())
            return Candidate(flow, Flow.from_json(settled), error, seconds)
        candidate = self._train(flow)
        if not self.trainer.monitor.cut_short:
            with staged_file(path) as scratch:
                scratch.write_text(json.dumps([candidate.settled.to_json(), candidate.error, candidate.seconds]))
        return candidate
