# Snakemake reads this by itself.
rerun-incomplete: true
show-failed-logs: true
