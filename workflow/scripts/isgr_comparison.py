from job import log_to_file

from graphlaw.results.isgr_paper import printed_error
from graphlaw.results.rewirings import steps_table, trials_table

log_to_file(snakemake)
runs = [run | printed_error(run["task"], run["model"], run["method"]) for run in snakemake.params.runs]
table = trials_table(zip(runs, snakemake.input, strict=True))
if snakemake.wildcards.result == "fig6":
    table = steps_table(table, snakemake.input)
table.to_parquet(snakemake.output[0], index=False)
