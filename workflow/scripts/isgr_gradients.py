from job import open_network

from graphlaw.results.isgr_strengths import normality_by_epoch

normality_by_epoch(*open_network(snakemake, "cpu")).to_parquet(snakemake.output[0], index=False)
