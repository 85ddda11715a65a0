rule isgr_data:
    input:
        lambda wildcards: isgr_source(wildcards.task)[1] or [],
    output:
        directory(f"{ISGR}/data/{{task}}"),
    log:
        f"{ROOT}/logs/isgr_data/{{task}}.log",
    benchmark:
        f"{ROOT}/benchmarks/isgr_data/{{task}}.tsv"
    resources:
        mem_mb=isgr_megabytes,
        runtime=minutes(5),
    params:
        graphs=lambda wildcards: isgr_plan()["graphs"],
        code=TASK_CODE,
    script:
        "../scripts/isgr_data.py"


rule isgr_train:
    input:
        data=rules.isgr_data.output[0],
    output:
        directory(f"{ISGR}/runs/{TRAINING}"),
    log:
        f"{ROOT}/logs/isgr_train/{TRAINING}.log",
    benchmark:
        f"{ROOT}/benchmarks/isgr_train/{TRAINING}.tsv"
    resources:
        mem_mb=isgr_megabytes,
        runtime=isgr_minutes(30),
    params:
        target=lambda wildcards: isgr_source(wildcards.task)[0].target,
        variant=variant_of,
        recipe=lambda wildcards: [isgr_plan()[key] for key in ("recipe", "epochs")],
        # Outside the output, which Snakemake clears before it runs a killed job again.
        checkpoints=lambda wildcards: f"{ISGR}/checkpoints/{model_code(wildcards)}",
    script:
        "../scripts/isgr_train.py"


rule isgr_strength:
    input:
        data=rules.isgr_data.output[0],
        network=rules.isgr_train.output[0],
    output:
        f"{ISGR}/strengths/{TRAINING}.parquet",
    log:
        f"{ROOT}/logs/isgr_strength/{TRAINING}.log",
    benchmark:
        f"{ROOT}/benchmarks/isgr_strength/{TRAINING}.tsv"
    resources:
        mem_mb=isgr_megabytes,
        runtime=minutes(30),
    params:
        probes=lambda wildcards: isgr_plan()["probes"],
        molecules=lambda wildcards: isgr_source(wildcards.task)[1] is not None,
        code=code("results/isgr_strengths.py"),
    script:
        "../scripts/isgr_strength.py"
