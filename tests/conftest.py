import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import graphlaw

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
