from job import open_study

from graphlaw.results.sr_curves import learning_curves

learning_curves(open_study(snakemake).trainer).to_parquet(snakemake.output[0])
