for name in RESULTS:

    rule:
        name:
            name
        input:
            files_of(name),
            [f"{SR}/benchmark.md"] * (name == "sr_benchmark"),


rule isgr_search:
    input:
        f"{ISGR}/search.parquet",


rule everything:
    input:
        files_of(*PAPERS, "claims"),


# Publishing has no outputs, since Snakemake would delete the committed files before it builds their successors.
for name, names in {"sr": of_paper("sr"), "isgr": of_paper("isgr"), **{name: [name] for name in PAPERS}}.items():
    if len(names) > 1:

        rule:
            name:
                name
            input:
                files_of(*names),

    if published := [one for one in names if RESULTS[one].published]:

        rule:
            name:
                f"publish_{name}"
            input:
                files_of(*published),
            log:
                f"{ROOT}/logs/publish/{name}.log",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                names=published,
                folders=lambda wildcards: (ROOT, PUBLISHED, workflow.basedir),
                settings=published_settings,
            script:
                "../scripts/publish.py"
