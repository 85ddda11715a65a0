"""Rebuilds the papers' results: snakemake --cores N [TARGET] [--config preset=standard]"""

from snakemake.utils import min_version, validate

min_version("9.0")


configfile: "config.yaml"


validate(config, "workflow/schemas/config.schema.yaml")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data_plan.smk"
include: "workflow/rules/sr_plan.smk"
include: "workflow/rules/isgr_plan.smk"
include: "workflow/rules/results_plan.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/sr_runs.smk"
include: "workflow/rules/sr_pedestrians.smk"
include: "workflow/rules/sr_benchmark.smk"
include: "workflow/rules/isgr_runs.smk"
include: "workflow/rules/isgr_results.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        files_of("sr_fig4", "sr_fig5"),
        rules.sr_summary.output,
        files_of("isgr_nbody") if "isgr" in PRESET else [],
