import pandas as pd
from job import open_study

study = open_study(snakemake)
components = pd.read_parquet(snakemake.input.components)
law = study.conclude(study.fine_tune(components), pd.read_parquet(snakemake.input.trace), components)
law.save(snakemake.output.law)
print(law)
