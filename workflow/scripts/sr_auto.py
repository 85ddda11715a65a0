from job import open_study

from graphlaw.discovery import run

law = run(open_study(snakemake))
law.save(snakemake.output.law)
print(law)
