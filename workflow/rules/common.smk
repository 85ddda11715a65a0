import hashlib
from pathlib import Path

import graphlaw
from graphlaw.datasets.dynamics import DYNAMICS
from graphlaw.datasets.nbody import NBODY
from graphlaw.settings import METHODS

if config["preset"] not in config["presets"]:
    raise WorkflowError(f"unknown preset {config['preset']!r}: choose from {', '.join(config['presets'])}")

PRESET = config["presets"][config["preset"]] | {
    key: config[key] for key in ("systems", "methods", "engines", "seeds") if key in config
}
ROOT = f"{config['results']}/{config['preset']}"
SR = f"{ROOT}/sr"
LIBRARY = Path(graphlaw.__file__).parent

DATA = "{system}/seed{seed}"
SEARCH = DATA + "/{method}/lambda{penalty}"
RUN = SEARCH + "/{engine}"
# SymDL's fixed flow ends in nodes, so it cannot express a graph's total (Table 4).
NODE_TARGETS = ("spring", "spring_com")


wildcard_constraints:
    system="[a-z0-9_]+",
    seed="[0-9]+",
    method="symdl|fullgn|paper|flow",
    penalty="[0-9.e-]+",
    engine="operon|pysr",


def code(*parts):
    """A hash of library code. Snakemake does not notice changes in what a script imports."""
    files = sorted(file for part in parts for file in LIBRARY.glob(part if part.endswith(".py") else f"{part}/**/*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


SIMULATION_CODE = code(*(f"datasets/{name}.py" for name in ("systems", "drawing", "paper", "dynamics", "nbody", "law_grammar", "random_laws", "faults")))
SEARCH_CODE = code("graphs", "formula", "flow", "soap.py", "repeatable.py", "settings.py", "stages.py")
SYMBOLIC_CODE = code("symbolic/*.py")
LAW_CODE = code("symbolic/refinement", "symbolic/cascade.py", "law.py", "outputs.py", "storage.py", "verdict.py", "estimate.py", "discovery.py")


def effort(wildcards):
    """The preset's budgets for the job's method."""
    return PRESET["repaired" if METHODS[wildcards.get("method", "auto")].repaired else "printed"]


def training(wildcards):
    return {"training": effort(wildcards).get("training", {})}


def candidate_store(wildcards):
    """Where the searches at every λ share trained candidates. Other data or other code get another folder."""
    return f"{SR}/candidates/{wildcards.system}-{PRESET['pairs']}-{wildcards.seed}-{SIMULATION_CODE}{SEARCH_CODE}"


def runs(methods, **choices):
    """The wildcards of the preset's runs."""
    found = [{"system": system, "method": method} for system in PRESET["systems"] for method in PRESET["methods"]]
    found = [run for run in found if run["method"] in methods and (run["method"] != "symdl" or run["system"] in NODE_TARGETS)]
    for name, values in ({"seed": [int(seed) for seed in PRESET["seeds"]]} | choices).items():
        found = [run | {name: value} for run in found for value in values]
    return found


def paths(pattern, wanted):
    return [pattern.format(**run) for run in wanted]


def minutes(usual):
    """A job's run time limit. The printed settings train about a hundred times longer."""
    return lambda wildcards, attempt: attempt * usual * (1 if PRESET["reduced_scale"] else 24)


def megabytes(usual):
    return lambda wildcards, attempt: attempt * usual


LAW_RUNS = runs(METHODS, penalty=[PRESET["penalty"]], engine=PRESET["engines"])
if not LAW_RUNS:
    raise WorkflowError(f"symdl only applies to {' and '.join(NODE_TARGETS)}: choose one of them, or another method")
FLOW_RUNS = runs(("paper", "flow"), penalty=dict.fromkeys([PRESET["penalty"], *PRESET["other_penalties"]]))
SCALE = {"preset": config["preset"], "pairs": PRESET["pairs"], "reduced_scale": PRESET["reduced_scale"]}
