"""Reading a formula from text. The text is only ever parsed, never run."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from graphlaw.formula import algebra
from graphlaw.formula.tree import AGGREGATORS, FUNCTIONS, OUTGOING, Expr, FormulaError, const, param, var
from graphlaw.graphs.batch import Column, Level, Schema, with_components

INDICES = "ijklmnpq"  # a node, its neighbour, that one's neighbour, and so on
DEEPEST = 60
LONGEST = 200_000  # characters

_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<quoted>`(?:[^`]|``)+`(?:_[a-z]+)?)|(?P<name>[^\W\d]\w*)|(?P<symbol>\*\*|\S))"
)


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    place: int


def parse(text: str, schema: Schema, parameters: Collection[str] = ()) -> Expr:
    """The formula that `text` spells, over the variables of `schema` and the declared parameters."""
    if len(text) > LONGEST:
        raise FormulaError(f"the formula is longer than {LONGEST:,} characters")
    parser = _Parser(text, schema, parameters)
    expr = parser.sum(0)
    parser.expect("")
    if not all(math.isfinite(node.value) for node in expr.walk()):
        raise FormulaError("the formula holds a number that is too large")
    return expr


def parse_equation(text: str, target: str, column: Column, schema: Schema, parameters: Collection[str] = ()) -> Expr:
    """A formula for `target`, with or without `target =` in front."""
    second = next(islice(_tokens(text), 1, None), None)
    if second is not None and second.text == "=":
        left = text[: second.place].strip()
        if left != target and parse(left, {target: column}) != var(target, column):
            raise FormulaError(f"the formula is for {left!r}, but the target is {target!r}")
        text = " " * (second.place + 1) + text[second.place + 1 :]  # places in messages stay right
    expr = parse(text, schema, parameters)
    if expr.level > column.level:
        level, wanted = expr.level.name.lower(), column.level.name.lower()
        raise FormulaError(f"the formula has a value for each {level}, but {target!r} for each {wanted}: sum over them")
    if expr.dim != column.dim:
        raise FormulaError(f"the formula has {expr.dim} component(s), but {target!r} has {column.dim}")
    if indexed := [node.name for node in expr.walk() if node.op == "indexed"]:
        raise FormulaError(f"{indexed[0]}[...]: constants with an index cannot be fitted")
    return expr


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        yield _Token(kind, match[kind], match.start(kind))
    yield _Token("end", "", len(text))


class _Parser:
    """Recursive descent. `hop` counts how far out the enclosing sums have stepped from node i."""

    def __init__(self, text: str, schema: Schema, parameters: Collection[str]) -> None:
        self.tokens = list(_tokens(text))[::-1]
        self.columns = with_components(schema)
        self.parameters = parameters
        self.depth = 0
        self.outward: dict[int, bool] = {}  # for each hop, whether its edges leave the node

    def accept(self, *symbols: str) -> str | None:
        return self.tokens.pop().text if self.tokens[-1].text in symbols else None

    def expect(self, symbol: str) -> None:
        token = self.tokens[-1]
        if self.accept(symbol) is None:
            raise _unexpected(token, repr(symbol) if symbol else "an operator")

    def sum(self, hop: int) -> Expr:
        terms = [self.product(hop)]
        while sign := self.accept("+", "-"):
            terms.append(algebra.scale(-1 if sign == "-" else 1, self.product(hop)))
        return algebra.add(*terms)

    def product(self, hop: int) -> Expr:
        factors = [self.signed(hop)]
        while operator := self.accept("*", "/"):
            factors.append(algebra.inverse(self.signed(hop)) if operator == "/" else self.signed(hop))
        return algebra.mul(*factors)

    def signed(self, hop: int) -> Expr:
        self.depth += 1
        if self.depth > DEEPEST:
            raise FormulaError(f"the formula is nested more than {DEEPEST} deep")
        if sign := self.accept("+", "-"):
            expr = algebra.scale(-1 if sign == "-" else 1, self.signed(hop))
        else:
            expr = self.primary(hop)
            if self.accept("^", "**"):
                expr = algebra.power(expr, self.signed(hop))
        self.depth -= 1
        return expr

    def listed(self, hop: int, closing: str) -> list[Expr]:
        items = [self.sum(hop)]
        while self.accept(","):
            items.append(self.sum(hop))
        self.expect(closing)
        return items

    def enclosed(self, hop: int, closing: str = ")") -> Expr:
        expr = self.sum(hop)
        self.expect(closing)
        return expr

    def primary(self, hop: int) -> Expr:
        token = self.tokens.pop()
        if token.kind == "number":
            return const(float(token.text))
        if token.kind == "name" and self.accept("("):
            return self.call(token.text, hop)
        if token.kind == "name" and token.text in self.parameters:
            return algebra.indexed(token.text, *self.listed(hop, "]")) if self.accept("[") else param(token.text)
        if token.kind in ("name", "quoted"):
            return self.variable(token, hop)
        match token.text:
            case "(":
                return self.enclosed(hop)
            case "|":
                return algebra.apply("abs", self.enclosed(hop, "|"))
            case "[":
                return algebra.vector(*self.listed(hop, "]"))
        raise _unexpected(token, "a number, a name or a bracket")

    def call(self, name: str, hop: int) -> Expr:
        op, _, span = name.partition("_")
        if op in (*AGGREGATORS, OUTGOING):
            if span in ("i", "ij") and op != OUTGOING:
                return algebra.aggregate(op, span, self.body(0, outward=False))
            if span == INDICES[hop + 1]:
                return self.over_neighbours(op, hop)
            if span and span == INDICES[hop + 2 : hop + 3]:
                return algebra.sender(self.over_neighbours(op, hop + 1))
            if op == OUTGOING:
                raise FormulaError(f"{name}: write {op}_{INDICES[hop + 1]} to sum over the edges that leave a node")
            raise FormulaError(
                f"{name}: write {op}_{INDICES[hop + 1]} over neighbours, {op}_i over nodes or {op}_ij over edges"
            )
        if name in (*FUNCTIONS, "abs"):
            return algebra.apply(name, self.enclosed(hop))
        if name == "sqrt":
            return algebra.power(self.enclosed(hop), const(0.5))
        if name == "dot":
            first = self.enclosed(hop, ",")
            return algebra.dot(first, self.enclosed(hop))
        raise FormulaError(f"unknown function {name!r}: the functions are {', '.join(FUNCTIONS)}, abs, sqrt and dot")

    def over_neighbours(self, op: str, hop: int) -> Expr:
        body = self.body(hop, op == OUTGOING)
        return (
            algebra.aggregate("sum", op, algebra.turned(body)) if op == OUTGOING else algebra.aggregate(op, "j", body)
        )

    def body(self, hop: int, outward: bool) -> Expr:
        around, self.outward = self.outward, self.outward | {hop: outward}
        expr = self.enclosed(hop)
        self.outward = around
        return expr

    def variable(self, token: _Token, hop: int) -> Expr:
        if token.kind == "quoted":
            name, _, index = token.text[1:].rpartition("`")
            name, index = name.replace("``", "`"), index.lstrip("_")
        else:
            name, _, index = token.text.rpartition("_")
            whole = self.columns.get(token.text)
            if (
                name not in self.columns
                or (whole is not None and whole.level == Level.GRAPH)
                or not set(index) <= set(INDICES)
            ):
                name, index = token.text, ""
        if name not in self.columns:
            if token.text == "pi":
                return const(math.pi)
            raise FormulaError(f"unknown name {token.text!r}: it is neither a column nor a declared parameter")
        here, there = INDICES[hop], INDICES[hop + 1]
        column = self.columns[name]
        allowed = ([""], [here, there], [there + here if self.outward.get(hop) else here + there])[column.level]
        if index not in allowed:
            spelled = " or ".join(f"{name}_{index}" if index else name for index in allowed)
            raise FormulaError(
                f"{token.text}: {name!r} belongs to the {column.level.name.lower()}s, so write {spelled}"
            )
        return algebra.sender(var(name, column)) if index == there else var(name, column)


def _unexpected(token: _Token, wanted: str) -> FormulaError:
    found = "the end" if token.kind == "end" else repr(token.text)
    return FormulaError(f"cannot read the formula: expected {wanted} but found {found} at character {token.place + 1}")
