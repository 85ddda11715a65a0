import pandas as pd
from job import log_to_file

from graphlaw.crowds.models import given_models, learned_models, tested

log_to_file(snakemake)
people, wildcards = pd.read_parquet(snakemake.input[0]), snakemake.wildcards
known, test = people[people["part"] != "test"], people[people["part"] == "test"]
if wildcards.models == "given":
    models = given_models(known, wildcards.flow)
else:
    models = learned_models(known, int(wildcards.models.removeprefix("seed")), snakemake.params.effort)
tested(models, test).to_parquet(snakemake.output[0])
