from importlib import import_module

import pandas as pd
from job import log_to_file

from graphlaw.figures.page import save

log_to_file(snakemake)
draw = import_module(f"graphlaw.figures.{snakemake.params.drawer}").draw
save(draw(pd.read_parquet(snakemake.input[0])), snakemake.output)
