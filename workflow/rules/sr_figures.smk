rule sr_fig4_table:
    input:
        paths(f"{SR}/runs/{RUN}/law", LAW_RUNS),
    output:
        f"{SR}/fig4.parquet",
    log:
        f"{ROOT}/logs/sr_fig4_table.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_fig4_table.tsv"
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(15),
    params:
        runs=LAW_RUNS,
        scale=SCALE,
        code=code("results", "datasets", "formula"),
    script:
        "../scripts/sr_fig4_table.py"


rule sr_fig5_table:
    input:
        paths(f"{SR}/runs/{SEARCH}/trace.parquet", FLOW_RUNS),
    output:
        f"{SR}/fig5.parquet",
    log:
        f"{ROOT}/logs/sr_fig5_table.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_fig5_table.tsv"
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        runs=FLOW_RUNS,
        penalty=PRESET["penalty"],
        scale=SCALE,
        code=code("results", "datasets/scoring.py"),
    script:
        "../scripts/sr_fig5_table.py"


rule sr_draw:
    input:
        f"{SR}/{{figure}}.parquet",
    output:
        f"{SR}/{{figure}}.pdf",
        report(f"{SR}/{{figure}}.png", caption="../report/figure.rst", category="Symbolic regression"),
    log:
        f"{ROOT}/logs/sr_draw/{{figure}}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_draw/{{figure}}.tsv"
    wildcard_constraints:
        figure="fig4|fig5|benchmark",
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        drawer=lambda wildcards: f"sr_{wildcards.figure}",
        code=lambda wildcards: code(f"figures/sr_{wildcards.figure}.py", "figures/page.py"),
    script:
        "../scripts/draw.py"


rule sr_summary:
    input:
        table=rules.sr_fig4_table.output[0],
    output:
        f"{SR}/summary.txt",
    log:
        f"{ROOT}/logs/sr_summary.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_summary.tsv"
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        code=code("figures/sr_summary.py", "figures/page.py"),
    script:
        "../scripts/sr_summary.py"


rule sr_fig4:
    input:
        multiext(f"{SR}/fig4", ".parquet", ".pdf", ".png"),


rule sr_fig5:
    input:
        multiext(f"{SR}/fig5", ".parquet", ".pdf", ".png"),
