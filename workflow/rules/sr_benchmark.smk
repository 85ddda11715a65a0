CASE = "{system}/seed{seed}/{data}/{ablated}"


def benchmark_cases():
    """Each suite's runs. Suites share a run where they ask for the same one."""
    if "benchmark" not in PRESET:
        raise WorkflowError(f"the preset {config['preset']!r} has no key 'benchmark': config.yaml shows one")
    plan = PRESET["benchmark"]
    random = [("random", seed) for seed in range(plan["first_random_seed"], plan["first_random_seed"] + plan["random_laws"])]
    first = plan["seeds"][0]
    ablated = [(system, first) for system in plan["ablation_systems"]] + random[: plan["ablation_random_laws"]]
    suites = [
        ("dynamics", [(system, seed) for seed in plan["seeds"] for system in DYNAMICS], "clean", "auto"),
        ("nbody", [(system, first) for system in NBODY], "clean", "auto"),
        ("random", random, "clean", "auto"),
        *(("faults", [(system, first) for system in DYNAMICS], data, "auto") for data in plan["faults"]),
        ("noise", [("noise", first + step) for step in range(plan["noise_targets"])], "clean", "auto"),
        *(("ablation", ablated, "clean", method) for method in ("paper", "flow", "refine", "auto")),
    ]
    return [
        {"suite": suite, "system": system, "seed": seed, "data": data, "ablated": method}
        for suite, laws, data, method in suites
        for system, seed in laws
    ]


rule sr_benchmark_run:
    output:
        f"{SR}/benchmark/{CASE}.json",
    log:
        f"{ROOT}/logs/sr_benchmark_run/{CASE}.log",
    benchmark:
        f"{ROOT}/benchmarks/sr_benchmark_run/{CASE}.tsv"
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(15),
    params:
        code=[SIMULATION_CODE, SEARCH_CODE, SYMBOLIC_CODE, LAW_CODE, code("results/benchmark.py", "datasets/scoring.py")],
    script:
        "../scripts/sr_benchmark_run.py"


rule sr_benchmark_table:
    input:
        lambda wildcards: list(dict.fromkeys(paths(f"{SR}/benchmark/{CASE}.json", benchmark_cases()))),
    output:
        f"{SR}/benchmark.parquet",
    log:
        f"{ROOT}/logs/sr_benchmark_table.log",
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        runs=lambda wildcards: [(case["suite"], *paths(f"{SR}/benchmark/{CASE}.json", [case])) for case in benchmark_cases()],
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
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(5),
    params:
        code=code("figures/sr_benchmark.py"),
    script:
        "../scripts/sr_benchmark_page.py"


rule sr_benchmark:
    input:
        multiext(f"{SR}/benchmark", ".parquet", ".md", ".pdf", ".png"),
