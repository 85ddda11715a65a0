"""What the scripts share: the job's log, and its settings from wildcards and parameters."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphlaw.stages import Study


def log_to_file(snakemake: Any) -> None:
    log = os.open(snakemake.log[0], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    for stream in (1, 2):
        os.dup2(log, stream)


def open_study(snakemake: Any) -> "Study":
    from graphlaw.datasets.systems import SYSTEMS
    from graphlaw.settings import Settings
    from graphlaw.stages import Study

    log_to_file(snakemake)
    wildcards, effort = snakemake.wildcards, dict(snakemake.params.effort)
    settings = Settings(
        method=wildcards.get("method", "auto"),
        engine=wildcards.get("engine", "operon"),
        seed=int(wildcards.seed),
        threads=snakemake.threads,
        penalty=float(wildcards.penalty),
        overrides=effort.pop("training", {}),
        **effort,
    )
    return Study.open(snakemake.input.data, SYSTEMS[wildcards.system].target, settings)
