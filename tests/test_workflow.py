import json
import re
from pathlib import Path

import pandas as pd
import pytest

from graphlaw.datasets.dynamics import DYNAMICS
from graphlaw.datasets.nbody import NBODY
from graphlaw.results.benchmark import run_case

REPOSITORY = Path(__file__).parents[1]
HURRIED = {"engine_effort": 0.05, "repeats": 1, "training": {"search_steps": 20, "final_steps": 100}}


def test_a_tiny_run_builds_both_figures_and_then_rests(snakemake, tmp_path):
    tiny = {"systems": ["circuit"], "methods": ["symdl", "flow", "auto"], "pairs": 500, "repaired": HURRIED}
    tiny["isgr"] = {"graphs": 100, "epochs": 1, "trials": 1, "fixed_k": []}
    status, output = snakemake(**tiny)
    assert status == 0, output
    folder = tmp_path / "results" / "quick" / "sr"
    table = pd.read_parquet(folder / "fig4.parquet").set_index("method")
    assert list(table.index) == ["flow", "auto"]
    assert table.loc["auto", "exact"]
    assert "REDUCED SCALE" in (folder / "summary.txt").read_text()
    assert all((folder / f"fig{n}.{suffix}").stat().st_size > 5000 for n in (4, 5) for suffix in ("png", "pdf"))
    assert "ISGR beats the controls" in (folder.parent / "isgr" / "nbody.md").read_text()
    assert "Nothing to be done" in snakemake(**tiny)[1]

    planned = snakemake("--dry-run", **tiny, seeds=[0, 1], other_penalties=[0.2])[1]
    assert set(re.findall(r"output: \S+/circuit/(\S+)/trace.parquet", planned)) == {
        "seed0/flow/lambda0.2",
        "seed1/flow/lambda0.1",
        "seed1/flow/lambda0.2",
    }


def test_the_benchmark_tallies_its_runs(snakemake, tmp_path):
    """All runs but one are put in place beforehand, as a real one takes minutes."""
    row = run_case("fitzhugh_nagumo", 100, "clean", "auto", 1)
    plan = {"random_laws": 0, "noise_targets": 0}
    for system in [*DYNAMICS, *NBODY][1:]:
        stored = tmp_path / f"results/quick/sr/benchmark/{system}/seed100/clean/auto.json"
        stored.parent.mkdir(parents=True)
        stored.write_text(json.dumps(row | {"system": system, "success": system != "sis"}))
    status, output = snakemake("sr_benchmark", benchmark=plan)
    assert status == 0, output
    page = (tmp_path / "results/quick/sr/benchmark.md").read_text()
    assert all(text in page for text in ("REDUCED SCALE", "network dynamics | 9 of 10", "12 of 12", "sis, seed 100"))


def test_a_users_model_gets_the_isgr_papers_tables_and_figures(snakemake, tmp_path):
    (tmp_path / "own.py").write_text((REPOSITORY / "tests" / "clouds.py").read_text())
    plan = {"graphs": 100, "epochs": 2, "trials": 1, "fixed_k": [], "seeds": [0], "tasks": ["newtonian"]}
    plan |= {"probes": {"frames": 2}, "models": ["own:Pairwise"]}
    status, output = snakemake("isgr_table1", "isgr_fig5", "isgr_fig6", "isgr_fig7", isgr=plan)
    assert status == 0, output
    folder = tmp_path / "results" / "quick" / "isgr"
    assert all(text in (folder / "table1.md").read_text() for text in ("REDUCED SCALE", "own:Pairwise", "SDRF"))
    assert pd.read_parquet(folder / "fig5.parquet").groupby("epoch")["strength"].sum().tolist() == pytest.approx([1, 1])
    assert all((folder / f"fig{n}.png").stat().st_size > 5000 for n in (5, 6, 7))
    assert "qm7.mat" in snakemake("isgr_fig10", "--dry-run")[1]


def test_a_mistyped_key_is_refused_by_name(snakemake):
    status, output = snakemake("--dry-run", pears=100)
    assert status != 0
    assert "'pears' was unexpected" in output


@pytest.mark.pysr
def test_pysr_recovers_the_circuit(snakemake, tmp_path):
    status, output = snakemake("sr_fig4", "--config", "systems=[circuit]", "methods=[flow]", "engines=[pysr]")
    assert status == 0, output
    row = pd.read_parquet(tmp_path / "results" / "quick" / "sr" / "fig4.parquet").iloc[0]
    assert (row["engine"], row["exact"]) == ("pysr", True)
