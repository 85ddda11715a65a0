from pathlib import Path

import pandas as pd
from job import log_to_file

from graphlaw.figures.sr_benchmark import page

log_to_file(snakemake)
Path(snakemake.output[0]).write_text(page(pd.read_parquet(snakemake.input[0])), encoding="utf-8")
