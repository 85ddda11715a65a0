rule sr_generate:
    output:
        directory(f"{SR}/data/{DATA}"),
    log:
        f"{ROOT}/logs/sr_generate/{DATA}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_generate/{DATA}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        pairs=PRESET["pairs"],
        code=SIMULATION_CODE,
    script:
        "../scripts/sr_generate.py"


rule sr_search:
    input:
        data=rules.sr_generate.output[0],
        candidates=earlier_search,
    output:
        trace=f"{SR}/runs/{SEARCH}/trace.parquet",
    log:
        f"{ROOT}/logs/sr_search/{SEARCH}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_search/{SEARCH}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(30, 24),
    params:
        effort=training,
        store=candidate_store,
        code=SEARCH_CODE,
    script:
        "../scripts/sr_search.py"


# It fails at the start, and not hours later.
rule sr_find_pysr:
    output:
        touch(f"{SR}/pysr.found"),
    log:
        f"{ROOT}/logs/sr_find_pysr.log",
    priority: 10
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/sr_find_pysr.py"


rule sr_symbolize:
    input:
        data=rules.sr_generate.output[0],
        trace=rules.sr_search.output.trace,
        engine=engine_check,
    output:
        components=f"{SR}/runs/{RUN}/components.parquet",
    log:
        f"{ROOT}/logs/sr_symbolize/{RUN}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_symbolize/{RUN}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(4000),
        runtime=minutes(60, 24),
    params:
        effort=effort,
        store=lambda wildcards: f"{candidate_store(wildcards)}/{SYMBOLIC_CODE}",
        code=[SEARCH_CODE, SYMBOLIC_CODE],
    script:
        "../scripts/sr_symbolize.py"


rule sr_fine_tune:
    input:
        data=rules.sr_generate.output[0],
        trace=rules.sr_search.output.trace,
        components=rules.sr_symbolize.output.components,
    output:
        law=directory(f"{SR}/runs/{RUN}/law"),
        seconds=f"{SR}/runs/{RUN}/seconds.json",
    log:
        f"{ROOT}/logs/sr_fine_tune/{RUN}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_fine_tune/{RUN}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(10),
    params:
        effort={},
        code=[SEARCH_CODE, LAW_CODE],
    script:
        "../scripts/sr_fine_tune.py"


# `auto` decides as it goes whether it needs a network, so it is one job.
rule sr_auto:
    input:
        data=rules.sr_generate.output[0],
    output:
        law=directory(f"{SR}/runs/{AUTO_RUN}/law"),
        seconds=f"{SR}/runs/{AUTO_RUN}/seconds.json",
    log:
        f"{ROOT}/logs/sr_auto/{AUTO_RUN}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_auto/{AUTO_RUN}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(4000),
        runtime=minutes(60, 24),
    params:
        effort=effort,
        code=[SEARCH_CODE, SYMBOLIC_CODE, LAW_CODE],
    script:
        "../scripts/sr_auto.py"


rule sr_random_search:
    input:
        data=rules.sr_generate.output[0],
        trace=rules.sr_search.output.trace,
    output:
        f"{SR}/runs/{SEARCH}/random_search.parquet",
    log:
        f"{ROOT}/logs/sr_random_search/{SEARCH}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_random_search/{SEARCH}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(90, 24),
    params:
        effort=training,
        factor=lambda wildcards: section("random_search")["effort"],
        store=candidate_store,
        code=[SEARCH_CODE, code("results/sr_random_search.py", "datasets/scoring.py")],
    script:
        "../scripts/sr_random_search.py"


rule sr_curves:
    input:
        data=rules.sr_generate.output[0],
    output:
        f"{SR}/runs/{CURVES}",
    log:
        f"{ROOT}/logs/sr_curves/{DATA}/{{method}}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_curves/{DATA}/{{method}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(30, 24),
    params:
        effort=training,
        code=[SEARCH_CODE, code("results/sr_curves.py", "results/sr_setup.py")],
    script:
        "../scripts/sr_curves.py"
