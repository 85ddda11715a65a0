rule isgr_comparison:
    input:
        run_paths(f"runs/{TRAINING}"),
    output:
        f"{ISGR}/{{result}}.parquet",
    log:
        f"{ROOT}/logs/isgr_comparison/{{result}}.log",
    wildcard_constraints:
        result="table1|table2|search|nbody|fig6",
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        runs=labelled_runs,
        code=code("results/rewirings.py", "results/isgr_paper.py"),
    script:
        "../scripts/isgr_comparison.py"


rule isgr_strength_table:
    input:
        runs=run_paths(f"runs/{TRAINING}"),
        strengths=run_paths(f"strengths/{TRAINING}.parquet"),
    output:
        f"{ISGR}/{{result}}.parquet",
    log:
        f"{ROOT}/logs/isgr_strength_table/{{result}}.log",
    wildcard_constraints:
        result="fig5|fig7|fig10",
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        runs=labelled_runs,
        code=code("results/rewirings.py"),
    script:
        "../scripts/isgr_strength_table.py"


rule isgr_page:
    input:
        f"{ISGR}/{{result}}.parquet",
    output:
        markdown=report(f"{ISGR}/{{result}}.md", caption="../report/isgr.rst", category="Interactions and rewiring"),
        latex=f"{ISGR}/{{result}}.tex",
    log:
        f"{ROOT}/logs/isgr_page/{{result}}.log",
    wildcard_constraints:
        result="table1|table2|nbody",
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        code=code("figures/isgr_tables.py", "figures/isgr_page.py", "results/rewirings.py"),
    script:
        "../scripts/isgr_page.py"


def isgr_drawer(wildcards):
    """Figure 10 is Figure 5 for QM7."""
    return f"isgr_{wildcards.result.replace('fig10', 'fig5')}"


rule isgr_draw:
    input:
        f"{ISGR}/{{result}}.parquet",
    output:
        f"{ISGR}/{{result}}.pdf",
        report(f"{ISGR}/{{result}}.png", caption="../report/isgr.rst", category="Interactions and rewiring"),
    log:
        f"{ROOT}/logs/isgr_draw/{{result}}.log",
    wildcard_constraints:
        result="fig5|fig6|fig7|fig10",
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        drawer=isgr_drawer,
        code=lambda wildcards: code(f"figures/{isgr_drawer(wildcards)}.py", "figures/*page.py"),
    script:
        "../scripts/draw.py"


for result in ("table1", "table2", "nbody", "search", "fig5", "fig6", "fig7", "fig10"):
    rendered = () if result == "search" else (".pdf", ".png") if result.startswith("fig") else (".md", ".tex")

    rule:
        name:
            f"isgr_{result}"
        input:
            multiext(f"{ISGR}/{result}", ".parquet", *rendered),
