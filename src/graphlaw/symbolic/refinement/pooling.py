"""The search for a faint law in much noise, where no small sample can pay for more than its strongest terms.

Each round grows terms on another small sample, which is quick. All of them then compete on a large one.
"""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pandas as pd

from graphlaw.formula.error import r_squared, relative_error
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.simplify import simplify
from graphlaw.formula.text import size, to_text
from graphlaw.formula.tree import OUTGOING, Expr, FormulaError
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.sampling import around, sample
from graphlaw.graphs.split import Split
from graphlaw.monitor import Monitor
from graphlaw.symbolic.refinement.grammar import Grammar
from graphlaw.symbolic.refinement.growth import Growth
from graphlaw.symbolic.refinement.refine import Refined
from graphlaw.symbolic.refinement.selection import Model, Pool
from graphlaw.symbolic.refinement.terms import simpler
from graphlaw.symbolic.refinement.tuning import tuned

ROUNDS = 12
# Target values, and nodes and edges.
GROWING_SAMPLE = 4000, 50_000
CHOOSING_SAMPLE = 40_000, 500_000
PRICES = (30.0, 10.0, 3.0, 1.0)  # of a symbol, as multiples of the usual one
ENOUGH = 0.95  # of the best formula's validation R²


class _NearGrammar(Grammar):
    """In noise, totals and second hops mostly stand in for plainer terms, and crowd them out."""

    def totals(self, level: Level) -> list[Expr]:
        return []

    def roots(self, hole: dict[Level, Expr]) -> list[Expr]:
        return [root for root in super().roots(hole) if root.name != OUTGOING]


def pooled(data: Split, seed: int, operators: Collection[str], effort: float, monitor: Monitor) -> Refined:
    """The front's `score` ranks the shortest formula first that explains nearly as much as any."""
    rng = np.random.default_rng(seed)

    def pool(graphs: Graphs, limits: tuple[int, int]) -> Pool:
        graphs = sample(graphs, *limits, hops=1)
        if graphs.target_level == Level.NODE:
            graphs = around(graphs, np.flatnonzero(graphs.scored), hops=1)
        return Pool(graphs, np.full(len(graphs.observed), graphs.observed.std() or 1.0), operators)

    large = pool(data.train, CHOOSING_SAMPLE)
    leaders = dict.fromkeys(PRICES, large.fit([]))
    found = [large.fit([])]
    rounds = max(1, round(ROUNDS * effort))
    for step in monitor.track(range(rounds), "pooling terms", rounds):
        if monitor.out_of_time():
            break
        small = pool(data.train.take(rng.permutation(data.train.rows(Level.GRAPH))), GROWING_SAMPLE)
        # Growing without one of the leader's terms can find a better one in its place.
        leader = leaders[PRICES[1 + step % 2]]
        parent = (
            leader.replacing(int(rng.integers(len(leader.terms)))) if step % 3 == 2 and leader.terms else leader.terms
        )
        large.offer(Growth(small, rng, _NearGrammar).propose(small.fit(parent), large.price, daring=0.0))
        for price, model in leaders.items():
            large.offer(other for term in model.terms for other in simpler(term))
            found += [model, *large.descend(model, price * large.price)]
            leaders[price] = min(found, key=lambda one: one.score(price * large.price))
    return Refined(_front(large, found, sample(data.validation, *CHOOSING_SAMPLE)))


def _front(pool: Pool, models: list[Model], validation: Graphs) -> pd.DataFrame:
    prices = pool.price * np.geomspace(1, 1000, 30)
    picked = dict.fromkeys([models[0], *(min(models, key=lambda one: one.score(price)) for price in prices)])
    rows = []
    for model in picked:
        formula: Expr = tuned(pool, model).formula(validation.target_dim)
        with suppress(FormulaError):
            formula = simplify(formula)
        guess, observed = Evaluator(validation).guess(formula), validation.observed
        rows.append((to_text(formula), size(formula), relative_error(guess, observed), r_squared(guess, observed)))
    table = pd.DataFrame(rows, columns=["formula", "size", "error", "r2"]).drop_duplicates("formula")
    table = table.sort_values(["size", "formula"], ignore_index=True)
    best = table["r2"].max()
    return table.assign(score=table["size"].where(table["r2"] >= min(best, ENOUGH * best), np.inf))
