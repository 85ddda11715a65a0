rule sr_generate:
    output:
        directory(f"{SR}/data/{DATA}"),
    log:
        f"{ROOT}/logs/sr_generate/{DATA}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_generate/{DATA}.tsv"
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
    output:
        trace=f"{SR}/runs/{SEARCH}/trace.parquet",
    log:
        f"{ROOT}/logs/sr_search/{SEARCH}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_search/{SEARCH}.tsv"
    priority: 1
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(30),
    params:
        effort=training,
        store=candidate_store,
        code=SEARCH_CODE,
    script:
        "../scripts/sr_search.py"


rule sr_symbolize:
    input:
        data=rules.sr_generate.output[0],
        trace=rules.sr_search.output.trace,
    output:
        components=f"{SR}/runs/{RUN}/components.parquet",
    log:
        f"{ROOT}/logs/sr_symbolize/{RUN}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_symbolize/{RUN}.tsv"
    resources:
        mem_mb=megabytes(4000),
        runtime=minutes(60),
    params:
        effort=effort,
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
    log:
        f"{ROOT}/logs/sr_fine_tune/{RUN}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_fine_tune/{RUN}.tsv"
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(10),
    params:
        effort={},
        code=[SEARCH_CODE, LAW_CODE],
    script:
        "../scripts/sr_fine_tune.py"


# `auto` decides as it goes whether it needs a network, so it is one job.
AUTO_RUN = RUN.replace("{method}", "auto")


rule sr_auto:
    input:
        data=rules.sr_generate.output[0],
    output:
        law=directory(f"{SR}/runs/{AUTO_RUN}/law"),
    log:
        f"{ROOT}/logs/sr_auto/{AUTO_RUN}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_auto/{AUTO_RUN}.tsv"
    resources:
        mem_mb=megabytes(4000),
        runtime=minutes(60),
    params:
        effort=effort,
        code=[SEARCH_CODE, SYMBOLIC_CODE, LAW_CODE],
    script:
        "../scripts/sr_auto.py"
