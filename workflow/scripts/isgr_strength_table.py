from job import log_to_file

from graphlaw.results.rewirings import of_chosen, trials_table

log_to_file(snakemake)
trials = trials_table(zip(snakemake.params.runs, snakemake.input.runs, strict=True))
of_chosen(trials, snakemake.input.strengths).to_parquet(snakemake.output[0], index=False)
