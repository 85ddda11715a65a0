"""The search for terms on a small sample: propose, tune, select, and start again from another model."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import cycle

import numpy as np

from graphlaw.formula.constants import bind, fit_constants, free_constants
from graphlaw.formula.error import tolerance
from graphlaw.formula.tree import Expr, FormulaError
from graphlaw.graphs.batch import Graphs
from graphlaw.monitor import Monitor
from graphlaw.symbolic.refinement.growth import Growth
from graphlaw.symbolic.refinement.selection import MOST_TERMS, Model, Pool
from graphlaw.symbolic.refinement.terms import cost, is_tunable, normalised, simpler

# Many terms can mimic a missing one and hide it, so rounds also start from short models: a symbol is priced dearly.
PRICES = (0.0, 0.1, 0.03)
PLAIN_ROUNDS = 3  # before atoms with inner constants are tried
TUNED = 4  # proposals a round whose inner constants are fitted before they are judged
SWEPT = 50  # relatives that are fitted at once
MOST_WORK = 150_000_000  # screened values a round, on average


def tuned(pool: Pool, model: Model, steps: int = 25) -> Model:
    """The model with its inner constants fitted too."""
    if not any(is_tunable(node) for term in model.terms for node in term.walk()):
        return model
    with suppress(FormulaError):
        free, start = free_constants(model.formula(pool.graphs.target_dim))
        fitted = bind(free, fit_constants(free, start, pool.graphs, pool.tolerance, steps))
        better = pool.fit(map(normalised, fitted.operands("add")))
        return better if better.squares < model.squares else model
    return model


class Explorer:
    """Keeps every model that it has fitted. Without `grow`, terms only come from seeds and only get simpler."""

    def __init__(self, sample: Graphs, seed: int, grow: bool, monitor: Monitor) -> None:
        self.pool, self.monitor = Pool(sample, tolerance(sample.observed)), monitor
        self.growth = Growth(self.pool, np.random.default_rng(seed)) if grow else None
        self.models: dict[tuple[Expr, ...], tuple[float, float]] = {(): (self.pool.fit([]).score(0), 0.0)}
        self._expanded: set[tuple[str, ...]] = set()

    def run(self, rounds: int) -> None:
        self._descend(self.pool.fit([]), self.pool.price)
        settled = None
        for step, price in self.monitor.track(zip(range(rounds), cycle(PRICES), strict=False), "refining", rounds):
            best = self.best(self.pool.price)
            spent = self.growth is not None and self.growth.work > rounds * MOST_WORK
            # An exact model gets one more round, in which it may become shorter.
            if best == settled or spent or self.monitor.out_of_time():
                return
            if self.pool.fit(best).is_sharp():
                settled, price = best, 0.0
            price = max(price if step >= PLAIN_ROUNDS else 0.0, self.pool.price)
            fresh = [terms for terms in self.models if _outline(terms) not in self._expanded]
            if parent := [best] if settled == best else fresh:
                self._expand(self.pool.fit(self.best(price, parent)), price, step >= PLAIN_ROUNDS and settled != best)

    def best(self, price: float, among: Iterable[tuple[Expr, ...]] | None = None) -> tuple[Expr, ...]:
        return min(among or self.models, key=lambda terms: self.models[terms][0] + price * self.models[terms][1])

    def front(self) -> list[tuple[Expr, ...]]:
        """The models that beat all cheaper ones."""
        found, least = [], np.inf
        for terms in sorted(self.models, key=lambda terms: self.models[terms][::-1]):
            if self.models[terms][0] < least - 1e-3:
                found.append(terms)
                least = self.models[terms][0]
        return found

    def _expand(self, model: Model, price: float, shaped: bool) -> None:
        self._expanded.add(_outline(model.terms))
        for term in model.terms:
            self.pool.offer(simpler(term))
        starts = [model]
        if self.growth is not None:
            proposals = self.growth.propose(model, price, shaped)
            self.pool.offer(proposal.term for proposal in proposals)
            children = {_outline([one.term]): one for one in reversed(proposals)} if shaped else {}
            for one in sorted(children.values(), key=lambda one: one.score)[:TUNED]:
                kept = [model.terms] * (len(model.terms) < MOST_TERMS)
                if one.origin is not None:
                    kept.append(model.replacing(model.terms.index(one.origin)))
                starts += [self._keep(tuned(self.pool, self.pool.fit([*terms, one.term]))) for terms in kept]
        model = self._descend(min(starts, key=lambda start: start.score(price)), price)
        if price > self.pool.price:
            model = self._descend(model, self.pool.price)
        self._descend(self._sweep(model), self.pool.price)

    def _sweep(self, model: Model) -> Model:
        """Fit a model's terms and their simpler relatives all at once, then drop them one by one.

        That finds terms which only help together, and which single changes therefore never reach.
        """
        relatives = set(model.terms)
        for _ in range(2):
            shortest = sorted(relatives, key=lambda term: (cost(term), term.key))[:SWEPT]
            relatives.update(other for term in shortest for other in simpler(term))
        room = min(SWEPT, len(self.pool.target) // 10)
        wide = self.pool.fit([*model.terms, *sorted(relatives, key=lambda term: (cost(term), term.key))[:room]])
        path = [model]
        while wide.terms:
            if len(wide.terms) <= MOST_TERMS:
                path.append(self._keep(wide))
            wide = self.pool.fit(wide.replacing(int(np.argmin(wide.scores_without(self.pool.price)))))
        return min(path, key=lambda model: model.score(self.pool.price))

    def _descend(self, model: Model, price: float) -> Model:
        for _ in range(2):
            for model in self.pool.descend(model, price):  # noqa: B020
                self._keep(model)
            before, model = model, self._keep(tuned(self.pool, model))
            if model is before:
                break
        return model

    def _keep(self, model: Model) -> Model:
        self.models[model.terms] = model.score(0), float(model.costs.sum())
        return model


def _outline(terms: Iterable[Expr]) -> tuple[str, ...]:
    """The terms but for the values of their inner constants."""
    return tuple(sorted(free_constants(term)[0].key for term in terms))
