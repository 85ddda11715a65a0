rule sr_crowd:
    input:
        lambda wildcards: list(crowd_files(wildcards.flow).values()),
    output:
        f"{SR}/pedestrians/{{flow}}/people.parquet",
    log:
        f"{ROOT}/logs/sr_crowd/{{flow}}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_crowd/{{flow}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        names=lambda wildcards: list(crowd_files(wildcards.flow)),
        code=code_behind("crowds.runs"),
    script:
        "../scripts/sr_crowd.py"


# The models with a given form depend on no seed.
rule sr_crowd_models:
    input:
        rules.sr_crowd.output,
    output:
        f"{SR}/pedestrians/{{flow}}/{{models}}.parquet",
    log:
        f"{ROOT}/logs/sr_crowd_models/{{flow}}/{{models}}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_crowd_models/{{flow}}/{{models}}.tsv"
    wildcard_constraints:
        models="given|seed[0-9]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(4000),
        runtime=minutes(30),
    params:
        effort=lambda wildcards: None if wildcards.models == "given" else section("pedestrians")["effort"],
        code=[SEARCH_CODE, code("crowds", "symbolic/refinement")],
    script:
        "../scripts/sr_crowd_models.py"
