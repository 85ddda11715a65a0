from job import log_to_file

from graphlaw.results.isgr_strengths import strengths_by_epoch
from graphlaw.rewiring.network import load_network
from graphlaw.rewiring.task import Task

log_to_file(snakemake)
model, probes, molecules = (
    snakemake.wildcards.model.replace("-", ":"),
    snakemake.params.probes,
    snakemake.params.molecules,
)
network = load_network(snakemake.input.network, model, snakemake.config.get("device", "cpu"))
validation = Task.open(snakemake.input.data, network.reading.target).split(network.origin["seed"]).validation
count = probes["molecules" if molecules else "frames"]
strengths_by_epoch(network, validation, count, probes["subsets"]).to_parquet(snakemake.output[0], index=False)
