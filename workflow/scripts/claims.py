from pathlib import Path

from job import log_to_file

from graphlaw.claims.table import claims_table

log_to_file(snakemake)
claims_table(Path(snakemake.output[0]).parent).to_parquet(snakemake.output[0], index=False)
