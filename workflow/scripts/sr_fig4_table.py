from job import log_to_file

from graphlaw import load
from graphlaw.results.sr import formula_table

log_to_file(snakemake)
table = formula_table(snakemake.params.runs, [load(folder) for folder in snakemake.input])
table.assign(**snakemake.params.scale).to_parquet(snakemake.output[0])
