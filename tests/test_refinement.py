import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import SMALL, batch, formulas, random_tables

import graphlaw
from graphlaw.formula.algebra import substitute
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse
from graphlaw.formula.tree import FormulaError
from graphlaw.graphs.batch import Level
from graphlaw.graphs.split import split
from graphlaw.monitor import Monitor
from graphlaw.stages import SEEDED
from graphlaw.symbolic.refinement.grammar import Grammar
from graphlaw.symbolic.refinement.measures import cost
from graphlaw.symbolic.refinement.refine import refine
from graphlaw.symbolic.refinement.screen import Stack, StackEvaluator, sites
from graphlaw.symbolic.refinement.selection import Pool
from graphlaw.symbolic.refinement.terms import normalised


def test_predicted_scores_equal_refitted_ones():
    graphs = batch(random_tables(20), "y", directed=True)
    *kept, new = (parse(text, graphs.schema) for text in ("x_i", "m_i^2", "sum_j(w_ij)", "sum_j(x_j * m_j)"))
    model = Pool(graphs, np.ones(len(graphs.observed))).fit(kept)
    evaluate = Evaluator(graphs)

    def refitted(terms):
        squares = np.linalg.lstsq(np.array([evaluate(term) for term in terms]).T, graphs.observed)[1][0]
        return np.log(squares / len(graphs.observed)) / 2 + 0.01 * sum(map(cost, terms))

    changed = model.scores_with(evaluate(new)[:, None], np.array([cost(new)]), 0.01).ravel()
    np.testing.assert_allclose(changed, [refitted(model.replacing(place, new)) for place in range(4)])
    np.testing.assert_allclose(model.scores_without(0.01), [refitted(model.replacing(place)) for place in range(3)])


@settings(max_examples=60)
@given(formulas(), st.data())
def test_screening_a_stack_equals_filling_in_each_atom(term, data):
    evaluate = Evaluator(SMALL)
    assume(np.isfinite(evaluate(term)).all())
    site = data.draw(st.sampled_from(list(sites(term, Level.NODE))))
    assume(site.hole.dim == 1 and site.template.parameters)
    stack = Stack.of(Grammar(evaluate).plain(site.hole.level)[::15], site.hole.level, evaluate)
    for atom, column in zip(stack.atoms, StackEvaluator(evaluate, stack).columns(site.template).T, strict=True):
        try:
            expected = evaluate(substitute(site.template, {site.hole: atom}))
        except FormulaError:
            continue
        tame = np.isfinite(column) & (np.abs(expected) < 1e6)
        np.testing.assert_allclose(column[tame], expected[tame], rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("3 / (2 * m_i + 4)", "1 / (m_i + 2)"), ("exp(2 * x_i + 5)", "exp(2 * x_i)"), ("sqrt(4 * m_i)", "sqrt(m_i)")],
)
def test_terms_lose_the_numbers_that_a_coefficient_absorbs(text, expected):
    assert normalised(parse(text, SMALL.schema)) == parse(expected, SMALL.schema)


def best(front):
    return front.loc[front["score"].idxmin()]


def test_dirty_regression_output_becomes_the_clean_law():
    graphs = batch(graphlaw.simulate("spring", 1000), "acc")
    dirty = (
        "[1, 0] * sum_j(1.02 * k_ij * ((pos_x_j - pos_x_i) - 0.97 * (pos_x_j - pos_x_i) / (|pos_j - pos_i| + 0.003))"
        " / (m_i + 0.002) + 0.001 * (pos_y_j - pos_y_i))"
    )
    front = refine(split(graphs, 0), [parse(dirty, graphs.schema)], SEEDED, 0, Monitor()).front
    assert best(front)["formula"] == "sum_j(k_ij * (pos_j - pos_i) * (1 - 1 / |pos_j - pos_i|)) / m_i"
    assert front["size"].is_monotonic_increasing


def test_without_growth_nothing_comes_from_outside_the_seeds(circuit):
    graphs = batch(circuit, "power")
    front = refine(split(graphs, 0), [parse("sum_ij(1 / R_ij)", graphs.schema)], SEEDED, 0, Monitor()).front
    assert not front["formula"].str.contains("V_").any()
