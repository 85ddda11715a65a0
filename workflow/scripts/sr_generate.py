from job import log_to_file

from graphlaw import simulate

log_to_file(snakemake)
simulate(snakemake.wildcards.system, snakemake.params.pairs, int(snakemake.wildcards.seed), out=snakemake.output[0])
print(f"simulated {snakemake.params.pairs} snapshots")
