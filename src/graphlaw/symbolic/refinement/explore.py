"""The search for terms on a small sample: propose, tune, select, and start again from another model."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from graphlaw.formula.error import tolerance
from graphlaw.formula.tree import AGGREGATORS, Expr
from graphlaw.graphs.batch import Graphs
from graphlaw.monitor import Monitor
from graphlaw.symbolic.refinement.growth import Growth
from graphlaw.symbolic.refinement.selection import MOST_TERMS, Model, Pool
from graphlaw.symbolic.refinement.terms import cheapest_first, has_constants, outline, simpler
from graphlaw.symbolic.refinement.tuning import tuned, tuned_beside

# Many terms can mimic a missing one and hide it, so rounds also start from short models: a symbol is priced dearly.
PRICES = (0.08, 0.15, 0.03, 0.0, 0.08, 0.05)
DARING = 0.4  # on a second visit to a model, so that it leads somewhere new
PLAIN_ROUNDS = 2  # before atoms with inner constants are tried
TUNED = 4  # proposals a round whose inner constants are fitted before they are judged
SWEPT = 50  # relatives that are fitted at once
MOST_WORK = 150_000_000  # screened values a round, on average


class Explorer:
    """Keeps every model that it has fitted. Without `grow`, terms only come from seeds and only get simpler."""

    def __init__(self, sample: Graphs, seed: int, grow: bool, monitor: Monitor) -> None:
        self.pool, self.monitor = Pool(sample, tolerance(sample.observed)), monitor
        self.growth = Growth(self.pool, np.random.default_rng(seed)) if grow else None
        self.models: dict[tuple[Expr, ...], tuple[float, float]] = {(): (self.pool.fit([]).score(0), 0.0)}
        self._visits: Counter[tuple[tuple[str, ...], bool]] = Counter()

    def run(self, rounds: int) -> None:
        self._descend(self.pool.fit([]), self.pool.price)
        settled = None
        for step in self.monitor.track(range(rounds), "refining", rounds):
            best = self.best()
            spent = self.growth is not None and self.growth.work > rounds * MOST_WORK
            if best == settled or spent or self.monitor.out_of_time():
                return
            if self.pool.fit(best).is_sharp(self.pool.exact_bound):
                settled = best  # it gets one more round, in which it may become shorter
                self._expand(best, self.pool.price, shaped=False)
            else:
                shaped = step >= PLAIN_ROUNDS
                price = max(PRICES[(step - PLAIN_ROUNDS) % len(PRICES)] * shaped, self.pool.price)
                series = _without_a_series(best) if shaped and step % 2 == 0 else []
                ranked = sorted(self.models, key=lambda terms: self._score(terms, price))
                parent = min(series or ranked, key=lambda terms: self._visits[_outline(terms), shaped])
                if series:
                    self._try_alone(set(best) - set(parent), self.pool.fit(parent))
                self._expand(parent, price, shaped)

    def best(self) -> tuple[Expr, ...]:
        return min(self.models, key=lambda terms: self._score(terms, self.pool.price))

    def _score(self, terms: tuple[Expr, ...], price: float) -> float:
        log_error, symbols = self.models[terms]
        return log_error + price * symbols

    def front(self) -> list[tuple[Expr, ...]]:
        """The models that beat all cheaper ones."""
        found, least = [], np.inf
        for terms in sorted(self.models, key=lambda terms: self.models[terms][::-1]):
            if self.models[terms][0] < least - 1e-3:
                found.append(terms)
                least = self.models[terms][0]
        return found

    def _expand(self, parent: tuple[Expr, ...], price: float, shaped: bool) -> None:
        model, daring = self.pool.fit(parent), DARING * bool(self._visits[_outline(parent), shaped])
        self._visits[_outline(parent), shaped] += 1
        for term in model.terms:
            self.pool.offer(simpler(term))
        starts = [model]
        if self.growth is not None:
            proposals = self.growth.propose(model, price, shaped, daring)
            self.pool.offer(proposal.term for proposal in proposals)
            for one in proposals[: TUNED * shaped]:
                kept = [model.terms] * (len(model.terms) < MOST_TERMS)
                if one.origin is not None:
                    kept.append(model.replacing(model.terms.index(one.origin)))
                starts += [self._keep(tuned(self.pool, self.pool.fit([*terms, one.term]))) for terms in kept]
        model = self._descend(min(starts, key=lambda start: start.score(price)), price)
        if price > self.pool.price:
            model = self._descend(model, self.pool.price)
        self._descend(self._sweep(model), self.pool.price)

    def _try_alone(self, series: set[Expr], others: Model) -> None:
        """One member of a series, or a part of one, may be the term itself once its constants are tuned."""
        loose = {outline(term): term for term in _relatives(series) if has_constants(term)}
        for term in list(loose.values())[: SWEPT // 2]:
            self._keep(self.pool.fit([*others.terms, *tuned_beside(self.pool, others, [term], steps=10)]))

    def _sweep(self, model: Model) -> Model:
        """Fit a model's terms and their simpler relatives all at once, then drop them one by one.

        That finds terms which only help together, and which single changes therefore never reach.
        """
        room = min(SWEPT, len(self.pool.target) // 10)
        wide = self.pool.fit([*model.terms, *_relatives(model.terms)[:room]])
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


def _relatives(terms: Iterable[Expr]) -> list[Expr]:
    """The terms and what two simplifications make of them, cheapest first."""
    found = set(terms)
    for _ in range(2):
        found.update(other for term in cheapest_first(found)[:SWEPT] for other in simpler(term))
    return cheapest_first(found)


def _without_a_series(terms: tuple[Expr, ...]) -> list[tuple[Expr, ...]]:
    """Terms that read the same values may be a series for one term, which shows once they are all left out."""
    reads = {term: _reads(term) for term in terms}
    groups = {tuple(other for other in terms if reads[other] and reads[other] <= reads[term]) for term in terms}
    series = sorted((group for group in groups if len(group) > 2), key=lambda group: (-len(group), _outline(group)))
    return [tuple(term for term in terms if term not in group) for group in series[:2]]


def _reads(term: Expr) -> set[str]:
    """The columns that a term reads, each end apart, and the aggregations that it reads them through."""
    if term.op in ("var", "sender", "diff"):
        return {term.key}
    return set[str]([term.op + term.name] * (term.op in AGGREGATORS)).union(*map(_reads, term.args))
