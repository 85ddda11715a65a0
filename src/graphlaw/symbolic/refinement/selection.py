"""Weighted least squares over terms, and adding, swapping and dropping them by description length."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphlaw.formula.algebra import add, scale, zero
from graphlaw.formula.error import exact_bound, rounding_floor
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.tree import OPERATORS, Expr
from graphlaw.graphs.batch import Floats, Graphs
from graphlaw.symbolic.refinement.jets import Compiler
from graphlaw.symbolic.refinement.measures import cheapest_first, cost, operators_in

MOST_TERMS = 14
BEAM, BUILT_TERMS = 16, 6
CLIFF = 300.0
COLLINEAR = 1e-6  # the least part of a unit column that must be new


def symbol_price(rows: int) -> float:
    """What one symbol must gain in log error to pay for itself on so many rows."""
    return math.log(rows + 1) / (2 * rows)


@dataclass(frozen=True, eq=False)
class Model:
    """Terms fitted by least squares. It knows, without refitting, what each single change would leave."""

    terms: tuple[Expr, ...]
    coefficients: Floats
    basis: Floats  # orthonormal rows that span the terms' columns
    duals: Floats  # for each term, in that basis, the direction that only it contributes
    lost: Floats  # the target's length along each dual
    residual: Floats
    floor: float  # a smaller error is rounding, and earns nothing

    @cached_property
    def squares(self) -> float:
        return float(self.residual @ self.residual)

    @cached_property
    def costs(self) -> Floats:
        return np.array([cost(term) for term in self.terms])

    def formula(self, dim: int) -> Expr:
        return add(zero(dim), *map(scale, self.coefficients, self.terms))

    def score(self, price: float) -> float:
        return float(self._log_error(self.squares) + price * self.costs.sum())

    def scores_with(self, columns: Floats, costs: Floats, price: float) -> Floats:
        """Row k: the score with each column in place of term k. The last row: with it added."""
        with np.errstate(all="ignore"):
            length = np.einsum("ij,ij->j", columns, columns)
            inside = self.basis @ columns
            along = np.vstack([self.duals @ inside, np.zeros(len(length))])
            lost = np.append(self.lost, 0.0)[:, None]
            new = length - np.einsum("ij,ij->j", inside, inside) + along**2
            squares = self.squares + lost**2 - (self.residual @ columns + lost * along) ** 2 / new
            total = self.costs.sum() + costs - np.append(self.costs, 0.0)[:, None]
            scores = self._log_error(np.maximum(squares, 1e-14 * (self.squares + lost**2))) + price * total
            return np.where((new > COLLINEAR**2 * length) & np.isfinite(scores), scores, np.inf)

    def scores_without(self, price: float) -> Floats:
        return self._log_error(self.squares + self.lost**2) + price * (self.costs.sum() - self.costs)

    def is_sharp(self, bound: float) -> bool:
        """Whether the model is exact, and would be far from it without any one term.

        A long enough series is exact too, but its error only grows a few times when it loses a term.
        """
        squares = self.squares + 1e-26 * len(self.residual)
        return self.squares < bound**2 * len(self.residual) and bool((self.lost**2 > CLIFF**2 * squares).all())

    def replacing(self, place: int, *terms: Expr) -> tuple[Expr, ...]:
        return (*self.terms[:place], *self.terms[place + 1 :], *terms)

    def _log_error(self, squares: Floats | float) -> Floats:
        return np.log(np.maximum(np.asarray(squares) / len(self.residual), self.floor**2)) / 2


class Pool:
    """Terms with their weighted columns on one sample. A term that is undefined anywhere does not get in."""

    def __init__(self, graphs: Graphs, tolerance: Floats, operators: Collection[str] = OPERATORS) -> None:
        self.graphs, self.tolerance, self.evaluate = graphs, tolerance, Evaluator(graphs)
        self.target = graphs.observed / tolerance
        self.operators, self.compile, self.is_masked = operators, Compiler(self.evaluate), not graphs.scored.all()
        self.floor = rounding_floor(graphs.observed)
        self.price = symbol_price(len(self.target))
        self.exact_bound = exact_bound(graphs.observed)
        self.terms: list[Expr] = []
        self._places: dict[Expr, int | None] = {}
        self._columns = np.empty((64, len(self.target)))
        self._lengths: list[float] = []
        self._costs: list[float] = []

    def allows(self, term: Expr) -> bool:
        return len(self.operators) == len(OPERATORS) or operators_in(term).issubset(self.operators)

    def log_error(self, squares: float) -> float:
        return math.log(max(squares / len(self.target), self.floor**2)) / 2

    def offer(self, terms: Iterable[Expr]) -> None:
        for term in terms:
            if term in self._places:
                continue
            with np.errstate(all="ignore"):
                column = self.evaluate.guess(term) / self.tolerance
                length = float(np.linalg.norm(column))
            usable = 1e-100 < length < 1e100 and term.dim == self.graphs.target_dim and self.allows(term)
            self._places[term] = len(self.terms) if usable else None
            if usable:
                if len(self.terms) == len(self._columns):
                    self._columns = np.concatenate([self._columns, np.empty_like(self._columns)])
                self._columns[len(self.terms)] = column / length
                self.terms.append(term)
                self._lengths.append(length)
                self._costs.append(cost(term))

    def fit(self, terms: Iterable[Expr]) -> Model:
        """The model of those terms that are usable and add something to the cheaper ones."""
        ordered = cheapest_first(terms)
        self.offer(ordered)
        places = [place for term in ordered if (place := self._places[term]) is not None][: len(self.target)]
        while True:
            basis, triangle = np.linalg.qr(self._columns[places].T)
            if not (redundant := np.abs(np.diag(triangle)) < COLLINEAR / 2).any():
                break
            del places[int(np.argmax(redundant))]
        inverse, explained = np.linalg.inv(triangle), self.target @ basis
        duals = inverse / np.linalg.norm(inverse, axis=1, keepdims=True)
        coefficients = inverse @ explained / [self._lengths[place] for place in places]
        kept = tuple(self.terms[place] for place in places)
        return Model(kept, coefficients, basis.T, duals, duals @ explained, self.target - basis @ explained, self.floor)

    def spanned_by(self, model: Model) -> list[Expr]:
        """The cheapest other terms that are a mix of the model's own."""
        inside = np.square(self._columns[: len(self.terms)] @ model.basis.T).sum(axis=1)
        mixes = (self.terms[place] for place in np.flatnonzero(inside > 1 - COLLINEAR**2))
        return cheapest_first(term for term in mixes if term not in model.terms)[:BEAM]

    def build_up(self, price: float) -> Iterator[Model]:
        """A beam search from no terms, for terms that cheaper mimics hide from single changes. Each length's best."""
        beam = [self.fit([])]
        for _ in range(BUILT_TERMS):
            options: dict[frozenset[Expr], float] = {}
            for model in beam:
                scores = model.scores_with(self._columns[: len(self.terms)].T, np.array(self._costs), price)[-1]
                for pick in np.argsort(scores, kind="stable")[: BEAM // 2]:
                    options[frozenset([*model.terms, self.terms[pick]])] = scores[pick]
            beam = [self.fit(terms) for terms in sorted(options, key=lambda terms: options[terms])[:BEAM]]
            yield from beam[:2]

    def descend(self, model: Model, price: float) -> Iterator[Model]:
        """Make the best single change, again and again, while it shortens the description."""
        while True:
            scores = model.scores_with(self._columns[: len(self.terms)].T, np.array(self._costs), price)
            scores = scores[:MOST_TERMS]
            options = [model.replacing(int(np.argmin(model.scores_without(price))))] if model.terms else []
            # Predicted scores lose digits where terms are nearly collinear, so the best few are refitted.
            best = np.argsort(scores, axis=None)[:3]
            for place, pick in (divmod(int(flat), len(self.terms)) for flat in best):
                options.append(model.replacing(place, self.terms[pick]))
            better = min(map(self.fit, options), key=lambda option: option.score(price), default=model)
            if better.score(price) >= model.score(price) - 1e-4 * price:
                return
            yield (model := better)
