from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import graphlaw
from graphlaw.probing import summary
from graphlaw.settings import METHODS


def measured(formula, system, target, **reading):
    tables = graphlaw.simulate(system, 100)
    return graphlaw.strength_of(graphlaw.fit(formula, tables, target, **reading), tables, samples=3, progress=False)


@pytest.mark.parametrize(
    ("formula", "system", "target", "reading", "expected"),
    [
        ("sum_j(pos_j - pos_i)", "newtonian", "acc", {}, "pairwise"),
        ("mean_j(pos_j - pos_i)", "newtonian", "acc", {}, "many-body"),
        ("sum_j(pos_j - pos_i)", "newtonian", "acc", {"connect": "knn:3"}, "many-body"),
        ("sum_j(pos_j - pos_i)", "newtonian", "acc", {"connect": "radius:2"}, "pairwise"),
        ("sum_ij(|pos_j - pos_i|) + sum_i(|vel_i|)", "hamiltonian", "energy", {}, "pairwise"),
        ("sum_i(sum_j(|pos_j - pos_i|)^2)", "hamiltonian", "energy", {}, "many-body"),
        ("sum_i(|vel_i|^2)", "hamiltonian", "energy", {}, "additive"),
    ],
)
def test_a_law_shows_its_kind(formula, system, target, reading, expected):
    table = measured(formula, system, target, **reading)
    assert summary(table).splitlines()[-1].startswith(expected)
    if expected == "pairwise":
        np.testing.assert_allclose(table["strength"], 1 / len(table))


def test_the_network_behind_a_pairwise_law_is_nearly_so(monkeypatch):
    monkeypatch.setitem(METHODS, "auto", replace(METHODS["auto"], final_steps=500))
    tables = graphlaw.simulate("circuit", 600)
    law = graphlaw.discover(tables, "power", progress=False)
    table = graphlaw.strength_of(law, tables, samples=3, behind=True, progress=False)
    assert 0 < table["many_body_share"].iloc[0] < 0.3


def test_molecules_through_the_command_line(cli, tmp_path):
    def run(*arguments):
        done = cli(*arguments)
        return done.stdout + done.stderr

    rng, lines = np.random.default_rng(0), []
    for size in rng.integers(4, 8, 60):
        lines += [str(size), f"gap={rng.normal()}"]
        lines += ["{} {} {} {}".format(rng.choice(["C", "H"]), *rng.normal(size=3)) for _ in range(size)]
    (tmp_path / "m.xyz").write_text("\n".join(lines))
    (tmp_path / "own.py").write_text("from graphlaw.rewiring.molformer import Molformer as make")

    options = ["--model", "own:make", "--rewire", "sdrf", "--set", "iterations=2", "--epochs", "2"]
    assert "test MAE of gap" in run("train", "m.xyz", "--target", "gap", "--out", "net", *options)
    assert "many-body" in run(
        "strength", "net", "m.xyz", "--untrained", "--samples", "2", "--out", "j.csv", *options[:2]
    )
    assert pd.read_csv(tmp_path / "j.csv")["strength"].sum() == pytest.approx(1)
    assert run("train", "m.xyz", "--target", "gpa", "--out", "net").startswith("error: m.xyz: no frame has the target")
