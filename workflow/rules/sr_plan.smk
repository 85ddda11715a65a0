"""Which of the SR paper's runs a preset asks for."""

from graphlaw.datasets.dynamics import DYNAMICS
from graphlaw.datasets.nbody import NBODY
from graphlaw.settings import METHODS

SR = f"{ROOT}/sr"
DATA = "{system}/seed{seed}"
SEARCH = "{system}/seed{seed}/{method}/lambda{penalty}"
RUN = f"{SEARCH}/{{engine}}"
AUTO_RUN = RUN.replace("{method}", "auto")
TRACE = f"runs/{SEARCH}/trace.parquet"
CURVES = "{system}/seed{seed}/{method}/curves.parquet"
CASE = "{system}/seed{seed}/{data}/{ablated}"
SEARCHING = ("paper", "flow")
# SymDL's fixed flow ends in nodes, so it cannot express a graph's total (Table 4).
NODE_TARGETS = ("spring", "spring_com")
TABLE5_SYSTEMS = ("circuit", "spring", "spring_com")
SCALE = {"preset": config["preset"], "pairs": PRESET["pairs"], "reduced_scale": PRESET["reduced_scale"]}

SIMULATORS = ("systems", "drawing", "paper", "dynamics", "nbody", "law_grammar", "random_laws", "faults")
SIMULATION_CODE = code(*(f"datasets/{name}.py" for name in SIMULATORS))
SEARCH_CODE = code("graphs", "formula", "flow", "soap.py", "repeatable.py", "settings.py", "stages.py")
SYMBOLIC_CODE = code("symbolic/*.py")
LAW_CODE = code(
    "symbolic/refinement",
    "symbolic/cascade.py",
    "law.py",
    "outputs.py",
    "storage.py",
    "verdict.py",
    "estimate.py",
    "discovery.py",
)


wildcard_constraints:
    system="[a-z0-9_]+",
    method="symdl|fullgn|paper|flow",
    penalty="[0-9.e-]+",
    engine="operon|pysr",
    flow="|".join(FLOWS),


def effort(wildcards):
    """The preset's budgets for the job's method."""
    return PRESET["repaired" if METHODS[wildcards.get("method", "auto")].repaired else "printed"]


def training(wildcards):
    return {"training": effort(wildcards).get("training", {})}


def candidate_store(wildcards):
    """Where the searches at every λ share trained candidates. Other data or other code get another folder."""
    return f"{SR}/candidates/{wildcards.system}-{PRESET['pairs']}-{wildcards.seed}-{SIMULATION_CODE}{SEARCH_CODE}"


def earlier_search(wildcards):
    """Searches at other λ wait for the usual one. Side by side, they would all train the same first candidates."""
    usual = dict(wildcards) | {"penalty": PRESET["penalty"]}
    return [] if float(wildcards.penalty) == PRESET["penalty"] else paths(f"{SR}/{TRACE}", [usual])


def engine_check(wildcards):
    return ancient(f"{SR}/pysr.found") if wildcards.engine == "pysr" else []


def runs(methods, systems=None, seeds=None, **choices):
    """The wildcards of the preset's runs, of some methods and systems."""
    found = [
        {"system": system, "method": method}
        for system in PRESET["systems"]
        for method in PRESET["methods"]
        if method in methods and system in (systems or [system]) and (method != "symdl" or system in NODE_TARGETS)
    ]
    for name, values in (
        {"seed": list(map(int, seeds or PRESET["seeds"])), "penalty": [PRESET["penalty"]]} | choices
    ).items():
        found = [run | {name: value} for run in found for value in values]
    return found


def law_runs():
    first, *others = PRESET["engines"]
    fewer = PRESET["seeds"][: PRESET.get("other_engines_seeds")]
    return runs(METHODS, engine=[first]) + runs(METHODS, seeds=fewer, engine=others)


def sr_runs(result):
    """The runs behind each of the workflow's SR results."""
    if result in ("fig4", "table2"):
        found = law_runs()
    elif result == "fig5":
        return runs(SEARCHING, penalty=dict.fromkeys([PRESET["penalty"], *PRESET["other_penalties"]]))
    elif result == "table5":
        plan = section("table5")
        found = runs(SEARCHING, TABLE5_SYSTEMS, plan["seeds"], penalty=plan["penalties"], engine=PRESET["engines"][:1])
    elif result == "fig10":
        found = runs(SEARCHING, ["circuit"], section("random_search")["seeds"])
    else:
        found = runs(SEARCHING, ["circuit" if result == "fig6" else "spring"])
    if not found:
        raise WorkflowError(
            f"none of the chosen systems and methods belongs to sr_{result}: docs/workflow.md lists them"
        )
    return found


def benchmark_cases():
    """Each suite's runs. Suites share a run where they ask for the same one."""
    plan = section("benchmark") | {"seeds": PRESET["benchmark"]["seeds"]}
    random = [
        ("random", seed) for seed in range(plan["first_random_seed"], plan["first_random_seed"] + plan["random_laws"])
    ]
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
