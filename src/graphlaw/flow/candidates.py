"""Trained candidates. Searches at different λ ask for many of the same, so each is trained once."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from multiprocessing import current_process
from pathlib import Path

from loky import ProcessPoolExecutor

from graphlaw.files import staged_file
from graphlaw.flow.skeleton import Flow
from graphlaw.flow.training import Trainer

Job = tuple[Flow, int]  # a flow, and which attempt at it


@dataclass(frozen=True)
class Candidate:
    settled: Flow  # with the aggregators that it learned
    error: float
    seconds: float  # of the processor


class Candidates:
    """Trains each flow from scratch for the same number of steps, so that errors are comparable.

    `store` is a folder that other searches may share, if they have the same data and the same code. With more
    than one thread, other processes train the jobs that come next; that changes the time, never the result.
    """

    def __init__(self, trainer: Trainer, store: Path | None = None, threads: int = 1) -> None:
        self.trainer, self.store = trainer, store
        self.threads = 1 if current_process().daemon else threads  # a worker of a Pool may not start processes
        self._known: dict[Job, Candidate] = {}
        self._running: dict[Job, Future[Candidate]] = {}
        self._helpers: ProcessPoolExecutor | None = None

    def __enter__(self) -> "Candidates":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._helpers is not None:
            self._helpers.shutdown(kill_workers=True)

    def trained(self, jobs: Sequence[Job]) -> Iterator[Candidate]:
        """The jobs' results in order. The caller may stop at any of them."""
        for place, job in enumerate(jobs):
            if job in self._running:
                self._known[job] = self._running.pop(job).result()
            elif job not in self._known:
                waiting = [later for later in jobs[place + 1 :] if later not in self._known | self._running]
                for later in waiting[: self.threads - 1]:
                    self._running[later] = self._pool().submit(_help, later)
                self._known[job] = _candidate(self.trainer, self.store, job)
            yield self._known[job]

    def _pool(self) -> ProcessPoolExecutor:
        # Unlike the standard library's, loky's processes do not run the user's script again.
        self._helpers = self._helpers or ProcessPoolExecutor(
            self.threads - 1, initializer=_hire, initargs=(self.trainer, self.store)
        )
        return self._helpers


def _candidate(trainer: Trainer, store: Path | None, job: Job) -> Candidate:
    identity = hashlib.sha256(repr((job, trainer.training, trainer.seed)).encode()).hexdigest()[:24]
    path = None if store is None else store / f"{identity}.json"
    if path is not None and path.exists():
        settled, error, seconds = json.loads(path.read_text())
        return Candidate(Flow.from_json(settled), error, seconds)
    start = time.thread_time()
    network = trainer.train(job[0], trainer.training.search_steps, attempt=job[1])
    candidate = Candidate(network.settled_flow(), trainer.error(network), time.thread_time() - start)
    if path is not None and not trainer.monitor.cut_short:
        with staged_file(path) as scratch:
            scratch.write_text(json.dumps([candidate.settled.to_json(), candidate.error, candidate.seconds]))
    return candidate


_employer: list[tuple[Trainer, Path | None]] = []  # only filled in a helper process


def _hire(trainer: Trainer, store: Path | None) -> None:
    _employer.append((trainer, store))


def _help(job: Job) -> Candidate:
    return _candidate(*_employer[0], job)
