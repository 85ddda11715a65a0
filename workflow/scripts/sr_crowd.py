from job import log_to_file

from graphlaw.crowds.runs import read_runs

log_to_file(snakemake)
read_runs(dict(zip(snakemake.params.names, snakemake.input, strict=True))).to_parquet(snakemake.output[0])
