from pathlib import Path

import pandas as pd
from job import log_to_file

from graphlaw.figures.sr_summary import summary

log_to_file(snakemake)
Path(snakemake.output[0]).write_text(summary(pd.read_parquet(snakemake.input.table)), encoding="utf-8")
