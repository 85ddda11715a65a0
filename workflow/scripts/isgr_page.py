from pathlib import Path

import pandas as pd
from job import log_to_file

from graphlaw.figures.isgr_tables import latex, markdown

log_to_file(snakemake)
table = pd.read_parquet(snakemake.input[0])
Path(snakemake.output.markdown).write_text(markdown(table), encoding="utf-8")
Path(snakemake.output.latex).write_text(latex(table), encoding="utf-8")
