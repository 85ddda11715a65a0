from job import log_to_file

from graphlaw.symbolic.pysr_process import precompile

log_to_file(snakemake)
precompile()
