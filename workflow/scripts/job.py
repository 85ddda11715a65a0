"""What the scripts share: the job's log, and its settings from wildcards and parameters."""

import os
import sys
from typing import TYPE_CHECKING, Any

from graphlaw.errors import InputError

if TYPE_CHECKING:
    from graphlaw.graphs.batch import Graphs
    from graphlaw.rewiring.network import Network
    from graphlaw.settings import Settings
    from graphlaw.stages import Study


def log_to_file(snakemake: Any) -> None:
    log = os.open(snakemake.log[0], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    for stream in (1, 2):
        os.dup2(log, stream)
    sys.excepthook = _report


def _report(kind: type[BaseException], error: BaseException, trace: Any) -> None:
    """Bad input is no bug, and gets no traceback."""
    if issubclass(kind, InputError):
        print(f"error: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)


def processor_seconds() -> float:
    """Of this job so far, with the processes that it has ended."""
    return sum(os.times()[:4])


def settings_of(snakemake: Any) -> "Settings":
    from graphlaw.settings import Settings

    wildcards, effort = snakemake.wildcards, dict(snakemake.params.effort)
    return Settings(
        method=wildcards.get("method", "auto"),
        engine=wildcards.get("engine", "operon"),
        seed=int(wildcards.seed),
        threads=snakemake.threads,
        penalty=float(wildcards.get("penalty", 0)),
        overrides=effort.pop("training", {}),
        **effort,
    )


def open_study(snakemake: Any) -> "Study":
    from graphlaw.datasets.systems import SYSTEMS
    from graphlaw.stages import Study

    log_to_file(snakemake)
    return Study.open(snakemake.input.data, SYSTEMS[snakemake.wildcards.system].target, settings_of(snakemake))


def open_network(snakemake: Any, device: str) -> tuple["Network", "Graphs"]:
    """With its validation data."""
    from graphlaw.rewiring.network import load_network
    from graphlaw.rewiring.task import Task

    log_to_file(snakemake)
    network = load_network(snakemake.input.network, snakemake.wildcards.model.replace("-", ":"), device)
    return network, Task.open(snakemake.input.data, network.reading.target).split(network.origin["seed"]).validation
