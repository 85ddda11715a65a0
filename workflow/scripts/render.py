from pathlib import Path

from job import log_to_file

from graphlaw.figures.render import render
from graphlaw.results.catalogue import RESULTS

log_to_file(snakemake)
render(RESULTS[snakemake.wildcards.stem.replace("/", "_")], Path(snakemake.input[0]), list(map(Path, snakemake.output)))
