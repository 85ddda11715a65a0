from pathlib import Path

from job import open_study

trace = open_study(snakemake).search(Path(snakemake.params.store))
trace.to_parquet(snakemake.output.trace)
print(trace.drop(columns="layers").to_string())
