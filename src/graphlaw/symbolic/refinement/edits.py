"""Single edits of a formula. Thousands are ranked to first order, by linear algebra; few are ever written out."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from graphlaw.formula.algebra import add, power, scale
from graphlaw.formula.tree import ONE, Expr, const
from graphlaw.graphs.batch import Floats, Level
from graphlaw.symbolic.refinement.jets import is_opaque
from graphlaw.symbolic.refinement.library import Library
from graphlaw.symbolic.refinement.measures import bulk, has_constants
from graphlaw.symbolic.refinement.places import Place, Places
from graphlaw.symbolic.refinement.projection import basis_of, fit_each, fit_each_with, partly
from graphlaw.symbolic.refinement.rewrites import cores, rewrites
from graphlaw.symbolic.refinement.selection import Pool
from graphlaw.symbolic.refinement.shapes import Shapes
from graphlaw.symbolic.refinement.tuning import Tuning

PER_PLACE = 3
# How much a term's own constants resist following an edit. If they were free, they would undo every one.
STIFFNESS = (0.5, 0.02, 0.002)
LARGEST_STEP = 3.3  # in an exponent
MOST_CELLS = 1_500_000  # in one level's atoms; with more, another share is drawn now and then
KEPT_SHAPES = 40


@dataclass(frozen=True)
class Edit:
    """The kinds: `add` an atom, put one in as a `factor`, `swap` a part for one, `raise` a value to a power, `wrap` a
    part in a function, `reshape` its function, `echo` a value through a second function of it, and `rewrite`.
    """

    kind: str  # each kind gets its own share of the fits, since their first-order scores do not compare
    score: float
    write: Callable[[], Expr]


@dataclass(frozen=True)
class Atoms:
    formulas: list[Expr]
    values: Floats  # (rows of the level, atoms)
    bulks: Floats

    def formula(self, place: int) -> Expr:
        return self.formulas[place]


class Editor:
    def __init__(self, pool: Pool, rng: np.random.Generator, thrift: float, reshapes: int) -> None:
        """`thrift` is what a unit of bulk must gain in log error. `reshapes` counts new functions at a place."""
        self.pool, self.rng, self.thrift, self.reshapes = pool, rng, thrift, reshapes
        self.library, self.places = Library(pool.evaluate, pool.operators), Places(pool)
        self._all_atoms: dict[Level, list[Expr]] = {}
        self._atoms: dict[Level, Atoms] = {}
        self._shapes: dict[tuple[Expr, Level], Shapes | None] = {}

    def edits(self, fit: Tuning) -> Iterator[Edit]:
        terms = list(map(scale, fit.coefficients, fit.terms()))
        owners = np.array([*range(len(terms)), *fit.owners])
        everything, share = basis_of(fit.rows), 1 - self.rng.choice(STIFFNESS)
        beside = [partly(basis_of(fit.rows[owners != term]), everything, share) for term in range(len(terms))]
        self._forget()
        for place in self.places(terms):
            basis = math.sqrt(share) * everything if place.term is None else beside[place.term]
            yield from self._edits_at(place, fit.residual, everything, basis)
        yield from (Edit("rewrite", 0.0, write) for write in rewrites(add(*terms)))

    def _edits_at(self, place: Place, residual: Floats, everything: Floats, basis: Floats) -> Iterator[Edit]:
        """An added part leaves all constants free to follow, and a replaced one those in `basis`."""
        atoms, part, values = self._atoms_at(place.level), place.part, self.pool.evaluate(place.part, place.level)
        own, offset = place.response(np.stack([values, np.ones(len(values))], axis=1)).T
        added = partial(self._added, place, residual, everything)
        replaced = partial(self._replaced, place, residual + own, offset, basis)
        columns = place.response(atoms.values)
        if part == ONE or place.within not in ("add", "group"):
            yield from added("add", atoms, columns)
        if part == ONE:
            yield from self._raised(place, residual, everything)
        yield from replaced("factor" if part == ONE else "swap", atoms, columns)
        subject = place.beside if part == ONE else part
        for inner in [subject] * (part != ONE or is_opaque(subject)) + cores(subject, self.rng):
            if inner.dim == 1 and (shapes := self._shapes_of(inner, place.level)):
                columns = place.response(shapes.values)
                yield from replaced("echo" if part == ONE else "wrap" if inner == part else "reshape", shapes, columns)
                if part != ONE and place.within != "mul" and is_opaque(inner):
                    yield from added("echo", shapes, columns)

    def _added(
        self, place: Place, residual: Floats, basis: Floats, kind: str, atoms: Atoms | Shapes, columns: Floats
    ) -> Iterator[Edit]:
        """part + c * atom."""
        errors, numbers = fit_each(columns, residual, basis)
        scores = errors + self.thrift * (atoms.bulks + 0.5 + (place.part == ONE))
        for pick in _picks(scores, atoms, PER_PLACE):
            yield Edit(kind, scores[pick], partial(_write, place, place.part, numbers[pick], atoms, pick))

    def _raised(self, place: Place, residual: Floats, basis: Floats) -> Iterator[Edit]:
        """A factor value^c, which to first order is 1 + c * log(value)."""
        if bases := self.library.positive(place.level):
            logarithms = np.log(np.stack([self.pool.evaluate(base, place.level) for base in bases], axis=1))
            errors, numbers = fit_each(place.response(logarithms), residual, basis)
            for pick in _best(errors, 1):
                real = float(np.clip(numbers[pick], -LARGEST_STEP, LARGEST_STEP))
                for exponent in (real, round(real) or math.copysign(1, real)):
                    yield Edit("raise", errors[pick], partial(place.put, power(bases[pick], const(exponent))))

    def _replaced(
        self,
        place: Place,
        wanted: Floats,
        offset: Floats,
        basis: Floats,
        kind: str,
        atoms: Atoms | Shapes,
        columns: Floats,
    ) -> Iterator[Edit]:
        """c * atom or c * atom + d in the part's place."""
        (plain, alone), (shifted, beside), offsets = fit_each_with(offset, columns, wanted, basis)
        shifted += np.inf if place.part == ONE else 3 * self.thrift
        scores = np.minimum(plain, shifted) + self.thrift * (atoms.bulks - bulk(place.part))
        for pick in _picks(scores, atoms, self.reshapes // 2 if kind == "reshape" else 2 * PER_PLACE):
            number, rest = (beside[pick], offsets[pick]) if shifted[pick] < plain[pick] else (alone[pick], 0)
            yield Edit(kind, scores[pick], partial(_write, place, const(rest), number, atoms, pick))

    def _shapes_of(self, value: Expr, level: Level) -> Shapes | None:
        if (value, level) not in self._shapes:
            self._shapes[value, level] = self.library.shapes(value, level)
        return self._shapes[value, level]

    def _forget(self) -> None:
        kept = [key for key in self._shapes if not has_constants(key[0])]
        self._shapes = {key: self._shapes[key] for key in kept[-KEPT_SHAPES:]}
        for level in [
            level for level, atoms in self._atoms.items() if len(atoms.formulas) < len(self._all_atoms[level])
        ]:
            if self.rng.random() < 0.25:
                del self._atoms[level]

    def _atoms_at(self, level: Level) -> Atoms:
        if level not in self._atoms:
            if level not in self._all_atoms:
                self._all_atoms[level] = self.library.atoms(level)
            atoms = self._all_atoms[level]
            room = max(64, MOST_CELLS // max(self.pool.graphs.rows(level), len(self.pool.target)))
            if len(atoms) > room:  # the simplest are nearly always among them
                order = np.argsort([bulk(atom) + self.rng.gumbel() for atom in atoms])
                atoms = [atoms[place] for place in np.sort(order[:room])]
            values = np.stack([self.pool.evaluate(atom, level) for atom in atoms], axis=1)
            self._atoms[level] = Atoms(atoms, values, np.array([bulk(atom) for atom in atoms]))
        return self._atoms[level]


def _write(place: Place, rest: Expr, number: float, atoms: Atoms | Shapes, pick: int) -> Expr:
    return place.put(add(rest, scale(number, atoms.formula(pick))))


def _picks(scores: Floats, atoms: Atoms | Shapes, count: int) -> list[int]:
    """First guesses say little about a function, so more of those are tried, each with its best guess."""
    if isinstance(atoms, Atoms):
        return _best(scores, count)
    order = np.lexsort([scores, atoms.family])
    leaders = order[np.diff(atoms.family[order], prepend=-1) > 0]
    return leaders[_best(scores[leaders], 2 * count)].tolist()


def _best(scores: Floats, count: int) -> list[int]:
    best = np.argsort(scores, kind="stable")[:count]
    return best[scores[best] < np.inf].tolist()
