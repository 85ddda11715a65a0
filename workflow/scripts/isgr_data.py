from pathlib import Path

from job import log_to_file

from graphlaw.datasets.isgr_tasks import task_tables
from graphlaw.graphs.tables import write_tables

log_to_file(snakemake)
tables = task_tables(snakemake.wildcards.task, snakemake.params.folder, snakemake.params.graphs)
write_tables(tables, Path(snakemake.output[0]))
