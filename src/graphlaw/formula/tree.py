"""The expression tree, typed by level and by kind. `algebra` builds the operators in normal form."""

from collections.abc import Iterator

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Column, Level

AGGREGATORS = ("sum", "mean", "max")
# What an aggregation runs over: its rows, and the level of its result.
SPAN_BETWEEN = {(Level.EDGE, Level.NODE): "j", (Level.NODE, Level.GRAPH): "i", (Level.EDGE, Level.GRAPH): "ij"}
OUTGOING = "out"  # the edges that leave a node. The body is an edge's value like any other; the sender gets it
SPANS = {span: levels for levels, span in SPAN_BETWEEN.items()} | {OUTGOING: (Level.EDGE, Level.NODE)}
FUNCTIONS = ("exp", "log", "sin", "cos", "tanh", "sign")
OPERATORS = ("pow", "exp", "log", "sin", "cos", "tanh", "abs", "sign")  # a search may use these beside + − × ÷
LEAVES = ("const", "param", "var")
_NONE: frozenset[str] = frozenset()


class FormulaError(InputError):
    """A formula that cannot be read, or whose types do not fit together."""


class Expr:
    """One node of a formula. On an edge, a node-level value is the receiver's unless `sender` wraps it.

    Leaves are `const`, `param` (a constant to fit) and `var`. `diff` is a node variable at the sender minus
    at the receiver, and `indexed` a constant looked up by its arguments. `name` holds a leaf's name, or an
    aggregation's span. `dim` is 1 for a scalar.
    """

    # A search builds millions of these, and a frozen dataclass is three times slower to build. Never change one.
    __slots__ = ("args", "dim", "key", "level", "name", "op", "parameters", "value")

    def __init__(
        self,
        op: str,
        args: tuple["Expr", ...] = (),
        name: str = "",
        value: float = 0.0,
        level: Level = Level.GRAPH,
        dim: int = 1,
    ) -> None:
        self.op, self.args, self.name, self.value, self.level, self.dim = op, args, name, value, level, dim
        # The key identifies the tree, and orders operands the same way in every process.
        inside = ",".join([arg.key for arg in args]) if args else f"{int(level)} {dim}"
        self.key: str = f"{op}{value if op == 'const' else name!r}({inside})"
        self.parameters: frozenset[str] = frozenset([name]) if op in ("param", "indexed") else _NONE
        for arg in args:
            if arg.parameters:
                self.parameters |= arg.parameters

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
