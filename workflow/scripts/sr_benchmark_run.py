import json
from pathlib import Path

from job import log_to_file

from graphlaw.results.benchmark import run_case

log_to_file(snakemake)
case = snakemake.wildcards
row = run_case(case.system, int(case.seed), case.data, case.ablated, snakemake.threads)
Path(snakemake.output[0]).write_text(json.dumps(row))
