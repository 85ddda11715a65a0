import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("module", "forbidden"),
    [
        ("cli", ["pandas", "numpy"]),
        ("storage", ["torch", "graphlaw.flow", "graphlaw.symbolic"]),
        ("discovery", ["torch", "dgl", "graphlaw.rewiring", "snakemake", "graphlaw.datasets", "graphlaw.results"]),
        ("symbolic.symbolize", ["graphlaw.datasets", "graphlaw.results", "graphlaw.rewiring"]),
        ("flow.search", ["graphlaw.datasets", "graphlaw.symbolic", "graphlaw.rewiring"]),
        ("interactions.strengths", ["graphlaw.rewiring"]),
        ("probing", ["dgl", "ase"]),
        ("figures.isgr_tables", ["torch"]),
    ],
)
def test_imports_point_one_way(module, forbidden):
    script = f"import sys, graphlaw.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not set(forbidden) & set(loaded)
