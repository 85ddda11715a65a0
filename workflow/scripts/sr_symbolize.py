import hashlib
import shutil
from pathlib import Path

import pandas as pd
from job import log_to_file, open_study, processor_seconds, settings_of

from graphlaw.files import staged_file
from graphlaw.flow.skeleton import found_flow

log_to_file(snakemake)
settings, trace = settings_of(snakemake), pd.read_parquet(snakemake.input.trace)
# Searches often end in the same flow, whose formulas depend on neither λ nor the search.
identity = found_flow(trace), settings.training, settings.engine, settings.engine_effort, settings.repeats
stored = Path(snakemake.params.store, f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:24]}.parquet")
if not stored.exists():
    study, start = open_study(snakemake), processor_seconds()
    with staged_file(stored) as scratch:
        study.symbolize(trace).assign(seconds=processor_seconds() - start).to_parquet(scratch)
shutil.copyfile(stored, snakemake.output.components)
print(pd.read_parquet(stored).query("chosen").to_string())
