rule sr_benchmark_run:
    output:
        f"{SR}/benchmark/{CASE}.json",
    log:
        f"{ROOT}/logs/sr_benchmark_run/{CASE}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_benchmark_run/{CASE}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(30),
    params:
        code=[
            SIMULATION_CODE,
            SEARCH_CODE,
            SYMBOLIC_CODE,
            LAW_CODE,
            code("results/benchmark.py", "datasets/scoring.py"),
        ],
    script:
        "../scripts/sr_benchmark_run.py"


rule sr_benchmark_table:
    input:
        lambda wildcards: list(dict.fromkeys(paths(f"{SR}/benchmark/{CASE}.json", benchmark_cases()))),
    output:
        f"{SR}/benchmark.parquet",
    log:
        f"{ROOT}/logs/sr_benchmark_table.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        runs=lambda wildcards: [
            (case["suite"], *paths(f"{SR}/benchmark/{CASE}.json", [case])) for case in benchmark_cases()
        ],
        scale=lambda wildcards: {"preset": config["preset"], "reduced_scale": PRESET["benchmark"]["reduced_scale"]},
    script:
        "../scripts/sr_benchmark_table.py"


rule sr_benchmark_page:
    input:
        rules.sr_benchmark_table.output[0],
    output:
        f"{SR}/benchmark.md",
    log:
        f"{ROOT}/logs/sr_benchmark_page.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        code=code("figures/sr_benchmark.py"),
    script:
        "../scripts/sr_benchmark_page.py"
