"""The stages in order."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from loky import cpu_count

from graphlaw.files import check_writable
from graphlaw.graphs.tables import Data
from graphlaw.law import Law
from graphlaw.monitor import Monitor
from graphlaw.settings import Settings, usable_cores
from graphlaw.stages import Study
from graphlaw.symbolic.pysr_process import environment


def discover(
    data: Data,
    target: str,
    *,
    out: str | PathLike[str] | None = None,
    directed: bool | None = None,
    connect: str | None = None,
    vectors: Mapping[str, Sequence[str]] | None = None,
    method: str = "auto",
    engine: str = "operon",
    seed: int = 0,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: bool = True,
) -> Law:
    """Find the formula for `target` in a folder of tables, or in DataFrames by table name."""
    settings = Settings(method, engine, seed, usable_cores() if threads is None else min(threads, cpu_count()))
    # What can fail at the end must fail now, not after the search.
    if engine == "pysr":
        environment()
    if out is not None:
        check_writable(Path(out))
    with Monitor(progress, time_limit) as monitor:
        law = run(Study.open(data, target, settings, monitor, directed=directed, connect=connect, vectors=vectors))
    if out is not None:
        law.save(out)
    return law


def run(study: Study) -> Law:
    front = None
    if study.settings.method == "auto":
        front = study.fine_tune(None)
        if front.attrs["settled"] or study.monitor.out_of_time():
            return study.conclude(front, None, None)
    trace = study.search()
    components = study.symbolize(trace)
    return study.conclude(study.fine_tune(components, front), trace, components)
