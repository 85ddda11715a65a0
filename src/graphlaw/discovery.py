"""The stages in order."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from loky import cpu_count

from graphlaw.files import check_writable
from graphlaw.graphs.tables import Data
from graphlaw.law import Law
from graphlaw.monitor import Monitor
from graphlaw.settings import Settings, chosen_operators, usable_cores
from graphlaw.stages import Study
from graphlaw.symbolic.pysr_process import environment

WORTH_A_SEARCH = 0.95  # a network must get below this share of the formula's error, or it has nothing to teach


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
    operators: str | Iterable[str] | None = None,
    seed: int = 0,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: bool = True,
) -> Law:
    """Find the formula for `target` in a folder of tables, or in DataFrames by table name."""
    cores = usable_cores() if threads is None else min(threads, cpu_count())
    settings = Settings(method, engine, seed, cores, operators=chosen_operators(operators))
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
    first, survey = None, None
    if study.settings.method in ("auto", "refine", "pooled"):
        first = study.fine_tune(None)
        if first.settled or study.settings.method != "auto" or study.monitor.out_of_time():
            return study.conclude(first)
        survey = study.survey()
        if survey.validation > WORTH_A_SEARCH * first.winner["error"] or study.monitor.out_of_time():
            return study.conclude(first, survey=survey)
    trace = study.search()
    components = study.symbolize(trace)
    return study.conclude(study.fine_tune(components, first), trace, components, survey)
