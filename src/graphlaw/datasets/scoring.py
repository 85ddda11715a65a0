"""The true laws, and how a result measures up to them. Discovery never imports this."""

from dataclasses import dataclass, replace

from graphlaw.datasets.equivalence import equivalent
from graphlaw.datasets.systems import simulate, system_named
from graphlaw.flow.skeleton import Flow
from graphlaw.formula.error import relative_error
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse
from graphlaw.formula.simplify import simplify
from graphlaw.formula.text import size
from graphlaw.graphs.assemble import assemble
from graphlaw.graphs.reading import understand
from graphlaw.graphs.tables import read_tables
from graphlaw.law import Law

RECOVERED = 1e-4  # the error on the extrapolation sample
EXTRAPOLATION_PAIRS = 2000

# Flows that express the law with nothing to spare: the textbook's, and those whose edge function absorbs 1/m or 1/T.
MINIMAL_FLOWS = {
    "spring": ("e1:2(E, V) v1:2(sum e1)", "e1:2(E, V) v1:2(sum e1, V)"),
    "spring_com": ("e1:2(E, V) u1:2(sum V) v2:2(sum e1, V, u1)",),
    "circuit": ("e1:1(E, V) u1:1(sum e1)",),
    "heat": ("e1:1(E, V) u1:1(sum e1)", "e1:1(E, V) v1:1(sum e1, V) u1:1(sum v1)"),
    "heat_source": ("e1:1(E, V) v1:1(V) u1:1(sum e1, sum v1)", "e1:1(E, V) v1:1(sum e1, V) u1:1(sum v1)"),
}


@dataclass(frozen=True)
class Score:
    extrapolation_error: float
    true_size: int
    exact: bool
    equivalent: bool


def score(law: Law, system: str, seed: int = 0, symbolic: bool = True) -> Score:
    """Exact recovery: the law holds on larger graphs and wider ranges, at no more than twice the true size."""
    tables = read_tables(simulate(system, EXTRAPOLATION_PAIRS, seed, extrapolate=True))
    graphs = assemble(tables, understand(tables, system_named(system, seed).target)).graphs
    truth = simplify(parse(system_named(system, seed).law, graphs.schema))
    error = relative_error(Evaluator(graphs).guess(law.expr), graphs.observed)
    same = symbolic and error < RECOVERED and equivalent(law.expr, truth, graphs.target_level, graphs.schema)
    return Score(error, size(truth), error < RECOVERED and law.size <= 2 * size(truth), same)


def is_minimal(flow: Flow, system: str) -> bool:
    """Whether a flow is an accepted one, whatever the order of each layer's inputs."""
    ordered = (replace(layer, inputs=tuple(sorted(layer.inputs, key=_fine_first))) for layer in flow.layers)
    return str(Flow(tuple(ordered))) in MINIMAL_FLOWS[system]


def _fine_first(source: str) -> int:
    return "EVU".index(source[0].upper())
