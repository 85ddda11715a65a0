import pandas as pd
from job import open_study

components = open_study(snakemake).symbolize(pd.read_parquet(snakemake.input.trace))
components.to_parquet(snakemake.output.components)
print(components[components["chosen"]].to_string())
