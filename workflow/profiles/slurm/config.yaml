# snakemake --profile workflow/profiles/slurm everything --config preset=paper
# Each rule sets its own threads, memory, run time and GPUs. Memory and run time grow with each attempt.
# Name an account or a partition with: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 200
local-cores: 2  # for downloads, tables and pictures, which run on the login node
retries: 2
keep-going: true
latency-wait: 60
