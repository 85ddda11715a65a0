rule isgr_data:
    input:
        lambda wildcards: isgr_source(wildcards.task)[2],
    output:
        directory(f"{ISGR}/data/{{task}}"),
    log:
        f"{ROOT}/logs/isgr_data/{{task}}.log",
    benchmark:
        f"{ROOT}/benchmarks/isgr_data/{{task}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=isgr_megabytes,
        runtime=minutes(5, 12, "isgr"),
    params:
        graphs=lambda wildcards: section("isgr")["graphs"],
        folder=lambda wildcards: isgr_source(wildcards.task)[1] if isgr_source(wildcards.task)[2] else "",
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
    conda:
        ENVIRONMENT
    resources:
        mem_mb=isgr_megabytes,
        runtime=minutes(30, 48, "isgr"),
        gpu=GPUS,
    params:
        target=lambda wildcards: isgr_source(wildcards.task)[0].target,
        variant=variant_of,
        recipe=lambda wildcards: [section("isgr")[key] for key in ("recipe", "epochs")],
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
    conda:
        ENVIRONMENT
    resources:
        mem_mb=isgr_megabytes,
        runtime=minutes(30, 4, "isgr"),
        gpu=GPUS,
    params:
        probes=lambda wildcards: section("isgr")["probes"],
        molecules=lambda wildcards: bool(isgr_source(wildcards.task)[2]),
        code=code("results/isgr_strengths.py"),
    script:
        "../scripts/isgr_strength.py"


rule isgr_gradients:
    input:
        data=rules.isgr_data.output[0],
        network=rules.isgr_train.output[0],
    output:
        f"{ISGR}/normality/{TRAINING}.parquet",
    log:
        f"{ROOT}/logs/isgr_gradients/{TRAINING}.log",
    benchmark:
        f"{ROOT}/benchmarks/isgr_gradients/{TRAINING}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(2000),
        runtime=minutes(10),
    params:
        code=code("results/isgr_strengths.py"),
    script:
        "../scripts/isgr_gradients.py"


rule isgr_cifar:
    input:
        lambda wildcards: cifar_archives(),
    output:
        directory(f"{ISGR}/data/cifar10"),
    log:
        f"{ROOT}/logs/isgr_cifar.log",
    benchmark:
        f"{ROOT}/benchmarks/isgr_cifar/cifar10.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(15),
    params:
        code=code("images/folder.py"),
    script:
        "../scripts/isgr_cifar.py"


rule isgr_images:
    input:
        lambda wildcards: image_sets()[wildcards.images][1],
    output:
        f"{ISGR}/{IMAGE_RUN}.parquet",
    log:
        f"{ROOT}/logs/isgr_{IMAGE_RUN}.log",
    benchmark:
        f"{ROOT}/benchmarks/isgr_{IMAGE_RUN}.tsv"
    conda:
        ENVIRONMENT
    threads: lambda wildcards: section("images")["threads"]
    resources:
        mem_mb=lambda wildcards, attempt: attempt * (3000 if section("images")["reduced_scale"] else 32000),
        runtime=minutes(30, 96, "images"),
        gpu=GPUS,
    params:
        plan=lambda wildcards: {key: value for key, value in section("images").items() if key != "seeds"},
        checkpoints=lambda wildcards: f"{ISGR}/checkpoints/{code('images', 'interactions', 'repeatable.py')}",
    script:
        "../scripts/isgr_images.py"
