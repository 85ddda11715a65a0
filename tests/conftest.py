import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import graphlaw

REPOSITORY = Path(__file__).parents[1]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def circuit():
    return graphlaw.simulate("circuit", 600)


@pytest.fixture
def path_of_three():
    """a - b - c, listed one way."""
    return {
        "nodes": pd.DataFrame({"node": ["c", "a", "b"], "x": [4.0, 1.0, 2.0], "y": 0.0}),
        "edges": pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "w": [10.0, 100.0]}),
    }


@pytest.fixture
def cli(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "graphlaw", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def snakemake(tmp_path):
    def run(*arguments, **quick):
        (tmp_path / "config.yaml").write_text((REPOSITORY / "config.yaml").read_text())
        (tmp_path / "changes.json").write_text(json.dumps({"presets": {"quick": quick}}))
        command = [sys.executable, "-m", "snakemake", "--snakefile", REPOSITORY / "Snakefile", "--cores", "1"]
        command += ["--configfile", "changes.json", "--nocolor", *arguments]
        done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        return done.returncode, done.stdout

    return run
