"""A formula as a Python module that needs NumPy alone."""

import inspect

from graphlaw.formula import kernels
from graphlaw.formula.tree import AGGREGATORS, OUTGOING, SPAN_BETWEEN, SPANS, Expr
from graphlaw.graphs.batch import Level, Schema, with_components

_ROWS = {Level.GRAPH: "graphs", Level.NODE: "len(graph)", Level.EDGE: "len(source)"}
_OWNER = {"j": "target", "i": "graph", "ij": "graph[target]", OUTGOING: "source"}
_MODULE = '''import numpy as np


def law(columns, source, target, graph):
    """Return one row for each {level}.

    `columns` maps each column's name to an array over nodes, edges or graphs. `source` and `target` hold
    the node positions of each edge's ends, with an undirected edge listed in both directions. `graph` holds,
    for each node, the position of its snapshot.
    """
    source, target, graph = (np.asarray(index, dtype=int) for index in (source, target, graph))
    graphs = graph.max() + 1

    def column(name):
        return np.asarray(columns[name], dtype=float)

    value = {value}
    return np.broadcast_to(value, {shape}).T


{helpers}'''


def to_python(expr: Expr, level: Level, schema: Schema) -> str:
    columns = with_components(schema)

    def at(expr: Expr, level: Level) -> str:
        span = SPAN_BETWEEN.get((level, expr.level))
        return own(expr) if span is None or expr.op == "const" else f"spread({own(expr)}, {_OWNER[span]})"

    def own(expr: Expr) -> str:
        if expr.op == "const":
            return f"({expr.value!r})" if expr.value < 0 else repr(expr.value)
        if expr.op == "var":
            parts = [f"column({name!r})" for name in columns[expr.name].components or [expr.name]]
            return f"stack({', '.join(parts)})" if expr.dim > 1 else parts[0]
        if expr.op in AGGREGATORS:
            rows, result = SPANS[expr.name]
            return f"aggregate({expr.op!r}, {at(expr.args[0], rows)}, {_OWNER[expr.name]}, {_ROWS[result]})"
        if expr.op in ("sender", "diff"):
            far = f"spread({own(expr.args[0])}, source)"
            return far if expr.op == "sender" else f"({far} - {at(expr.args[0], Level.EDGE)})"
        args = [at(arg, expr.level) for arg in expr.args]
        if infix := {"add": " + ", "mul": " * ", "pow": " ** "}.get(expr.op):
            return f"({infix.join(args)})"
        function = (
            "norm" if expr.op == "abs" and expr.args[0].dim > 1 else {"dot": "dot", "vector": "stack"}.get(expr.op)
        )
        return f"{function or 'np.' + expr.op}({', '.join(args)})"

    value = at(expr, level)
    helpers = [
        inspect.getsource(function)
        for name, function in inspect.getmembers(kernels, inspect.isfunction)
        if f"{name}(" in value
    ]
    shape = f"({expr.dim}, {_ROWS[level]})" if expr.dim > 1 else _ROWS[level]
    return (
        _MODULE.format(level=level.name.lower(), value=value, shape=shape, helpers="\n\n".join(helpers)).rstrip() + "\n"
    )
