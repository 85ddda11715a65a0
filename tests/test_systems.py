import numpy as np
import pytest
from support import batch

import graphlaw
from graphlaw.datasets.scoring import score
from graphlaw.datasets.systems import SYSTEMS, system_named
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse
from graphlaw.formula.text import size


@pytest.mark.parametrize("extrapolate", [False, True])
@pytest.mark.parametrize("name", [name for name in SYSTEMS if name != "noise"])
def test_simulator_and_formula_agree(name, extrapolate):
    graphs = batch(graphlaw.simulate(name, 200, extrapolate=extrapolate), SYSTEMS[name].target)
    guess = Evaluator(graphs).guess(parse(SYSTEMS[name].law, graphs.schema))
    np.testing.assert_allclose(guess, graphs.observed, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_a_random_law_has_its_stated_size_and_agrees_with_its_numpy_twin(seed):
    graphs = batch(graphlaw.simulate("random", 30, seed, extrapolate=bool(seed % 2)), "y")
    law = parse(system_named("random", seed).law, graphs.schema)
    np.testing.assert_allclose(Evaluator(graphs).guess(law), graphs.observed, rtol=1e-9, atol=1e-9)
    assert size(law) == 6 + seed % 15


@pytest.mark.parametrize(("name", "edges"), [("kuramoto", 300), ("gene_regulation", 510), ("lotka_volterra", 20)])
def test_trajectories_follow_their_rates_on_graphs_of_the_stated_size(name, edges):
    tables = graphlaw.simulate(name, 100)
    x, dx = (tables["nodes"].pivot(index="time", columns="node", values=column).to_numpy() for column in ("x", "dx"))
    np.testing.assert_allclose((x[2:] - x[:-2]) / 0.02, dx[1:-1], atol=0.02)
    assert (len(tables["edges"]), tables["edges"].target.nunique()) == (edges, x.shape[1])


def test_noise_and_wrong_edges_are_as_large_as_asked():
    clean, faulty = graphlaw.simulate("kuramoto", 100), graphlaw.simulate("kuramoto", 100, noise=20, wrong_edges=0.1)
    spread = (faulty["nodes"].dx - clean["nodes"].dx).std()
    assert spread == pytest.approx(0.1 * clean["nodes"].dx.abs().median(), rel=0.03)
    assert (len(faulty["edges"]), len(faulty["edges"].merge(clean["edges"]))) == (300, 270)


@pytest.mark.parametrize("name", ["spring", "spring_com", "nbody_charge_3d", "nbody_discontinuous_2d"])
def test_the_centre_of_mass_does_not_accelerate(name):
    nodes = graphlaw.simulate(name, 200)["nodes"]
    np.testing.assert_allclose((nodes.m * nodes.acc_x).groupby([nodes.graph, nodes.time]).sum(), 0, atol=1e-9)


def test_conduction_never_lowers_entropy():
    assert (graphlaw.simulate("heat", 500)["graphs"].entropy > 0).all()


@pytest.mark.parametrize(
    ("formula", "exact", "equivalent"),
    [
        ("0.5 * sum_ij(alpha_ij * (T_j - T_i)^2 / (T_i * T_j))", True, True),
        ("1.00001 * sum_ij(alpha_ij * (T_j - T_i) / T_i)", True, False),
        ("1.0000000001 * sum_ij(alpha_ij * (T_j - T_i) / T_i)", True, False),
        ("24 * mean_ij(alpha_ij * (T_j - T_i) / T_i)", False, False),  # only right on the grid of 9
        ("sum_ij(alpha_ij * (T_j - T_i) / T_i) + sum_ij(alpha_ij * (T_j - T_i)^3)", False, True),  # too long
    ],
)
def test_scoring_tells_the_law_from_its_lookalikes(formula, exact, equivalent):
    result = score(graphlaw.fit(formula, graphlaw.simulate("heat", 200), "entropy"), "heat")
    assert (result.exact, result.equivalent) == (exact, equivalent)
