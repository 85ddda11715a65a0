"""Builders and oracles that several test files use."""

import math

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from graphlaw.formula import algebra
from graphlaw.formula.tree import FormulaError, const, var
from graphlaw.graphs.assemble import assemble
from graphlaw.graphs.batch import Level
from graphlaw.graphs.reading import understand
from graphlaw.graphs.tables import read_tables


def batch(tables, target, **how):
    tables = read_tables(tables)
    return assemble(tables, understand(tables, target, **how)).graphs


def random_tables(graphs=3, seed=0, nodes=(3, 7)):
    """Directed graphs of unequal sizes, with a node that hears nobody. The target `y` is noise."""
    rng = np.random.default_rng(seed)
    node_rows, edge_rows = [], []
    for graph in range(graphs):
        count = rng.integers(*nodes)
        node_rows += [(graph, node, *rng.normal(size=4), rng.uniform(0.5, 2)) for node in range(count)]
        pairs = [(j, i) for i in range(1, count) for j in range(count) if i != j and (j == 0 or rng.random() < 0.5)]
        edge_rows += [(graph, j, i, rng.uniform(0.5, 2)) for j, i in pairs]
    return {
        "nodes": pd.DataFrame(node_rows, columns=["graph", "node", "y", "x", "p_x", "p_y", "m"]),
        "edges": pd.DataFrame(edge_rows, columns=["graph", "source", "target", "w"]),
        "graphs": pd.DataFrame({"graph": range(graphs), "g": rng.uniform(0.5, 2, graphs)}),
    }


def with_target(tables, of_edges, of_nodes=lambda total, nodes: total, op="sum"):
    """`y` computed with pandas: `of_edges` sees the receiver's columns as they are, and the sender's with _j."""
    nodes = tables["nodes"]
    edges = tables["edges"].merge(nodes, left_on=["graph", "target"], right_on=["graph", "node"])
    edges = edges.merge(nodes, left_on=["graph", "source"], right_on=["graph", "node"], suffixes=("", "_j"))
    total = of_edges(edges).groupby([edges.graph, edges.target]).agg(op)
    total = total.reindex(pd.MultiIndex.from_frame(nodes[["graph", "node"]]), fill_value=0).to_numpy()
    return tables | {"nodes": nodes.assign(y=of_nodes(total, nodes))}


SMALL = batch(random_tables(), "y", directed=True)


@st.composite
def formulas(draw, level=Level.NODE, dim=1, depth=3):
    """Well-typed formulas over SMALL's columns."""

    def inner(level=level, dim=dim):
        return draw(formulas(level, dim, depth - 1))

    leaves = [var(name, column) for name, column in SMALL.schema.items() if column.level <= level and column.dim == dim]
    if level == Level.EDGE:
        leaves += [move(leaf) for leaf in leaves if leaf.level == Level.NODE for move in (algebra.sender, algebra.diff)]
    leaves += [const(value) for value in (2, -1, 0.5, -0.3)] if dim == 1 else [algebra.axis(0, 2)]
    kinds = [
        "leaf",
        "add",
        "mul",
        "aggregate",
        "hop",
        *(["power", "function", "length", "dot"] if dim == 1 else ["list"]),
    ]
    kind = draw(st.sampled_from(kinds)) if depth else "leaf"
    try:
        if kind == "add":
            return algebra.add(inner(), inner())
        if kind == "mul":
            return algebra.mul(inner(dim=1), inner())
        if kind == "power":
            return algebra.power(inner(), const(draw(st.sampled_from([-2, -1, 2, 3, 0.5]))))
        if kind == "function":
            return algebra.apply(draw(st.sampled_from(["sin", "tanh", "abs", "cos"])), inner())
        if kind == "length":
            return algebra.apply("abs", inner(dim=2))
        if kind == "dot":
            return algebra.dot(inner(dim=2), inner(dim=2))
        if kind == "list":
            return algebra.vector(inner(dim=1), inner(dim=1))
        if kind == "hop" and level == Level.EDGE:
            return algebra.sender(inner(Level.NODE))
        if kind == "aggregate":
            span = draw(st.sampled_from(["i", "ij"] if level == Level.GRAPH else ["j", "j", "i", "out"]))
            op = "sum" if span == "out" else draw(st.sampled_from(["sum", "mean", "max"]))
            return algebra.aggregate(op, span, inner(Level.NODE if span == "i" else Level.EDGE))
    except FormulaError:
        pass
    return draw(st.sampled_from(leaves))


def by_loops(expr, graphs, graph, node=None, edge=None):
    """A formula's value at one row, by plain recursion over Python loops: the evaluator's oracle."""

    def here(part):
        return by_loops(part, graphs, graph, node, edge)

    if expr.op == "const":
        return np.float64(expr.value)
    if expr.op == "var":
        return graphs.column(expr.name)[..., (graph, node, edge)[expr.level]]
    if expr.op in ("sender", "diff"):
        far = by_loops(expr.args[0], graphs, graph, graphs.sender[edge])
        return far if expr.op == "sender" else far - here(expr.args[0])
    if expr.op in ("sum", "mean", "max"):
        members = [i for i, owner in enumerate(graphs.node_graph) if owner == graph]
        receivers = [node] if expr.name == "j" else members
        rows = [(i, e) for e, i in enumerate(graphs.receiver) if i in receivers]
        rows = [(i, None) for i in members] if expr.name == "i" else rows
        if expr.name == "out":
            rows = [(graphs.receiver[e], e) for e, j in enumerate(graphs.sender) if j == node]
        values = [by_loops(expr.args[0], graphs, graph, *row) for row in rows]
        return getattr(np, expr.op)(values, axis=0) if values else np.zeros(expr.dim).squeeze()
    args = [here(arg) for arg in expr.args]
    operators = {
        "add": lambda: sum(args),
        "mul": lambda: math.prod(args),
        "pow": lambda: args[0] ** args[1],
        "abs": lambda: np.linalg.norm(args[0]),
        "dot": lambda: args[0] @ args[1],
        "vector": lambda: np.array(args),
    }
    return operators[expr.op]() if expr.op in operators else getattr(np, expr.op)(args[0])


def assert_same_where_tame(got, expected):
    """Rewriting a formula may change it where it is undefined, as x / x is at 0, or loses all digits."""
    tame = np.abs(expected) < 1e6
    np.testing.assert_allclose(got[tame], expected[tame], rtol=1e-6, atol=1e-6)
