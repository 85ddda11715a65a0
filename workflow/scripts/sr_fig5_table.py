import pandas as pd
from job import log_to_file

from graphlaw.results.sr import flow_table

log_to_file(snakemake)
traces = [pd.read_parquet(file) for file in snakemake.input]
table = flow_table(snakemake.params.runs, traces, snakemake.params.penalty)
table.assign(**snakemake.params.scale).to_parquet(snakemake.output[0])
