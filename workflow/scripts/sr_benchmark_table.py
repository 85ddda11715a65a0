import json
from pathlib import Path

import pandas as pd
from job import log_to_file

log_to_file(snakemake)
rows = [{"suite": suite, **json.loads(Path(path).read_text())} for suite, path in snakemake.params.runs]
pd.DataFrame(rows).assign(**snakemake.params.scale).to_parquet(snakemake.output[0])
