import json
from pathlib import Path

from job import open_study, processor_seconds

from graphlaw.discovery import run

study, start = open_study(snakemake), processor_seconds()
law = run(study)
Path(snakemake.output.seconds).write_text(json.dumps({"auto": processor_seconds() - start}))
law.save(snakemake.output.law)
print(law)
