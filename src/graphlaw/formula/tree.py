"""The expression tree, typed by level and by kind. `algebra` builds the operators in normal form."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Column, Level

AGGREGATORS = ("sum", "mean", "max")
# What an aggregation runs over: its rows, and the level of its result.
SPAN_BETWEEN = {(Level.EDGE, Level.NODE): "j", (Level.NODE, Level.GRAPH): "i", (Level.EDGE, Level.GRAPH): "ij"}
OUTGOING = "out"  # the edges that leave a node. The body is an edge's value like any other; the sender gets it
SPANS = {span: levels for levels, span in SPAN_BETWEEN.items()} | {OUTGOING: (Level.EDGE, Level.NODE)}
FUNCTIONS = ("exp", "log", "sin", "cos", "tanh", "sign")
LEAVES = ("const", "param", "var")


class FormulaError(InputError):
    """A formula that cannot be read, or whose types do not fit together."""


@dataclass(frozen=True, eq=False, slots=True)
class Expr:
    """One node of a formula. On an edge, a node-level value is the receiver's unless `sender` wraps it.

    Leaves are `const`, `param` (a constant to fit) and `var`. `diff` is a node variable at the sender minus
    at the receiver, and `indexed` a constant looked up by its arguments. `name` holds a leaf's name, or an
    aggregation's span. `dim` is 1 for a scalar.
    """

    op: str
    args: tuple["Expr", ...] = ()
    name: str = ""
    value: float = 0.0
    level: Level = Level.GRAPH
    dim: int = 1
    key: str = field(init=False)  # identifies the tree, and orders operands the same way in every process
    parameters: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        own = frozenset([self.name] if self.op in ("param", "indexed") else [])
        label = repr(self.value) if self.op == "const" else repr(self.name)
        object.__setattr__(self, "key", f"{self.op}{label}({','.join([arg.key for arg in self.args])})")
        object.__setattr__(self, "parameters", own.union(*[arg.parameters for arg in self.args]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expr) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return self.key

    def walk(self) -> Iterator["Expr"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def variables(self) -> set[str]:
        return {node.name for node in self.walk() if node.op == "var"}

    def operands(self, op: str) -> tuple["Expr", ...]:
        """The terms of a sum or the factors of a product; anything else is its own only operand."""
        return self.args if self.op == op else (self,)


def const(value: float) -> Expr:
    return Expr("const", value=float(value) + 0.0)  # adding 0.0 turns -0.0 into 0.0


def param(name: str) -> Expr:
    return Expr("param", name=name)


def var(name: str, column: Column) -> Expr:
    return Expr("var", name=name, level=column.level, dim=column.dim)


ZERO, ONE, MINUS_ONE = const(0), const(1), const(-1)
