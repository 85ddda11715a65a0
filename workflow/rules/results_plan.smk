"""How each result's table is made, and which files a target asks for."""

from graphlaw.results.catalogue import PAPERS, RESULTS

BY_STEM = {result.stem: result for result in RESULTS.values()}
PUBLISHED = "results/published"


def sr_recipe(builder, pattern, result, **labels):
    def recipe():
        runs = [run | labels for run in sr_runs(result)]
        return runs, paths(f"{SR}/{pattern}", runs), SCALE

    return builder, recipe


def fig5_recipe():
    runs = [run | {"shown": run["penalty"] == PRESET["penalty"]} for run in sr_runs("fig5")]
    return runs, paths(f"{SR}/{TRACE}", runs), SCALE


def fig10_recipe():
    runs = [run | {"effort": section("random_search")["effort"]} for run in sr_runs("fig10")]
    return runs, paths(f"{SR}/runs/{SEARCH}/random_search.parquet", runs), SCALE


def table3_recipe():
    runs = [{"system": system, "seed": int(PRESET["seeds"][0])} for system in PRESET["systems"]]
    return runs, paths(f"{SR}/data/{DATA}", runs), SCALE


def fig7_recipe():
    plan = section("pedestrians")
    jobs = {"given": None} | {f"seed{seed}": int(seed) for seed in plan["seeds"]}
    runs = [{"flow": flow, "seed": seed} for flow in FLOWS for seed in jobs.values()]
    files = [f"{SR}/pedestrians/{flow}/{name}.parquet" for flow in FLOWS for name in jobs]
    return runs, files, {"preset": config["preset"], "reduced_scale": plan["effort"] < 1}


def fig8_recipe():
    runs = [{"flow": flow} for flow in FLOWS]
    return runs, paths(f"{SR}/pedestrians/{{flow}}/people.parquet", runs), {}


def image_recipe(model):
    def recipe():
        plan = section("images")
        runs = [
            {"task": name, "data": label, "model": model, "seed": int(seed)}
            for name, (label, _) in image_sets().items()
            for seed in plan["seeds"]
        ]
        files = paths(f"{ISGR}/{IMAGE_RUN}.parquet", [run | {"images": run["task"]} for run in runs])
        return runs, files, {"preset": config["preset"], "reduced_scale": plan["reduced_scale"]}

    return "labelled.labelled", recipe


def without_data(builder, **labels):
    return builder, lambda: ([labels], [], {})


# For each table, a function in graphlaw.results, and a recipe for its runs' labels, their files, and its scale.
TABLES = {
    "sr/table2": sr_recipe("sr.time_table", f"runs/{RUN}/seconds.json", "table2"),
    "sr/table3": ("sr_setup.dataset_table", table3_recipe),
    "sr/table4": ("sr_setup.applicability_table", lambda: ([], [f"{SR}/fig4.parquet"], SCALE)),
    "sr/table5": sr_recipe("sr.success_table", f"runs/{RUN}/law", "table5"),
    "sr/fig2": without_data("sr_setup.mechanism_table"),
    "sr/fig4": sr_recipe("sr.formula_table", f"runs/{RUN}/law", "fig4"),
    "sr/fig5": ("sr.flow_table", fig5_recipe),
    "sr/fig6": sr_recipe("labelled.labelled", TRACE, "fig6"),
    "sr/fig7": ("sr_pedestrians.comparison_table", fig7_recipe),
    "sr/fig8": ("sr_pedestrians.snapshot_table", fig8_recipe),
    "sr/fig9": without_data("sr_setup.baseline_table"),
    "sr/fig10": ("labelled.labelled", fig10_recipe),
    **{
        f"sr/{name}": sr_recipe("labelled.of_figure", f"runs/{CURVES}", name, figure=name)
        for name in ("fig11", "fig12", "fig13")
    },
    "isgr/fig1": without_data("isgr_setup.expected_table", first_order=3),
    "isgr/fig2": image_recipe("resnet"),
    "isgr/fig3": image_recipe("mixer"),
    "isgr/fig8": without_data("isgr_setup.expected_table", first_order=2),
    "isgr/fig9": without_data("isgr_setup.construction_table"),
}


def recipe_part(place):
    return lambda wildcards: TABLES[wildcards.stem][1]()[place]


def builder_code(wildcards):
    return code_behind(f"results.{TABLES[wildcards.stem][0].partition('.')[0]}")


def renderer_code(wildcards):
    return code_behind(f"figures.{BY_STEM[wildcards.stem].renderer}") + code("figures/render.py", "figures/page.py")


def stems(is_table):
    return "|".join(stem for stem, result in BY_STEM.items() if result.is_table == is_table)


def caption(wildcards):
    return BY_STEM[wildcards.stem].caption


def category(wildcards):
    papers = {"sr": "Symbolic regression", "isgr": "Interactions and rewiring"}
    return papers.get(Path(wildcards.stem).parts[0], "Claims")


def report_labels(wildcards):
    return {"target": BY_STEM[wildcards.stem].name, "shows": caption(wildcards)}


def files_of(*names):
    return [
        f"{ROOT}/{RESULTS[name].stem}{suffix}" for name in names for suffix in (".parquet", *RESULTS[name].renderings)
    ]


def of_paper(paper):
    return [name for name in PAPERS if name.startswith(f"{paper}_")]


def published_settings(wildcards):
    return {"preset": config["preset"], "device": config.get("device", "cpu"), **PRESET} | {
        name: section(name) for name, block in PRESET.items() if isinstance(block, dict)
    }
