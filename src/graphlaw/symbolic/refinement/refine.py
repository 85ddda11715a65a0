"""From seeds, or from nothing, to a Pareto front of finished formulas."""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

from graphlaw.formula.algebra import axis
from graphlaw.formula.constants import bind, fit_relative, free_constants, snap
from graphlaw.formula.error import EXACT, relative_error, tolerance, typical_size
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.simplify import simplify
from graphlaw.formula.text import size, to_text
from graphlaw.formula.tree import ONE, Expr, FormulaError
from graphlaw.graphs.batch import Floats, Graphs
from graphlaw.graphs.sampling import sample
from graphlaw.graphs.split import Split
from graphlaw.monitor import Monitor
from graphlaw.symbolic.refinement.explore import Explorer
from graphlaw.symbolic.refinement.selection import FLOOR, Pool, symbol_price
from graphlaw.symbolic.refinement.terms import LONGEST_EXPANDED, as_vector, cost, simpler, terms_of
from graphlaw.symbolic.refinement.tuning import tuned

# Target values, and nodes and edges, in the samples that terms are searched on and that formulas are judged on.
SEARCH_SAMPLE = 1000, 12_000
JUDGING_SAMPLE = 10_000, 200_000
MOST_SEEDS = 1000
LONGEST_SEED = 100
FRONT_LENGTH = 12


def refine(data: Split, seeds: Iterable[Expr], rounds: int, grow: bool, seed: int, monitor: Monitor) -> pd.DataFrame:
    """The front, shortest first: `formula`, `size`, validation `error`, and the `score` that the least of wins.

    `attrs["settled"]` says that the winner is exact and no mere series, so that searching on would be in vain.
    """
    explorer = Explorer(sample(data.train, *SEARCH_SAMPLE), seed, grow, monitor)
    dim = data.train.target_dim
    constants = [ONE] if dim == 1 else [axis(place, dim) for place in range(dim)]
    explorer.pool.offer([*constants, *_seed_terms(seeds, data.train)])
    explorer.run(rounds)

    train, validation = sample(data.train, *JUDGING_SAMPLE), sample(data.validation, *JUDGING_SAMPLE)
    pool = Pool(train, tolerance(train.observed))
    best = pool.fit(explorer.best())
    pilot = best.formula(dim)
    pool = Pool(train, _tolerance_around(pilot, train))
    front = explorer.front()
    # More data can carry terms that the small sample could not, and can expose others.
    pool.offer([*constants, *(term for terms in front for term in terms)])
    models = [pool.fit(terms) for terms in front] + [best := tuned(pool, pool.fit(best.terms))]
    models += pool.descend(best, pool.price)
    price = symbol_price(len(validation.observed))
    weights, judge = _tolerance_around(pilot, validation), Evaluator(validation)

    def score(formula: Expr, symbols: float) -> float:
        return math.log(relative_error(judge.guess(formula), validation.observed, weights) + FLOOR) + price * symbols

    # Finishing costs more than all else here, so only the best model at each of a few prices gets it.
    judged = [(score(model.formula(dim), 0), model.costs.sum(), model) for model in models]
    prices = [*np.geomspace(price, 1.0, FRONT_LENGTH), 100.0]
    picked = dict.fromkeys(min(judged, key=lambda entry: entry[0] + dear * entry[1])[2] for dear in prices)
    formulas = dict.fromkeys(finished(model.formula(dim), train, monitor) for model in picked)
    formulas |= dict.fromkeys([finished(pool.fit(constants).formula(dim), train, monitor)])
    rows = [
        (to_text(one), size(one), relative_error(judge.guess(one), validation.observed), score(one, size(one)))
        for one in formulas
    ]
    table = pareto(pd.DataFrame(rows, columns=["formula", "size", "error", "score"]))
    table.attrs["settled"] = bool(
        best.is_sharp(pool.exact_bound) and table["error"].iloc[table["score"].argmin()] < EXACT
    )
    return table


def pareto(table: pd.DataFrame) -> pd.DataFrame:
    """The winner, and the rows that beat all shorter ones."""
    table = table.sort_values(["size", "error", "formula"])
    beats = table["error"] < table["error"].cummin().shift(fill_value=math.inf)
    return table[beats | (table["score"] == table["score"].min())].reset_index(drop=True)


def finished(formula: Expr, train: Graphs, monitor: Monitor) -> Expr:
    """The formula with its constants fitted and rounded, in its shortest form."""
    with suppress(FormulaError):
        free, constants = free_constants(formula)
        if not monitor.out_of_time():
            exact = relative_error(Evaluator(train).guess(formula), train.observed) < EXACT
            constants = fit_relative(free, constants, train, steps=20 if exact else 8)
        return simplify(bind(free, snap(free, constants, train)))
    return formula


def _tolerance_around(pilot: Expr, graphs: Graphs) -> Floats:
    """Weights from noisy targets would favour formulas that guess too low, so they come from a first model."""
    guess = Evaluator(graphs).guess(pilot)
    if relative_error(guess, graphs.observed) == math.inf:
        return tolerance(graphs.observed)
    return np.minimum(np.abs(guess) + typical_size(graphs.observed), 10 * tolerance(graphs.observed))


def _seed_terms(formulas: Iterable[Expr], graphs: Graphs) -> list[Expr]:
    terms: dict[Expr, None] = {}
    for formula in formulas:
        with suppress(FormulaError):
            terms |= dict.fromkeys(terms_of(formula))
    terms |= dict.fromkeys([whole for term in terms for whole in as_vector(term, graphs.schema)])
    shortest = [term for term in sorted(terms, key=cost)[:MOST_SEEDS] if cost(term) <= LONGEST_SEED]
    relatives = (other for term in shortest if cost(term) <= LONGEST_EXPANDED for other in simpler(term))
    return [*shortest, *islice(relatives, 4 * MOST_SEEDS)]
