"""The search on a sample: products are grown, formulas reshaped, and terms selected from all that either finds."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations

import numpy as np

from graphlaw.formula.rounding import rounded
from graphlaw.formula.tree import Expr, FormulaError
from graphlaw.monitor import Monitor
from graphlaw.symbolic.refinement.growth import Growth
from graphlaw.symbolic.refinement.measures import bulk, cost, has_constants, outline
from graphlaw.symbolic.refinement.reshaping import Reshaper
from graphlaw.symbolic.refinement.selection import MOST_TERMS, Model, Pool
from graphlaw.symbolic.refinement.terms import normalised, relatives, simpler, terms_of
from graphlaw.symbolic.refinement.tuning import tuned

# Many terms can mimic a missing one and hide it, so rounds also start from short models: a symbol is priced dearly.
PRICES = (0.08, 0.15, 0.03, 0.0, 0.08, 0.05)
BUILDING_PRICES = (0.1, 0.02)
DARING = 0.4  # on a second visit to a model, so that it leads somewhere new
PLAIN_ROUNDS = 2  # before functions and inner constants are tried
EDITED = 10  # formulas a round
POLISHED = 3
FRESH_START = 7  # rounds, after which reshaping forgets its formulas, since a close mimic crowds out the law
SWEPT = 50  # relatives that are fitted at once
SHORT = 12  # the bulk past which an exact formula may well have a shorter form
NOISY = math.log(1e-3)  # below this error a plateau is a series, not noise, and the search goes on
PROGRESS = 0.03  # in log error

Terms = tuple[Expr, ...]


class Explorer:
    """Keeps every model that it has fitted.

    `editing` gives the reshaper for a first formula. Without it, terms only come from seeds and only get simpler.
    """

    def __init__(
        self, pool: Pool, editing: Callable[[Expr], Reshaper] | None, rng: np.random.Generator, monitor: Monitor
    ) -> None:
        self.pool, self.editing, self.monitor = pool, editing, monitor
        self.growth = Growth(pool, rng) if editing else None
        self.reshaper: Reshaper | None = None
        self.models: dict[Terms, tuple[float, float]] = {(): (self.pool.fit([]).score(0), 0.0)}
        self.leaders: list[Terms] = []  # the best model after each round
        self._visits: Counter[tuple[str, ...]] = Counter()

    def run(self, rounds: int, patience: int, work: float) -> None:
        self._descend(self.pool.fit([]), self.pool.price)
        for step in self.monitor.track(range(rounds), "refining", rounds):
            was_settled = self.is_settled()
            if self.monitor.out_of_time() or (self.work > work and not was_settled):
                return
            if was_settled:
                self._shorten(self.pool.fit(self.best()))
            else:
                self._explore(step)
            self.leaders.append(self.best())
            if self._gain(1) < self.pool.price if was_settled else self._has_stalled(patience):
                return

    def polish(self, formulas: Iterable[Expr], rounds: int, work: float) -> None:
        """Search only near `formulas`, which another sample gave."""
        for formula in formulas:
            self._adopt(formula)
        self._build_up()
        for _ in self.monitor.track(range(rounds), "telling forms from noise", rounds):
            self.leaders.append(self.best())
            if self.monitor.out_of_time() or self.work > work or self._gain(2) < self.pool.price / 10:
                return
            self._expand(self.best(), self.pool.price)
            self._reshape(POLISHED, bulk(self.formula(self.best())) + 1)

    @property
    def work(self) -> float:
        return self.reshaper.work if self.reshaper else 0.0

    def best(self) -> Terms:
        return min(self.models, key=lambda terms: self.score(terms, self.pool.price))

    def formula(self, terms: Terms) -> Expr:
        return self.pool.fit(terms).formula(self.pool.graphs.target_dim)

    def is_settled(self) -> bool:
        """Whether the best model is exact and no mere series, so that searching on would be in vain."""
        return self.pool.fit(self.best()).is_sharp(min(self.pool.exact_bound, 20 * self.pool.floor))

    def score(self, terms: Terms, price: float) -> float:
        log_error, symbols = self.models[terms]
        return log_error + price * symbols

    def front(self) -> list[Terms]:
        """The models that beat all cheaper ones."""
        found, least = [], np.inf
        for terms in sorted(self.models, key=lambda terms: self.models[terms][::-1]):
            if self.models[terms][0] < least - self.pool.price / 4:
                found.append(terms)
                least = self.models[terms][0]
        return found

    def _gain(self, rounds: int) -> float:
        if len(self.leaders) <= rounds:
            return math.inf
        return self.score(self.leaders[-1 - rounds], self.pool.price) - self.score(self.leaders[-1], self.pool.price)

    def _has_stalled(self, patience: int) -> bool:
        return self._gain(patience) < PROGRESS and (self.growth is None or self.models[self.best()][0] > NOISY)

    def _explore(self, step: int) -> None:
        if step == 1:
            self._build_up()
        if step >= PLAIN_ROUNDS:
            if step % FRESH_START == 0 and self.reshaper:
                self.reshaper.forget()
            self._reshape(EDITED)
        if not self.is_settled() and (step < 2 * PLAIN_ROUNDS or step % 3 == 0 or not self.growth):
            price = max(PRICES[self._visits.total() % len(PRICES)] * (step >= PLAIN_ROUNDS), self.pool.price)
            ranked = sorted(self.models, key=lambda terms: self.score(terms, price))
            self._expand(min(ranked, key=lambda terms: self._visits[_outline(terms)]), price)

    def _build_up(self) -> None:
        if self.growth:
            self.pool.offer(self.growth.grammar.polynomials())
            models = [self._keep(model) for price in BUILDING_PRICES for model in self.pool.build_up(price)]
            self._descend(min(models, key=lambda model: model.score(self.pool.price)), self.pool.price)

    def _shorten(self, model: Model) -> None:
        self._expand(model.terms, self.pool.price)
        self._merge(self.pool.fit(self.best()))
        with suppress(FormulaError):
            formula = rounded(self.formula(self.best()), self.pool.graphs)
            self._adopt(formula)
            if bulk(formula) > SHORT or any(map(has_constants, self.best())):
                self._reshape(3 + max(0, int(bulk(formula) - SHORT)), bulk(formula))

    def _merge(self, model: Model) -> None:
        """One term may equal a sum of two on this data, and single changes pass over what adds nothing new."""
        for term in self.pool.spanned_by(model):
            for pair in combinations(model.terms, 2):
                if cost(term) < sum(map(cost, pair)):
                    self._keep(self.pool.fit([term, *(other for other in model.terms if other not in pair)]))

    def _reshape(self, count: int, most_bulk: float = math.inf) -> None:
        if self.editing is None:
            return
        if self.reshaper is None:
            self.reshaper = self.editing(self.formula(min(self.models, key=lambda one: self.score(one, PRICES[2]))))
        self.reshaper.offer(self.formula(terms) for terms in self.front() if terms)
        for _ in range(count):
            if self.monitor.out_of_time():
                return
            records = self.reshaper.search(most_bulk)
            for formula in records:
                self._adopt(formula)
            if records and most_bulk == math.inf and self.is_settled():
                return
        self._descend(self.pool.fit(self.best()), self.pool.price)

    def _adopt(self, formula: Expr) -> None:
        """Take a formula in as it stands and multiplied out, so that its terms can combine with others."""
        with suppress(FormulaError):
            model = self._keep(tuned(self.pool, self.pool.fit(map(normalised, formula.operands("add"))), 6))
            if len(terms := terms_of(model.formula(formula.dim))) <= MOST_TERMS:
                model = min(model, self._keep(self.pool.fit(terms)), key=lambda one: one.score(self.pool.price))
            if model.score(0) < math.log(self.pool.exact_bound):
                self._keep(tuned(self.pool, model, 30))

    def _expand(self, parent: Terms, price: float) -> None:
        model, daring = self.pool.fit(parent), DARING * bool(self._visits[_outline(parent)])
        self._visits[_outline(parent)] += 1
        for term in model.terms:
            self.pool.offer(simpler(term))
        if self.growth is not None:
            self.pool.offer(self.growth.propose(model, price, daring))
        model = self._descend(model, price)
        if price > self.pool.price:
            model = self._descend(model, self.pool.price)
        self._descend(self._sweep(model), self.pool.price)

    def _sweep(self, model: Model) -> Model:
        """Fit a model's terms and their simpler relatives all at once, then drop them one by one.

        That finds terms which only help together, and which single changes therefore never reach.
        """
        wide = self.pool.fit([*model.terms, *relatives(model.terms, min(SWEPT, len(self.pool.target) // 10))])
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
    return tuple(sorted(map(outline, terms)))
