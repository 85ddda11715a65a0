# Compute nodes may have no network, so these run where Snakemake does.
rule download:
    output:
        f"{FETCHED}/archives/{{name}}",
    log:
        f"{FETCHED}/logs/download/{{name}}.log",
    wildcard_constraints:
        name="|".join(map(re.escape, DOWNLOADS)),
    priority: 10
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/download.py"


rule unpack:
    input:
        archives_of,
    output:
        f"{FETCHED}/{{member}}",
    log:
        f"{FETCHED}/logs/unpack/{{member}}.log",
    wildcard_constraints:
        member="(molecules|juelich)/.+",
    priority: 10
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/unpack.py"


rule prefetch:
    input:
        data_files,
