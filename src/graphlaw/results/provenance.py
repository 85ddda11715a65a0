"""What a result was made with."""

import os
import platform
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

PACKAGES = (
    "graphlaw",
    "snakemake",
    "torch",
    "dgl",
    "numpy",
    "scipy",
    "pandas",
    "pyoperon",
    "pedpy",
    "ase",
    "matplotlib",
)


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if "model name" in line] if info.exists() else []
    return f"{os.cpu_count()} cores, {names[0].partition(': ')[2] if names else platform.machine()}"


def provenance(checkout: Path) -> dict[str, Any]:
    """The commit ends in `-dirty` if anything but results differs from it."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=checkout, capture_output=True, text=True, check=True).stdout

    commit = git("rev-parse", "HEAD").strip() + "-dirty" * bool(git("status", "--porcelain", "--", ":!results"))
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    return {"commit": commit, "hardware": hardware(), "versions": versions}
