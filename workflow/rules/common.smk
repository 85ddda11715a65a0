"""What all rules share: the preset, hashes of the library's code, and resources."""

import hashlib
import re
from functools import cache
from pathlib import Path

import graphlaw

if config["preset"] not in config["presets"]:
    raise WorkflowError(f"unknown preset {config['preset']!r}: choose from {', '.join(config['presets'])}")

OVERRIDES = ("systems", "methods", "engines", "seeds", "tasks", "models")
ROOT = f"{config['results']}/{config['preset']}"
LIBRARY = Path(graphlaw.__file__).parent
GPUS = int(config.get("device", "cpu").startswith("cuda"))
ENVIRONMENT = "../envs/job.yaml"


wildcard_constraints:
    seed="[0-9]+",


def overridden(settings):
    return settings | {key: config[key] for key in OVERRIDES if key in config and key in settings}


PRESET = overridden(config["presets"][config["preset"]])


def section(name):
    """A block of the preset. A user's preset may lack those of targets that it never builds."""
    if name not in PRESET:
        raise WorkflowError(f"the preset {config['preset']!r} has no key {name!r}: config.yaml shows one")
    return overridden(PRESET[name])


def digest(files):
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]


@cache
def code(*parts):
    """A hash of library code. Snakemake does not notice changes in what a script imports."""
    return digest(file for part in parts for file in LIBRARY.glob(part if part.endswith(".py") else f"{part}/**/*.py"))


@cache
def code_behind(*names):
    """A hash of library modules, and of all that they import at their top."""
    files = [LIBRARY / f"{name.replace('.', '/')}.py" for name in names]
    for file in files:
        imports = re.findall(r"^from graphlaw\.(\S+) import (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
        # What is imported from a package may be a module.
        imported = [name for home, parts in imports for name in (home, *(f"{home}.{one}" for one in parts.split(", ")))]
        found = dict.fromkeys(LIBRARY / f"{name.replace('.', '/')}.py" for name in imported)
        files += [other for other in found if other.is_file() and other not in files]
    return digest(files)


def paths(pattern, wanted):
    return [pattern.format(**run) for run in wanted]


def minutes(usual, at_full_scale=1, block=None):
    """A job's run time limit, which grows with each attempt, and by a factor unless the scale is reduced."""

    def limit(wildcards, attempt):
        return attempt * usual * (1 if (section(block) if block else PRESET)["reduced_scale"] else at_full_scale)

    return limit


def megabytes(usual):
    return lambda wildcards, attempt: attempt * usual
