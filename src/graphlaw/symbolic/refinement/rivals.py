"""Other formulas that the data cannot tell from the winner, although other data could."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from graphlaw.formula.algebra import aggregate, substitute
from graphlaw.formula.error import relative_error
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import hops_of, variables_at
from graphlaw.formula.tree import AGGREGATORS, OUTGOING, Expr, FormulaError
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.sampling import sample
from graphlaw.symbolic.refinement.choice import Jury
from graphlaw.symbolic.refinement.measures import bulk, skeleton
from graphlaw.symbolic.refinement.selection import Model, Pool
from graphlaw.symbolic.refinement.terms import normalised
from graphlaw.symbolic.refinement.tuning import tuned

MOST_RIVALS = 3
MOST_TRIED = 40  # of the search's models, and of the winner's changes
EVIDENCE = 3.0  # in log likelihood: less, twenty to one, does not rule a formula out
EXTRA_BULK = 1.5
DIFFERENT = 0.02  # the relative error between two formulas, on other data, that makes them two
TRIAL_SAMPLE = 500, 10_000


def rivals(jury: Jury, winner: Model, close: Iterable[tuple[Expr, ...]]) -> tuple[Expr, ...]:
    """`close` holds the search's models, best first. The winner with a further term is no rival."""
    if not any(term.variables() for term in winner.terms):
        return ()
    own, weight = set(map(skeleton, winner.terms)), sum(map(bulk, winner.terms))
    forms: dict[frozenset[str], tuple[Expr, ...]] = {}
    for group in (_changed(winner.terms, jury.pool.graphs), close):
        fair = (terms for terms in group if sum(map(bulk, terms)) <= weight + EXTRA_BULK)
        for terms in islice((terms for terms in fair if not own <= set(map(skeleton, terms))), MOST_TRIED):
            forms.setdefault(frozenset(map(skeleton, terms)), terms)
    part = sample(jury.pool.graphs, *TRIAL_SAMPLE, hops_of(winner.formula(jury.dim)))
    trial, elsewhere = Pool(part, np.abs(part.observed) + np.abs(part.observed).mean()), Evaluator(_scrambled(part))
    near = trial.fit(winner.terms).score(0) + 0.05
    found = [winner.formula(jury.dim)]
    for terms in forms.values():
        if len(found) <= MOST_RIVALS and trial.fit(terms).score(0) < near:
            model = tuned(jury.pool, jury.pool.fit(terms), 6)
            # Errors near rounding differ by chance, and by far more than noise would.
            slack = 1.0 if winner.score(0) < np.log(jury.pool.exact_bound) else EVIDENCE / jury.rows
            if jury.length(model, 0) < jury.length(winner, 0) + slack:
                guess = elsewhere.guess(model.formula(jury.dim))
                if all(_differ(guess, elsewhere.guess(other)) for other in found):
                    found.append(jury.finished(model))
    return tuple(found[1:])


def _changed(terms: tuple[Expr, ...], graphs: Graphs) -> Iterator[tuple[Expr, ...]]:
    """The terms with another aggregator in one place, or with another column for one."""
    nodes = list(dict.fromkeys(node for term in terms for node in term.walk()))
    swaps = [
        (node, aggregate(op, node.name, node.args[0]))
        for node in nodes
        if node.op in AGGREGATORS and node.name != OUTGOING and node.args[0].variables()
        for op in AGGREGATORS[: 2 + (node.dim == 1)]
    ]
    columns = [value for level in Level for value in variables_at(graphs.schema, level)]
    swaps += [(node, other) for node in nodes if node.op == "var" for other in columns if _alike(node, other, graphs)]
    for old, new in swaps:
        with suppress(FormulaError):
            yield tuple(normalised(substitute(term, {old: new})) for term in terms)


def _alike(first: Expr, second: Expr, graphs: Graphs) -> bool:
    if (first.level, first.dim) != (second.level, second.dim):
        return False
    a, b = (graphs.column(value.name).ravel() for value in (first, second))
    return bool(abs(a @ b) > 0.95 * np.linalg.norm(a) * np.linalg.norm(b))


def _differ(first: np.ndarray, second: np.ndarray) -> bool:
    defined = np.isfinite(first) & np.isfinite(second)
    return not defined.any() or relative_error(first[defined], second[defined]) > DIFFERENT


def _scrambled(graphs: Graphs) -> Graphs:
    """Other degrees, wider ranges, and columns that no longer go together: here only equal formulas agree."""
    rng = np.random.default_rng(0)
    values = {name: value * 3 ** rng.uniform(-1, 1, value.shape) for name, value in graphs.values.items()}
    edges = np.arange(graphs.rows(Level.EDGE))
    if graphs.target_level != Level.EDGE:
        first, second = np.sort([graphs.sender, graphs.receiver], axis=0)
        edges = edges[(3 * first + 7 * second + first * second) % 5 > 0]  # both directions stay or go together
    kept = {Level.GRAPH: np.arange(graphs.rows(Level.GRAPH)), Level.NODE: np.arange(graphs.rows(Level.NODE))}
    ends = graphs.sender[edges], graphs.receiver[edges]
    return replace(graphs, values=values).select(kept | {Level.EDGE: edges}, graphs.node_graph, *ends)
