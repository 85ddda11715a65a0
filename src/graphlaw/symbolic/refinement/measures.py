"""What a term costs, which of its numbers are free, and what it is but for them."""

from collections.abc import Iterable
from functools import lru_cache

from graphlaw.formula.text import size
from graphlaw.formula.tree import ONE, OPERATORS, OUTGOING, Expr

LARGEST_ROUND = 16
# These settle ties: where the data cannot tell, a sum and the receiver's value are the plainer reading.
_SURCHARGE = {"mean": 0.2, "max": 0.4, "sender": 0.05, OUTGOING: 0.3}


@lru_cache(maxsize=100_000)
def cost(term: Expr) -> float:
    """The symbols that a term adds to a formula, with its coefficient and its plus sign."""
    return size(term) + 1 + (term != ONE) + sum(_surcharge(node) + is_tunable(node) for node in term.walk())


def _surcharge(node: Expr) -> float:
    return _SURCHARGE.get(node.name if node.op == "sum" else node.op, 0.0)


def cheapest_first(terms: Iterable[Expr]) -> list[Expr]:
    """Distinct terms, in an order that is the same in every process."""
    return sorted(set(terms), key=lambda term: (cost(term), term.key))


def is_round(number: Expr) -> bool:
    return (2 * number.value).is_integer() and abs(number.value) <= LARGEST_ROUND


def is_tunable(node: Expr) -> bool:
    return node.op == "const" and not is_round(node)


def operators_in(term: Expr) -> set[str]:
    """Which of OPERATORS a term needs. Whole powers and the lengths of vectors need none."""
    return {
        node.op
        for node in term.walk()
        if node.op in OPERATORS
        and node.args[0].dim == 1
        and not (node.op == "pow" and node.args[1].op == "const" and node.args[1].value.is_integer())
    }


@lru_cache(maxsize=100_000)
def bulk(expr: Expr) -> float:
    """A size that does not count coefficients, which the search keeps everywhere until the end."""
    if expr.op == "const":
        return 0.0
    if not expr.args or expr.op == "diff":
        return 1.0 + 0.1 * len(expr.args)
    if expr.op == "add":
        own = 0.5 * (len(expr.args) - 1) + 0.3 * any(arg.op == "const" for arg in expr.args)
    elif expr.op == "pow":
        own = 0.3 if expr.args[1].value == -1 else 0.6 if expr.args[1].op == "const" and is_round(expr.args[1]) else 1.0
    else:
        own = 0.0 if expr.op in ("mul", "sender") else 0.2 if expr.args[0].dim > expr.dim else 1.0
    return own + _surcharge(expr) / 2 + sum(map(bulk, expr.args))


@lru_cache(maxsize=100_000)
def skeleton(expr: Expr) -> str:
    """What a formula is, but for its coefficients and all constants other than round powers."""
    if not expr.args or expr.op == "vector":
        return "?" if expr.op == "const" else expr.key
    parts = [skeleton(arg) for arg in expr.args if expr.op != "mul" or arg.op != "const"]
    if expr.op == "pow" and expr.args[1].op == "const" and is_round(expr.args[1]):
        parts[1] = expr.args[1].key
    if expr.op in ("add", "mul"):
        return parts[0] if len(parts) == 1 else f"{expr.op}({','.join(sorted(parts))})"
    return f"{expr.op}{expr.name}({','.join(parts)})"


def has_constants(term: Expr) -> bool:
    return any(map(is_tunable, term.walk()))


@lru_cache(maxsize=100_000)
def outline(term: Expr) -> str:
    """What a term is, but for the values of its inner constants."""
    if not term.args:
        return "?" if is_tunable(term) else term.key
    parts = map(outline, term.args)
    return f"{term.op}{term.name}({','.join(sorted(parts) if term.op in ('add', 'mul') else parts)})"
