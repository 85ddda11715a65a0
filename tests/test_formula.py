from contextlib import suppress

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from matplotlib.mathtext import MathTextParser
from support import SMALL, assert_same_where_tame, batch, by_loops, formulas

from graphlaw.formula.algebra import add, zero
from graphlaw.formula.constants import bind, free_constants
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.latex import LatexWriter
from graphlaw.formula.parse import parse
from graphlaw.formula.python import to_python
from graphlaw.formula.simplify import expand, simplify
from graphlaw.formula.text import size, to_text
from graphlaw.formula.tree import FormulaError, var
from graphlaw.graphs.batch import Column, Level

any_formula = st.one_of(formulas(), formulas(dim=2), formulas(depth=4))


def values(expr):
    return Evaluator(SMALL)(expr, Level.NODE)


def defined(expr):
    evaluate = Evaluator(SMALL)
    return all((np.abs(evaluate(part, part.level)) < 1e6).all() for part in expr.walk())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum_j(w_ij * x_j)", [20, 410, 200]),
        ("mean_j(x_j - x_i)", [1, 0.5, -2]),
        ("max_j(-x_j)", [-2, -1, -2]),
        ("sum_j(sum_k(x_k))", [5, 4, 5]),
        ("x_i / sum_i(x_i)", [1 / 7, 2 / 7, 4 / 7]),
        ("sum_ij(w_ij)", [220, 220, 220]),
        ("-x_i^2 + 2^-1", [-0.5, -3.5, -15.5]),
        ("8 / x_i / 2", [4, 2, 1]),
        ("||x_i - 3| - 2|", [0, 1, 1]),
    ],
)
def test_values_worked_out_by_hand(path_of_three, text, expected):
    graphs = batch(path_of_three, "y", directed=False)
    np.testing.assert_allclose(Evaluator(graphs)(parse(text, graphs.schema)), expected)


@given(any_formula)
def test_evaluator_agrees_with_loops(expr):
    assume(defined(expr))
    expected = np.array([by_loops(expr, SMALL, graph, node) for node, graph in enumerate(SMALL.node_graph)]).T
    assert_same_where_tame(values(expr), expected)


@given(any_formula)
def test_text_parses_back(expr):
    assert parse(to_text(expr), SMALL.schema) == expr


@given(any_formula)
def test_simplifying_keeps_values_and_never_lengthens(expr):
    assume(defined(expr))
    assert_same_where_tame(values(simplify(expr)), values(expr))
    assert size(simplify(expr)) <= size(expr)


@given(any_formula)
def test_expanded_terms_add_up(expr):
    assume(defined(expr))
    assert_same_where_tame(values(add(zero(expr.dim), *expand(expr))), values(expr))


@given(any_formula)
def test_freed_constants_bind_back(expr):
    assume(defined(expr))
    assert_same_where_tame(values(bind(*free_constants(expr))), values(expr))


@given(any_formula)
def test_exported_python_gives_the_same_values(expr):
    assume(defined(expr))
    module = {}
    exec(to_python(expr, Level.NODE, SMALL.schema), module)
    columns = {name: SMALL.column(name) for name in SMALL.columns}
    assert_same_where_tame(module["law"](columns, SMALL.sender, SMALL.receiver, SMALL.node_graph).T, values(expr))


@given(formulas(dim=2, depth=2))
def test_latex_typesets(expr):
    assert MathTextParser("path").parse(f"${LatexWriter().whole(expr, 0)}$").width > 0


@given(st.lists(st.sampled_from([*"xmp_ij()[]|,^*/+-.0129 `e=", "sum_j(", "x_j", "p_i", "dot(", "exp("])).map("".join))
def test_any_text_parses_or_gets_a_one_line_error(text):
    with suppress(FormulaError):
        expr = parse(text, SMALL.schema)
        assert parse(to_text(expr), SMALL.schema) == expr


@pytest.mark.parametrize("name", ["mass (kg)", "lambda", "a`b", "x_i", "'); import os #", r"\input{x}$"])
def test_odd_column_names_stay_text(name):
    schema = {name: Column(Level.NODE)}
    expr = var(name, schema[name])
    assert parse(to_text(expr), schema) == expr
    module = {}
    exec(to_python(expr, Level.NODE, schema), module)
    assert module["law"]({name: [3.0]}, [], [], [0]) == [3.0]
    latex = LatexWriter().whole(expr, 0)
    assert r"\input" not in latex
    assert "$" not in latex.replace(r"\$", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("c * x_i", "unknown name 'c'"),
        ("__import__('os')", "unknown function"),
        ("x", "write x_i or x_j"),
        ("p_i * p_i", "use dot"),
        ("p_i + x_i", "a scalar and a vector"),
        ("sum_i(w_ij)", "holds a value of an edge"),
        ("1 / 0", "not finite"),
        ("(" * 500 + "1" + ")" * 500, "nested"),
    ],
)
def test_errors_name_the_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        parse(text, SMALL.schema)


def test_size_counts_leaves_and_operators():
    assert size(parse("x_i - m_i / g", SMALL.schema)) == 5
    assert size(parse("sum_j(w_ij * (x_j - x_i)^2)", SMALL.schema)) == 8
