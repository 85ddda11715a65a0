"""A formula as the message passing that computes it."""

from dataclasses import dataclass

from graphlaw.formula.algebra import rebuild
from graphlaw.formula.tree import AGGREGATORS, OUTGOING, SPANS, Expr
from graphlaw.graphs.batch import Level

_OVER = {"j": "the edges into a node", "i": "all nodes", "ij": "all edges", OUTGOING: "the edges out of a node"}


@dataclass(frozen=True)
class Message:
    """`body` is computed on every row of `level`, and aggregated into `result`."""

    level: Level
    body: Expr
    how: str
    result: Expr


def messages(formula: Expr) -> tuple[list[Message], Expr]:
    """Each aggregation, innermost first, and the formula in terms of their results."""
    found: dict[Expr, Message] = {}

    def cut(expr: Expr) -> Expr:
        args = list(map(cut, expr.args))
        if expr.op not in AGGREGATORS:
            return rebuild(expr, args)
        if expr not in found:
            result = Expr("var", name=f"M{len(found) + 1}", level=expr.level, dim=expr.dim)
            found[expr] = Message(SPANS[expr.name][0], args[0], f"{expr.op} over {_OVER[expr.name]}", result)
        return found[expr].result

    last = cut(formula)
    return list(found.values()), last
