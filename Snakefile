"""Rebuilds the papers' results: snakemake --cores N [TARGET] [--config preset=standard]"""

from snakemake.utils import min_version, validate

min_version("9.0")


configfile: "config.yaml"


validate(config, "workflow/schemas/config.schema.yaml")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/sr_runs.smk"
include: "workflow/rules/sr_figures.smk"
include: "workflow/rules/sr_benchmark.smk"
include: "workflow/rules/isgr_plan.smk"
include: "workflow/rules/isgr_runs.smk"
include: "workflow/rules/isgr_results.smk"


rule all:
    default_target: True
    input:
        rules.sr_fig4.input,
        rules.sr_fig5.input,
        rules.sr_summary.output,
        rules.isgr_nbody.input if "isgr" in PRESET else [],
