import json
from pathlib import Path

import pandas as pd
from job import open_study, processor_seconds

study, start = open_study(snakemake), processor_seconds()
trace, components = pd.read_parquet(snakemake.input.trace), pd.read_parquet(snakemake.input.components)
# A candidate that several steps look at is trained once.
seconds = {"search": trace["seconds"].drop_duplicates().sum(), "symbolize": components.pop("seconds").max()}
law = study.conclude(study.fine_tune(components), trace, components)
Path(snakemake.output.seconds).write_text(json.dumps(seconds | {"fine_tune": processor_seconds() - start}))
law.save(snakemake.output.law)
print(law)
