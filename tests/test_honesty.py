"""Verdicts, standard errors and rivals."""

import numpy as np
import pytest
from support import batch, random_tables, with_target

import graphlaw
from graphlaw.datasets.scoring import form_score
from graphlaw.estimate import estimate
from graphlaw.formula.parse import parse


def test_standard_errors_match_the_spread_over_repeated_noise():
    tables = with_target(random_tables(60), lambda e: 1.37 * e.w * np.sin(0.83 * e.x_j))
    clean, rng, found = tables["nodes"].y.copy(), np.random.default_rng(0), []
    for _ in range(60):
        tables["nodes"]["y"] = clean + rng.normal(0, 0.2, len(clean))
        graphs = batch(tables, "y", directed=True)
        found.append(estimate(parse("1.3 * sum_j(w_ij * sin(0.9 * x_j))", graphs.schema), graphs))
    values, errors = (
        np.array([list(getattr(one, name).values()) for one in found]) for name in ("parameters", "standard_errors")
    )
    np.testing.assert_allclose(errors.mean(axis=0), values.std(axis=0), rtol=0.3)
    assert (np.abs(values - [1.37, 0.83]) < 3 * errors).mean() > 0.95


def test_a_constant_that_another_stands_in_for_has_no_standard_error():
    tables = with_target(random_tables(60), lambda e: 2 * e.w, lambda total, n: total + 0.1 * n.y)
    law = graphlaw.fit("a * b * sum_j(w_ij)", tables, "y", ["a", "b"], directed=True)
    assert np.isnan(list(law.standard_errors.values())).tolist() == [True, True]


def test_a_formula_that_learnt_a_rare_event_by_heart_is_not_exact():
    tables = random_tables(6)
    nodes = tables["nodes"]
    nodes["y"] = 1.0 * (nodes.x == nodes.x.max())
    laws = [
        graphlaw.fit(f"0.5 + 0.5 * sign(x_i - {nodes.x.max() - 1e-6})", tables, "y", directed=True, seed=n)
        for n in range(8)
    ]
    blind = [law for law in laws if not law.predictions["observed"].any()]
    assert blind
    assert {(law.error, law.verdict) for law in blind} == {(0, "none")}


def test_a_vector_of_noise_gets_no_law():
    assert graphlaw.discover(random_tables(30), "p", directed=True, method="refine").verdict == "none"


def test_graphs_of_one_size_leave_a_mean_as_the_rival_of_a_sum():
    one_size, two_sizes = (graphlaw.simulate("rossler_homogeneous", pairs) for pairs in (400, 1200))
    law = graphlaw.discover(one_size, "dx")
    assert law.rivals == (law.formula.replace("0.5 * sum_j", "4.5 * mean_j"),)
    assert graphlaw.discover(two_sizes, "dx").rivals == ()


def test_a_copy_of_a_column_is_a_rival():
    tables = with_target(random_tables(100), lambda e: e.w * e.x_j)
    tables["nodes"]["twice"] = 2 * tables["nodes"].x
    law = graphlaw.discover(tables, "y", directed=True)
    assert {law.formula, *law.rivals} == {"y_i = sum_j(x_j * w_ij)", "y_i = 0.5 * sum_j(twice_j * w_ij)"}


@pytest.mark.parametrize(
    ("of_edges", "formula", "params"),
    [
        (lambda e: np.sin(0.003 * e.x_j), "a * sum_j(x_j)", "a"),
        (
            lambda e: np.exp(0.7 * e.w),
            "sum_j(a + b*w_ij + c*w_ij^2 + d*w_ij^3 + e*w_ij^4 + f*w_ij^5 + h*w_ij^6)",
            "abcdefh",
        ),
    ],
    ids=["a missing term", "a series"],
)
def test_a_mimic_below_the_bound_is_not_exact(of_edges, formula, params):
    law = graphlaw.fit(formula, with_target(random_tables(200), of_edges), "y", list(params), directed=True)
    assert (law.error < 1e-5, law.verdict) == (True, "approximate")


@pytest.mark.parametrize("saved", [np.float32, lambda value: float(f"{value:.6g}")])
def test_rounded_data_leaves_the_law_exact(saved):
    tables = with_target(random_tables(200), lambda e: e.w * np.tanh(0.7 * e.x_j))
    law = graphlaw.discover({name: table.map(saved) for name, table in tables.items()}, "y", directed=True)
    assert (law.formula, law.verdict) == ("y_i = sum_j(w_ij * tanh(0.7 * x_j))", "exact")


def test_the_form_comes_back_through_noise():
    law = graphlaw.discover(graphlaw.simulate("sis", noise=20), "dx", method="refine")
    result = form_score(law, "sis", 0)
    assert (law.verdict, result.right_form, result.right_constants) == ("approximate", True, True)


@pytest.mark.parametrize(
    ("formula", "params", "right"),
    [
        ("a * sum_j(x_j^2 / (b + x_j^2)) - x_i", "ab", True),
        ("a * sum_j(tanh(b * x_j)) - x_i", "ab", False),
        ("a * sum_j(x_j^2 / (1 + x_j^2)) - x_i + b * sin(x_i)", "ab", False),
    ],
)
def test_a_form_is_right_only_without_a_missing_or_a_spare_part(formula, params, right):
    law = graphlaw.fit(formula, graphlaw.simulate("michaelis_menten", noise=10, wrong_edges=0.1), "dx", list(params))
    result = form_score(law, "michaelis_menten", 0)
    assert (result.right_form, result.right_constants) == (right, False)
