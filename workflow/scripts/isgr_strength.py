from job import open_network

from graphlaw.results.isgr_strengths import strengths_by_epoch

network, validation = open_network(snakemake, snakemake.config.get("device", "cpu"))
probes = snakemake.params.probes
count = probes["molecules" if snakemake.params.molecules else "frames"]
strengths_by_epoch(network, validation, count, probes["subsets"]).to_parquet(snakemake.output[0], index=False)
