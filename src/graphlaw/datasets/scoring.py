"""The true laws, and how a result measures up to them. Discovery never imports this."""

from dataclasses import dataclass, replace

from graphlaw.datasets.equivalence import equivalent
from graphlaw.datasets.systems import simulate, system_named
from graphlaw.flow.skeleton import Flow
from graphlaw.formula.constants import bind, fit_relative
from graphlaw.formula.error import relative_error
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse, parse_equation
from graphlaw.formula.rounding import snap
from graphlaw.formula.simplify import simplify
from graphlaw.formula.text import size
from graphlaw.formula.tree import FormulaError
from graphlaw.graphs.assemble import assemble
from graphlaw.graphs.batch import Graphs
from graphlaw.graphs.reading import understand
from graphlaw.graphs.sampling import sample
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


@dataclass(frozen=True)
class FormScore:
    right_form: bool
    right_constants: bool


def score(law: Law, system: str, seed: int = 0, symbolic: bool = True) -> Score:
    """Exact recovery: the law holds on larger graphs and wider ranges, at no more than twice the true size."""
    graphs = simulated(system, EXTRAPOLATION_PAIRS, seed, extrapolate=True)
    truth = simplify(parse(system_named(system, seed).law, graphs.schema))
    error = relative_error(Evaluator(graphs).guess(law.expr), graphs.observed)
    same = (
        symbolic
        and error < RECOVERED
        and equivalent(law.expr, truth, graphs.target_level, graphs.schema, graphs.reverse is None)
    )
    return Score(error, size(truth), error < RECOVERED and law.size <= 2 * size(truth), same)


def form_score(law: Law, system: str, seed: int, pairs: int | None = None) -> FormScore:
    """For a law from faulty data. Its form is right if, refitted to clean data, it is exact and loses no part.

    Its constants are right if each is within 2% or three standard errors of the refitted one.
    """
    clean = sample(simulated(system, pairs, seed), 5000, 100_000)
    assert law.template is not None
    free = parse_equation(law.template, law.reading.target, law.reading.target_column, clean.schema, law.parameters)
    try:
        refitted = snap(free, fit_relative(free, law.parameters, clean), clean)
        exact = score(replace(law, expr=simplify(bind(free, refitted))), system, seed, symbolic=False).exact
    except FormulaError:
        return FormScore(False, False)
    right = (
        exact and all(refitted.values()) and law.size <= 2 * size(parse(system_named(system, seed).law, clean.schema))
    )
    misses = ((law.parameters[name], float(refitted[name]), law.standard_errors[name]) for name in refitted)
    return FormScore(right, right and all(abs(a - b) <= 0.02 * abs(b) or abs(a - b) <= 3 * se for a, b, se in misses))


def simulated(system: str, pairs: int | None, seed: int, extrapolate: bool = False) -> Graphs:
    tables = read_tables(simulate(system, pairs, seed, extrapolate=extrapolate))
    return assemble(tables, understand(tables, system_named(system, seed).target)).graphs


def is_minimal(flow: Flow, system: str) -> bool:
    """Whether a flow is an accepted one, whatever the order of each layer's inputs."""
    ordered = (replace(layer, inputs=tuple(sorted(layer.inputs, key=_fine_first))) for layer in flow.layers)
    return str(Flow(tuple(ordered))) in MINIMAL_FLOWS[system]


def _fine_first(source: str) -> int:
    return "EVU".index(source[0].upper())
