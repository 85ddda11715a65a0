from pathlib import Path

from job import log_to_file

from graphlaw.images.training import Plan, strengths_in_training

log_to_file(snakemake)
wildcards, plan = snakemake.wildcards, Plan(**snakemake.params.plan | {"threads": snakemake.threads})
device = snakemake.config.get("device", "cpu")
table = strengths_in_training(
    Path(snakemake.input[0]), wildcards.model, plan, int(wildcards.seed), device, Path(snakemake.params.checkpoints)
)
table.to_parquet(snakemake.output[0], index=False)
