import numpy as np
import pytest
from hypothesis import assume, given, settings
from support import batch, formulas, random_tables, with_target

import graphlaw
from graphlaw.formula.algebra import add, scale
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse
from graphlaw.formula.tree import FormulaError, const
from graphlaw.graphs.batch import Level
from graphlaw.symbolic.refinement.jets import Compiler
from graphlaw.symbolic.refinement.places import Places
from graphlaw.symbolic.refinement.projection import basis_of, fit_each_with
from graphlaw.symbolic.refinement.selection import Pool

GRAPHS = batch(random_tables(6), "y", directed=True)
VECTORS = batch(random_tables(6), "p", directed=True)
STEP = 1e-6
TERMS = [
    "mean_j(w_ij * sin(1.3 * x_j + 0.2)) / (0.7 + m_i^1.2)",
    "tanh(0.4 * max_j(x_j - 0.6 * w_ij * sum_k(exp(0.3 * x_k)))) * log(2.1 + g)",
    "out_j(cos(0.8 * w_ji * x_j)) * |x_i - 0.3 * mean_i(m_i^0.4)|",
]


@pytest.mark.parametrize("text", TERMS)
def test_slopes_equal_differences_of_the_rewritten_formula(text):
    evaluate = Evaluator(GRAPHS)
    program = Compiler(evaluate)(term := parse(text, GRAPHS.schema), Level.NODE)
    value, slopes = program.run(iter(program.start))
    np.testing.assert_allclose(value, evaluate(term))
    assert len(slopes) >= 3
    for step, slope in zip(STEP * np.eye(len(slopes)), slopes, strict=True):
        up, down = (evaluate(program.write(iter(program.start + side * step))) for side in (1, -1))
        np.testing.assert_allclose(slope, (up - down) / (2 * STEP), atol=1e-6)


@settings(max_examples=80)
@given(formulas())
def test_a_program_gives_its_formula_back(formula):
    expected = Evaluator(GRAPHS)(formula)
    assume(np.isfinite(expected).all())
    program = Compiler(Evaluator(GRAPHS))(formula, Level.NODE)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(program.run(iter(program.start))[0], expected, rtol=1e-9, atol=1e-9)
    np.testing.assert_allclose(Evaluator(GRAPHS)(program.write(iter(program.start))), expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize(
    ("graphs", "text"),
    [
        *((GRAPHS, f"{text} + 2 * x_i * m_i * g") for text in TERMS),
        (VECTORS, "sum_j([x_j, m_j] * w_ij * exp(-0.5 * m_j)) / m_i + [1, 0] * sin(mean_j(x_j))"),
    ],
)
def test_each_place_responds_as_the_edited_formula_does(graphs, text):
    pool, checked = Pool(graphs, np.linspace(1, 2, len(graphs.observed))), 0
    formula, atom = parse(text, graphs.schema), parse("g", graphs.schema)
    for place in Places(pool)(list(formula.operands("add"))):
        try:
            up, down = (pool.evaluate.guess(place.put(add(place.part, scale(s, atom)))) for s in (STEP, -STEP))
        except FormulaError:
            continue
        response = place.response(pool.evaluate(atom, place.level)[:, None])[:, 0]
        np.testing.assert_allclose(response, (up - down) / (2 * STEP) / pool.tolerance, atol=1e-5)
        np.testing.assert_allclose(
            pool.evaluate.guess(place.put(add(place.part, const(0)))), pool.evaluate.guess(formula)
        )
        checked += 1
    assert checked > 10


def test_columns_fitted_all_at_once_equal_least_squares():
    rng = np.random.default_rng(0)
    fixed, columns, (offset, wanted) = rng.normal(size=(3, 40)), rng.normal(size=(40, 5)), rng.normal(size=(2, 40))
    _, (errors, numbers), offsets = fit_each_with(offset, columns, wanted, basis_of(fixed))
    for place, column in enumerate(columns.T):
        solution, squares, *_ = np.linalg.lstsq(np.column_stack([column, offset, *fixed]), wanted)
        np.testing.assert_allclose(
            [errors[place], numbers[place], offsets[place]], [np.log(squares[0]) / 2, *solution[:2]]
        )


def scalars_only(**changed):
    tables = random_tables(300)
    return tables | {"nodes": tables["nodes"].drop(columns=["p_x", "p_y"]).assign(**changed)}


@pytest.mark.parametrize(
    ("changed", "of_edges", "of_nodes"),
    [
        ({}, lambda e: np.log(1 + e.m_j * e.w), lambda total, n: total),
        ({}, lambda e: e.w * e.x_j, lambda total, n: np.tanh(0.4 * total + 0.3) - n.x),
        ({}, lambda e: e.w * (e.x_j > 0.37), lambda total, n: total),
        (
            {"x": lambda n: n.x * 1e-12, "m": lambda n: n.m * 1e12},
            lambda e: np.sin(1.3e12 * (e.x_j - e.x)) * np.exp(-e.m_j / 2e12),
            lambda total, n: 3e-7 * total,
        ),
        ({"m": lambda n: 10 ** (4.6 * n.m - 5)}, lambda e: e.m_j / (2.5 + e.m_j), lambda total, n: total + np.log(n.m)),
        (
            {"u": lambda n: n.x + 1e-3 * n.y, "fixed": 3.0, "empty": 0.0},
            lambda e: e.w * e.x_j,
            lambda total, n: total + 2 * n.u - 1.5 * n.x,
        ),
    ],
    ids=["nested", "of an aggregate", "threshold", "1e-12 and 1e12", "seven decades", "collinear and constant"],
)
def test_awkward_laws_and_numbers_are_recovered(changed, of_edges, of_nodes):
    law = graphlaw.discover(
        with_target(scalars_only(**changed), of_edges, of_nodes), "y", directed=True, method="refine"
    )
    assert (law.verdict, law.error < 1e-9, law.size <= 20) == ("exact", True, True), law


def test_a_mean_wins_over_two_terms_that_equal_it_on_graphs_of_two_sizes():
    law = graphlaw.discover(graphlaw.simulate("fitzhugh_nagumo", seed=103), "dx", seed=103)
    assert law.formula == "dx_i = x_i - mean_j(x_j - x_i) - x_i^3 - y_i"


def test_what_leaves_a_node_is_within_reach():
    tables = scalars_only()
    leaving = tables["edges"].groupby(["graph", "source"]).w.sum().rename_axis(["graph", "node"])
    tables["nodes"] = tables["nodes"].join(leaving.rename("y2"), on=["graph", "node"]).fillna(0)
    tables = with_target(tables, lambda e: e.w * e.m_j, lambda total, n: total - n.m * n.y2)
    tables["nodes"] = tables["nodes"].drop(columns="y2")
    assert graphlaw.discover(tables, "y", directed=True).formula == "y_i = sum_j(m_j * w_ij) - m_i * out_j(w_ji)"


def test_operators_that_are_left_out_stay_out():
    tables = with_target(scalars_only(), lambda e: np.sin(e.x_j))
    tables["nodes"]["y"] += np.random.default_rng(0).normal(0, 0.1, len(tables["nodes"]))
    law = graphlaw.discover(tables, "y", directed=True, method="refine", operators="Tanh, +", time_limit=4)
    used = {
        node.op
        for text in law.front["formula"]
        for node in parse(text, batch(tables, "y", directed=True).schema).walk()
    }
    assert not used & {"sin", "cos", "exp", "log", "abs", "sign"}
    assert law.r2 > 0.9
    with pytest.raises(graphlaw.InputError, match="unknown operator 'sine'"):
        graphlaw.discover(tables, "y", operators=["sine"])
