from pathlib import Path

from job import log_to_file

from graphlaw.rewiring.recipe import recipe_named
from graphlaw.rewiring.task import Task
from graphlaw.rewiring.training import Setup, run
from graphlaw.rewiring.variants import Variant

log_to_file(snakemake)
wildcards, params, device = snakemake.wildcards, snakemake.params, snakemake.config.get("device", "cpu")
setup = Setup(wildcards.model.replace("-", ":"), recipe_named(*params.recipe), int(wildcards.seed), device)
task = Task.open(snakemake.input.data, params.target)
wiring = task.wiring(setup.attends, Variant(**params.variant))
print(run(task, wiring, setup, Path(snakemake.output[0]), Path(params.checkpoints)))
