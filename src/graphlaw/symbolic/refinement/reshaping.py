"""A best-first search over whole formulas by single edits, which finds functions within functions.

Adding terms always helps and soon yields a series. So formulas compete only with those of their own bulk.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle

import numpy as np

from graphlaw.formula.algebra import add, rebuild, scale, split_coefficient
from graphlaw.formula.simplify import simplify
from graphlaw.formula.tree import FUNCTIONS, ONE, Expr, FormulaError
from graphlaw.graphs.batch import Level
from graphlaw.symbolic.refinement.edits import Edit, Editor
from graphlaw.symbolic.refinement.jets import is_opaque
from graphlaw.symbolic.refinement.measures import bulk, has_constants, skeleton
from graphlaw.symbolic.refinement.selection import Pool
from graphlaw.symbolic.refinement.shapes import OFF_ROUND
from graphlaw.symbolic.refinement.tuning import Tuning

LIMITS = (5, 8, 11, 14, 18, 6.5, 9.5, 12.5, 16, 22)  # the bulk allowed, in turn, of the formula that is edited next
LARGEST = 27
# In log error, and scaled by a style's grain:
LUCK = 0.15
THRIFT, EDIT_THRIFT = 0.08, 0.05  # what a unit of bulk must gain, in a fitted formula and to first order
CROWDING = 0.25  # the penalty for missing in the same way as a formula that was already edited
LINEAGE = 0.25  # and for descending from formulas whose descendants have had many turns
FLATTENED = 0.05  # what is left of an error's lead once a formula is close
GATHERED = 0.7  # how often common factors are taken out before editing
MOST_WAITING = 3000
OVERHEAD = 3000  # the rows that cost as much as handling a formula at all
WORK_UNIT = 250_000  # about a second


@dataclass(frozen=True)
class Style:
    grain: float  # scales what counts as a gap in log error
    fits: Mapping[str, int]  # of each kind of edit, for each formula
    heats: tuple[tuple[float, int], ...]  # the share of fits that go on, and their further steps
    close: tuple[float, ...]  # in turn, the error below which a formula is no better a start for being closer
    runners_up: bool  # whether formulas that nearly set a record are passed on too


_FITS = {"add": 16, "factor": 12, "swap": 12, "wrap": 20, "reshape": 16, "echo": 14, "raise": 6, "rewrite": 8}
BROAD = Style(1.0, _FITS, ((1.0, 0), (0.4, 4), (0.12, 10)), (3e-3, 5e-5, 2e-2), runners_up=False)
# Near the noise a mimic fits as well as the law, and only trying every simple function finds that.
_FEWER_BUT_ALL_FUNCTIONS = {kind: count // 2 for kind, count in _FITS.items()} | {"reshape": 50}
FINE = Style(0.04, _FEWER_BUT_ALL_FUNCTIONS, ((1.0, 2), (0.4, 5), (0.15, 12)), (1e-20,), runners_up=True)


@dataclass
class Entry:
    formula: Expr
    error: float  # its logarithm
    bulk: float
    misses: np.ndarray  # at unit length
    crowding: float
    ancestors: tuple[str, ...]


class Reshaper:
    def __init__(self, pool: Pool, rng: np.random.Generator, style: Style = BROAD) -> None:
        self.pool, self.rng, self.style, self.grain = pool, rng, style, style.grain
        self.editor = Editor(pool, rng, style.grain * EDIT_THRIFT, 3 * style.fits["reshape"] // 4)
        self.work = 0.0  # a budget that, unlike time, is the same on every machine
        self._turns: Counter[str] = Counter()
        self._misses = np.empty((0, len(pool.target)), dtype=np.float32)
        self._slack = 2 / len(pool.target) if style.runners_up else -1e-4
        self._starts = 0
        self.forget()

    def forget(self) -> None:
        """Start again, but keep away from where the search has been."""
        self._waiting: dict[str, Entry] = {}
        self._edited: dict[str, float] = {}
        self._tried: Counter[str] = Counter()
        self._least = np.full(2 * LARGEST + 1, np.inf)  # the least error at each bulk or below, in halves
        self._records: list[Expr] = []
        self._limits, self._close = cycle(LIMITS), cycle(self.style.close)
        self._lineage: tuple[str, ...] = ()
        self._first = self.editor.library.carriers()
        self._starts += 1

    def offer(self, formulas: Iterable[Expr]) -> None:
        """Every second start takes no formula with inner constants, or the same mimic would be back."""
        offered = [*self._first, *formulas]
        if self._starts % 2 == 0:
            offered = [one for one in offered if not any(map(has_constants, _terms(one)))]
        self._lineage, self._first = (), []
        with np.errstate(all="ignore"):
            self._race([fit for formula in offered if (fit := self._start(simplify(formula), 1))], ((1.0, 6),))

    def search(self, most_bulk: float = math.inf) -> list[Expr]:
        """Edit one formula. Returns the formulas since the last call that beat all of no greater bulk."""
        close = math.log(next(self._close) if most_bulk == math.inf else self.style.close[0])
        # Once a formula is close, what grows far past its bulk is a series for the rest.
        limit = min(
            next(self._limits) if most_bulk == math.inf else most_bulk, np.count_nonzero(self._least > close) / 2 + 2.5
        )
        allowed = [key for key, entry in self._waiting.items() if entry.bulk <= limit]
        if allowed := allowed or list(self._waiting) * (most_bulk == math.inf):
            key = min(allowed, key=lambda key: self._rank(self._waiting[key], close))
            with np.errstate(all="ignore"):
                self._edit(key, self._waiting.pop(key))
        records, self._records = self._records, []
        return records

    def least_error_near(self, formula: Expr) -> float:
        """The log error of the best formula one edit away."""
        self._first = []
        self.offer([formula])
        self.search()
        return float(self._least[-1])

    def _rank(self, entry: Entry, close: float = -math.inf) -> float:
        error = max(entry.error, close + FLATTENED * (entry.error - close))
        turns = sum(self._turns[key] for key in entry.ancestors[-3:])
        return error + self.grain * (THRIFT * entry.bulk + CROWDING * entry.crowding + LINEAGE * math.sqrt(turns))

    def _edit(self, key: str, parent: Entry) -> None:
        self._edited[key], self._lineage = parent.error, (*parent.ancestors, key)
        self._turns.update(self._lineage)
        rows = sum(map(self.pool.graphs.rows, Level)) + 2 * len(self.pool.target)
        self.work += (parent.bulk + 2) * (OVERHEAD + rows) / WORK_UNIT
        self._misses = np.vstack([self._misses, parent.misses])
        for entry in self._waiting.values():
            entry.crowding += float(entry.misses @ parent.misses) ** 16
        formula = _loosened(simplify(parent.formula) if self.rng.random() < GATHERED else parent.formula)
        fit = Tuning(self.pool, _terms(formula)).advance(5)
        if fit.squares == math.inf:
            return
        by_kind: dict[str, list[Edit]] = {kind: [] for kind in self.style.fits}
        for edit in self.editor.edits(fit):
            by_kind[edit.kind].append(edit)
        fits: list[tuple[Tuning, float]] = []
        for kind, edits in by_kind.items():
            count = self.style.fits[kind]
            room = len(fits) + count
            luck = self.grain * LUCK * self.rng.gumbel(size=len(edits))
            for place in np.argsort([edit.score for edit in edits] - luck)[: 3 * count]:
                with suppress(FormulaError):
                    fits += [started] if (started := self._start(edits[place].write(), 2)) else []
                if len(fits) == room:
                    break
        self._race(fits, self.style.heats)
        if len(self._waiting) > MOST_WAITING:
            ranked = sorted(self._waiting.items(), key=lambda item: self._rank(item[1]) - self._bar(item[1].bulk))
            self._waiting = dict(ranked[: MOST_WAITING // 2])

    def _start(self, formula: Expr, tries: int) -> tuple[Tuning, float] | None:
        """The same form gets a few tries, as other first guesses may lead to another minimum."""
        formula = _loosened(formula)
        key, weight = skeleton(formula), bulk(formula)
        if self._tried[key] >= tries or weight > LARGEST or not self.pool.allows(formula):
            return None
        self._tried[key] += 1
        fit = Tuning(self.pool, _terms(formula))
        return (fit, weight) if fit.squares < math.inf else None

    def _race(self, fits: list[tuple[Tuning, float]], heats: Iterable[tuple[float, int]]) -> None:
        def lag(entry: tuple[Tuning, float]) -> float:
            fit, weight = entry
            error = self.pool.log_error(fit.promise() ** 0.75 * fit.squares**0.25)
            return error - self._bar(weight) + self.grain * THRIFT * weight

        running, count = fits, len(fits)
        kept: list[tuple[Tuning, float]] = []
        for share, steps in heats:
            running = sorted(running, key=lag)[: math.ceil(share * count)] if share < 1 else running
            for fit, _ in running:
                fit.advance(steps)
            kept = kept or running * bool(steps)
        for fit, _ in kept:
            with suppress(FormulaError):
                self._keep(fit)

    def _bar(self, weight: float) -> float:
        return min(float(self._least[min(int(2 * weight), 2 * LARGEST)]), 0.0)

    def _keep(self, fit: Tuning) -> None:
        formula = add(*map(scale, fit.coefficients, fit.terms()))
        key, error, weight = skeleton(formula), self.pool.log_error(fit.squares), bulk(formula)
        known = self._waiting[key].error if key in self._waiting else self._edited.get(key, math.inf) - 0.2 * self.grain
        if error < known and weight <= LARGEST:
            misses = (fit.residual / (math.sqrt(fit.squares) + 1e-150)).astype(np.float32)
            crowding = float(((self._misses @ misses) ** 16).sum())
            self._waiting[key] = Entry(formula, error, weight, misses, crowding, self._lineage)
            if error < self._least[int(2 * weight)] + self._slack:
                self._least[int(2 * weight) :] = np.minimum(self._least[int(2 * weight) :], error)
                self._records.append(formula)


def _terms(formula: Expr) -> list[Expr]:
    return [split_coefficient(term)[1] for term in formula.operands("add")]


@lru_cache(maxsize=20_000)
def _loosened(expr: Expr, needs_number: bool = False) -> Expr:
    """The formula with a coefficient on every summand and under every function, and no number outside a bracket."""
    number, rest = split_coefficient(expr)
    if rest.op == "add":
        return add(*(_loosened(scale(number, part), True) for part in rest.args))
    if not is_opaque(rest):
        args = [_loosened(arg, rest.op in FUNCTIONS and rest.op not in ("log", "sign")) for arg in rest.args]
        rest = rest if args == list(rest.args) else rebuild(rest, args)
    return scale(number * OFF_ROUND if needs_number and number == 1 and rest != ONE else number, rest)
