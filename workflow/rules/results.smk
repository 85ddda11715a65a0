# These take seconds, less than a cluster needs to start a job.
rule table:
    input:
        recipe_part(1),
    output:
        f"{ROOT}/{{stem}}.parquet",
    log:
        f"{ROOT}/logs/table/{{stem}}.log",
    benchmark:
        f"{ROOT}/benchmarks/table/{{stem}}.tsv"
    wildcard_constraints:
        stem="|".join(TABLES),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        builder=lambda wildcards: TABLES[wildcards.stem][0],
        runs=recipe_part(0),
        scale=recipe_part(2),
        code=builder_code,
    script:
        "../scripts/table.py"


rule claims_table:
    input:
        [f"{ROOT}/{result.stem}.parquet" for result in PAPERS.values()],
    output:
        f"{ROOT}/claims.parquet",
    log:
        f"{ROOT}/logs/claims_table.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_behind("claims.table"),
    script:
        "../scripts/claims.py"


rule draw:
    input:
        f"{ROOT}/{{stem}}.parquet",
    output:
        report(f"{ROOT}/{{stem}}.png", caption="../report/result.rst", category=category, labels=report_labels),
        f"{ROOT}/{{stem}}.pdf",
    log:
        f"{ROOT}/logs/draw/{{stem}}.log",
    wildcard_constraints:
        stem=stems(is_table=False),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        caption=caption,
        code=renderer_code,
    script:
        "../scripts/render.py"


rule typeset:
    input:
        f"{ROOT}/{{stem}}.parquet",
    output:
        f"{ROOT}/{{stem}}.md",
        f"{ROOT}/{{stem}}.tex",
        report(f"{ROOT}/{{stem}}.html", caption="../report/result.rst", category=category, labels=report_labels),
    log:
        f"{ROOT}/logs/typeset/{{stem}}.log",
    wildcard_constraints:
        stem=stems(is_table=True),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        caption=caption,
        code=renderer_code,
    script:
        "../scripts/render.py"


rule sr_summary:
    input:
        table=f"{SR}/fig4.parquet",
    output:
        f"{SR}/summary.txt",
    log:
        f"{ROOT}/logs/sr_summary.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_behind("figures.sr_summary"),
    script:
        "../scripts/sr_summary.py"
