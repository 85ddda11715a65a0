"""Which of the ISGR paper's runs a preset asks for."""

import sys

from graphlaw.datasets.isgr_tasks import NODE_TASKS, most_nodes
from graphlaw.results.isgr_paper import printed_settings
from graphlaw.rewiring.variants import FIRST_K, variants

ISGR = f"{ROOT}/isgr"
TRAINING = "{task}/{model}/{variant}/seed{seed}"
IMAGE_RUN = "images/{images}/{model}/seed{seed}"
TASK_CODE = code(
    "graphs/tables.py",
    *(f"datasets/{name}.py" for name in ("isgr_tasks", "molecule*", "springs", "drawing", "systems")),
)
NETWORK_CODE = code(
    "graphs", "interactions", "rewiring", "soap.py", "repeatable.py", "storage.py", "outputs.py", "formula/kernels.py"
)
FIGURE_TASKS = {"fig5": ("qm8", "hamiltonian", "md", "newtonian"), "fig10": ("qm7",), "normality": ("hamiltonian",)}
SEARCHED = {"search": ("digl", "sdrf"), "table3": ("digl",), "table4": ("sdrf",)}


wildcard_constraints:
    task="|".join(SOURCES),
    model=r"[\w.-]+",
    images=r"[\w-]+",
    variant="[a-z]+[0-9]*",


@cache
def methods_of(task, model, seed):
    """In a path, a user's module:factory has a hyphen for its colon."""
    plan, start = section("isgr"), "full" if model == "molformer" else f"knn:{FIRST_K}"
    return variants(start, most_nodes(task), plan["trials"], int(seed), plan["fixed_k"], printed_settings(task, model))


def variant_of(wildcards):
    """Where methods share a run, it is the same in each."""
    runs = methods_of(wildcards.task, wildcards.model, wildcards.seed).values()
    return next(vars(own[wildcards.variant]) for own in runs if wildcards.variant in own)


def trainings(tasks, methods=None, models=None, seeds=None):
    plan = section("isgr")
    found = [
        {"task": task, "model": model.replace(":", "-"), "method": method, "variant": variant, "seed": int(seed)}
        for task in tasks
        for model in models or plan["models"]
        for seed in seeds or plan["seeds"]
        for method, runs in methods_of(task, model, seed).items()
        for variant in runs
        if methods is None or method in methods
    ]
    if not found:
        raise WorkflowError("none of the chosen tasks belongs to this target")
    return found


def isgr_runs(result):
    """The runs behind each of the workflow's ISGR results."""
    plan = section("isgr")
    first = {"models": plan["models"][:1], "seeds": plan["seeds"][:1]}
    if result == "nbody":
        return trainings(["newtonian"], ("none", "isgr", "fixed", "full"), **first)
    if result in ("table1", "table2"):
        return trainings([task for task in plan["tasks"] if (task in NODE_TASKS) == (result == "table1")])
    if result in FIGURE_TASKS:
        return trainings([task for task in FIGURE_TASKS[result] if task in plan["tasks"]], ["none"])
    if result in SEARCHED:
        return trainings(plan["tasks"], SEARCHED[result])
    return trainings(plan["tasks"], ["isgr"], first["models"])


def run_paths(pattern):
    return lambda wildcards: paths(f"{ISGR}/{pattern}", isgr_runs(wildcards.result))


def measurements(wildcards):
    return run_paths(f"{'normality' if wildcards.result == 'normality' else 'strengths'}/{TRAINING}.parquet")(wildcards)


def labelled_runs(wildcards):
    """Each run with what a result says of it."""
    scale = {
        "preset": config["preset"],
        "graphs": section("isgr")["graphs"],
        "reduced_scale": section("isgr")["reduced_scale"],
    }
    return [
        run | scale | {"model": run["model"].replace("-", ":"), "data": isgr_source(run["task"])[0].label}
        for run in isgr_runs(wildcards.result)
    ]


def model_code(wildcards):
    """With the file of a user's own model. It is looked up, not imported."""
    name, own, _ = wildcards.model.partition("-")
    stems = [Path(folder, *name.split(".")) for folder in (*sys.path, ".")] if own else []
    files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()]
    return NETWORK_CODE + "".join(hashlib.sha256(file.read_bytes()).hexdigest()[:16] for file in files[:1])


def isgr_megabytes(wildcards, attempt):
    """All of ISO17 is 400,000 graphs."""
    return attempt * (3000 if section("isgr")["graphs"] else 16000)
