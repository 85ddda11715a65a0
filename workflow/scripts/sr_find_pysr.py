from job import log_to_file

from graphlaw.symbolic.pysr_process import environment

log_to_file(snakemake)
print(environment())
