from pathlib import Path

from job import log_to_file

from graphlaw.datasets.downloading import download

log_to_file(snakemake)
download(Path(snakemake.output[0]), snakemake.config.get("mirror"))
