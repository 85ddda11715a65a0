import numpy as np
import pytest
from support import batch

import graphlaw
from graphlaw.datasets.scoring import score
from graphlaw.datasets.systems import SYSTEMS
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse


@pytest.mark.parametrize("extrapolate", [False, True])
@pytest.mark.parametrize("name", [name for name in SYSTEMS if name != "noise"])
def test_simulator_and_formula_agree(name, extrapolate):
    graphs = batch(graphlaw.simulate(name, 200, extrapolate=extrapolate), SYSTEMS[name].target)
    guess = Evaluator(graphs).guess(parse(SYSTEMS[name].law, graphs.schema))
    np.testing.assert_allclose(guess, graphs.observed, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("name", ["spring", "spring_com"])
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
        ("24 * mean_ij(alpha_ij * (T_j - T_i) / T_i)", False, False),  # only right on the grid of 9
        ("sum_ij(alpha_ij * (T_j - T_i) / T_i) + sum_ij(alpha_ij * (T_j - T_i)^3)", False, True),  # too long
    ],
)
def test_scoring_tells_the_law_from_its_lookalikes(formula, exact, equivalent):
    result = score(graphlaw.fit(formula, graphlaw.simulate("heat", 200), "entropy"), "heat")
    assert (result.exact, result.equivalent) == (exact, equivalent)
