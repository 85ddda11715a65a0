from pathlib import Path

from job import log_to_file

from graphlaw.rewiring.recipe import recipe_named
from graphlaw.rewiring.task import Task
from graphlaw.rewiring.training import Run, Setup
from graphlaw.rewiring.variants import Variant

log_to_file(snakemake)
wildcards, params, device = snakemake.wildcards, snakemake.params, snakemake.config.get("device", "cpu")
setup = Setup(wildcards.model.replace("-", ":"), recipe_named(*params.recipe), int(wildcards.seed), device)
run = Run(Task.open(snakemake.input.data, params.target), Variant(**params.variant), setup)
print(run.finish(Path(snakemake.output[0]), Path(params.checkpoints)))
