rule isgr_comparison:
    input:
        run_paths(f"runs/{TRAINING}"),
    output:
        f"{ISGR}/{{result}}.parquet",
    log:
        f"{ROOT}/logs/isgr_comparison/{{result}}.log",
    wildcard_constraints:
        result="table[1-4]|search|nbody|fig6",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        runs=labelled_runs,
        code=code_behind("results.rewirings", "results.isgr_paper"),
    script:
        "../scripts/isgr_comparison.py"


rule isgr_strength_table:
    input:
        runs=run_paths(f"runs/{TRAINING}"),
        strengths=measurements,
    output:
        f"{ISGR}/{{result}}.parquet",
    log:
        f"{ROOT}/logs/isgr_strength_table/{{result}}.log",
    wildcard_constraints:
        result="fig5|fig7|fig10|normality",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        runs=labelled_runs,
        code=code("results/rewirings.py"),
    script:
        "../scripts/isgr_strength_table.py"
