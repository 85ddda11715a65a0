from importlib import import_module

from job import log_to_file

log_to_file(snakemake)
home, _, name = snakemake.params.builder.partition(".")
table = getattr(import_module(f"graphlaw.results.{home}"), name)(snakemake.params.runs, list(snakemake.input))
table.assign(**snakemake.params.scale).to_parquet(snakemake.output[0], index=False)
