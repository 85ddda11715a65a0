from pathlib import Path

from job import log_to_file

from graphlaw.results.publishing import publish

log_to_file(snakemake)
publish(snakemake.params.names, *map(Path, snakemake.params.folders), snakemake.params.settings)
