"""A formula as one line of text that parses back, and the size of what is written."""

import re

from graphlaw.formula.algebra import power, scale, split_coefficient, split_power, turned
from graphlaw.formula.parse import INDICES
from graphlaw.formula.tree import AGGREGATORS, ONE, OUTGOING, Expr, const
from graphlaw.graphs.batch import Level


def signed_terms(expr: Expr) -> list[tuple[bool, Expr]]:
    """The terms of a sum, each with whether it is subtracted; added terms come first."""
    terms = [(split_coefficient(term)[0] < 0, term) for term in expr.operands("add")]
    return [
        (negative, scale(-1, term) if negative else term) for negative, term in sorted(terms, key=lambda term: term[0])
    ]


def fraction(expr: Expr) -> tuple[list[Expr], list[Expr]]:
    """The factors above and below the line. Those above go from plain to elaborate, as people write them."""
    above, below = [], []
    for factor in expr.operands("mul"):
        base, exponent = split_power(factor)
        if exponent < 0:
            below.append(power(base, const(-exponent)))
        else:
            above.append(factor)
    return sorted(above, key=lambda factor: (factor.op != "const", factor.op != "param", size(factor))) or [ONE], below


def size(expr: Expr) -> int:
    """The leaves and operators of the formula as it is written: `a - b / c` has 5."""
    if expr.op in ("const", "sender") and (not expr.args or expr.args[0].op == "var"):
        return 1
    if expr.op == "sender":
        return size(expr.args[0])
    if expr.op == "diff":
        return 3
    if expr.op not in ("add", "mul") and split_power(expr)[1] > 0:
        return 1 + sum(map(size, expr.args))
    total = 0
    for place, term in enumerate(sorted(expr.operands("add"), key=lambda term: split_coefficient(term)[0] < 0)):
        negated = term.op == "mul" and term.args[0].value == -1
        factors = term.operands("mul")[negated:]
        above = [size(factor) for factor in factors if split_power(factor)[1] > 0] or [1]
        below = [size(base) + 2 * (exponent != -1) for base, exponent in map(split_power, factors) if exponent < 0]
        total += sum(above) + sum(below) + len(above) + len(below) - 1 + (place > 0 or negated)
    return total


class TextWriter:
    """Lays a formula out. LaTeX and MathML keep the layout and override the spelling."""

    PLUS, MINUS, NEGATIVE, EQUALS = " + ", " - ", "-", " = "

    def __init__(self, digits: int | None = None) -> None:
        self.digits = digits  # None keeps every digit, so that the text parses back to the same formula
        self._outward: dict[int, bool] = {}  # for each hop, whether its edges leave the node

    def write(self, expr: Expr, hop: int = 0) -> str:
        line = ""
        for negative, term in signed_terms(expr):
            line += (self.MINUS if negative else self.PLUS) if line else self.NEGATIVE * negative
            line += self.product(*fraction(term), hop)
        return line

    def product(self, above: list[Expr], below: list[Expr], hop: int) -> str:
        top, bottom = (" * ".join(self.factor(factor, hop) for factor in side) for side in (above, below))
        return top if not below else f"{top} / {bottom if len(below) == 1 else self.bracket(bottom)}"

    def factor(self, expr: Expr, hop: int) -> str:
        """A piece that can stand next to a product sign."""
        if expr.op in ("add", "diff"):
            return self.bracket(self.whole(expr, hop))
        if expr.op == "const":
            return self.number(expr.value)
        if expr.op == "param":
            return self.name(expr.name, "")
        if expr.op == "var":
            return self.name(expr.name, INDICES[hop : hop + expr.level][:: -1 if self._outward.get(hop) else 1])
        if expr.op == "sender":
            return self.factor(expr.args[0], hop + 1)
        if expr.op in AGGREGATORS:
            return self._aggregate(expr, hop if expr.level == Level.NODE else 0)
        if expr.op == "pow" and expr.args[1] != const(0.5):
            return self.raised(expr.args[0], expr.args[1], hop)
        args = [self.whole(arg, hop) for arg in expr.args]
        if expr.op == "indexed":
            return self.name(expr.name, "") + self.call("vector", args)
        return self.call("sqrt", args[:1]) if expr.op == "pow" else self.call(expr.op, args)

    def _aggregate(self, expr: Expr, hop: int) -> str:
        outward = expr.name == OUTGOING
        around, self._outward = self._outward, self._outward | {hop: outward}
        body = self.whole(turned(expr.args[0]) if outward else expr.args[0], hop)
        self._outward = around
        index = INDICES[hop + 1] if expr.level == Level.NODE else expr.name
        return self.aggregation(OUTGOING if outward else expr.op, index, body)

    def whole(self, expr: Expr, hop: int) -> str:
        """A piece that something else encloses, so a difference needs no brackets of its own."""
        if expr.op == "diff":
            return f"{self.factor(expr.args[0], hop + 1)}{self.MINUS}{self.factor(expr.args[0], hop)}"
        return self.write(expr, hop)

    def operand(self, expr: Expr, hop: int) -> str:
        plain = expr.op not in ("mul", "pow") and expr.value >= 0
        return self.factor(expr, hop) if plain else self.bracket(self.write(expr, hop))

    def raised(self, base: Expr, exponent: Expr, hop: int) -> str:
        return f"{self.operand(base, hop)}^{self.operand(exponent, hop)}"

    def number(self, value: float) -> str:
        return repr(value).removesuffix(".0") if self.digits is None else f"{value:.{self.digits}g}"

    def name(self, name: str, index: str) -> str:
        # Without an index, a name such as `x_i` would read as the variable x at node i.
        if not re.fullmatch(r"[^\W\d]\w*", name) or (not index and re.search(f"_[{INDICES}]+$", name)):
            name = "`" + name.replace("`", "``") + "`"
        return f"{name}_{index}" if index else name

    def bracket(self, text: str) -> str:
        return f"({text})"

    def aggregation(self, op: str, index: str, body: str) -> str:
        return f"{op}_{index}({body})"

    def call(self, function: str, args: list[str]) -> str:
        listed = ", ".join(args)
        return {"abs": f"|{listed}|", "vector": f"[{listed}]"}.get(function, f"{function}({listed})")

    def equation(self, target: str, level: Level, expr: Expr) -> str:
        return f"{self.name(target, INDICES[:level])}{self.EQUALS}{self.whole(expr, 0)}"


def to_text(expr: Expr) -> str:
    return TextWriter().whole(expr, 0)
