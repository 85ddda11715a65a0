from pathlib import Path

from job import log_to_file

from graphlaw.datasets.downloading import unpack

log_to_file(snakemake)
unpack(snakemake.input, Path(snakemake.output[0]))
