from pathlib import Path

import pandas as pd
from job import open_study

from graphlaw.flow.candidates import Candidates
from graphlaw.results.sr_random_search import race

study, trace = open_study(snakemake), pd.read_parquet(snakemake.input.trace)
with Candidates(study.trainer, Path(snakemake.params.store)) as candidates:
    table = race(candidates, trace, snakemake.wildcards.system, study.settings.penalty, snakemake.params.factor)
table.to_parquet(snakemake.output[0])
