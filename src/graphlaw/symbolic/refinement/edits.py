"""Single edits of a formula. Thousands are ranked to first order, by linear algebra; few are ever written out."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from graphlaw.formula.algebra import add, aggregate, power, rebuild, scale, split_coefficient, substitute
from graphlaw.formula.tree import AGGREGATORS, FUNCTIONS, ONE, OUTGOING, Expr, const
from graphlaw.graphs.batch import Floats, Level
from graphlaw.symbolic.refinement.grammar import Grammar
from graphlaw.symbolic.refinement.jets import is_opaque
from graphlaw.symbolic.refinement.places import Place, Places
from graphlaw.symbolic.refinement.selection import Pool
from graphlaw.symbolic.refinement.shapes import OFF_ROUND, Shapes
from graphlaw.symbolic.refinement.terms import bulk, has_constants, is_round
from graphlaw.symbolic.refinement.tuning import Tuning

PER_PLACE = 3
# How much a term's own constants resist following an edit. If they were free, they would undo every one.
STIFFNESS = (0.5, 0.02, 0.002)
LARGEST_STEP = 3.3  # in an exponent
MOST_LEAVES = 3
RESHAPED = 3  # inner parts of a place that a new function is tried on
THRIFT = 0.05  # what a unit of bulk must gain in log error
MOST_CELLS = 1_500_000  # in one level's atoms; with more, each formula gets its own share


@dataclass(frozen=True)
class Edit:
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
    def __init__(self, pool: Pool, grammar: Grammar, rng: np.random.Generator, grain: float) -> None:
        self.thrift = grain * THRIFT
        self.pool, self.grammar, self.rng, self.places = pool, grammar, rng, Places(pool)
        self._all_atoms: dict[Level, list[Expr]] = {}
        self._atoms: dict[Level, Atoms] = {}
        self._shapes: dict[tuple[Expr, Level], Shapes | None] = {}

    def edits(self, fit: Tuning) -> Iterator[Edit]:
        terms = list(map(scale, fit.coefficients, fit.terms()))
        owners = np.array([*range(len(terms)), *fit.owners])
        everything = _basis(fit.rows)
        follow = math.sqrt(1 - self.rng.choice(STIFFNESS))
        beside = {place: _following(fit.rows[owners != place], everything, follow) for place in range(len(terms))}
        beside[None] = follow * everything
        self._forget()
        for place in self.places(terms):
            atoms, part = self._atoms_at(place.level), place.part
            columns = place.response(atoms.values)
            if part == ONE or place.within not in ("add", "group"):
                yield from self._added("add", place, atoms, columns, fit.residual, everything)
            if part == ONE:
                yield from self._raised(place, fit.residual, everything)
            own, offset = place.response(np.stack([self.pool.evaluate(part, place.level), self._ones(place)], 1)).T
            replaced = partial(self._replaced, place, fit.residual + own, offset, beside[place.term])
            yield from replaced("factor" if part == ONE else "swap", atoms, columns)
            subject = place.beside if part == ONE else part
            for inner in [subject] * (part != ONE or is_opaque(subject)) + self._cores(subject):
                if inner.dim == 1 and (shapes := self._shapes_of(inner, place.level)):
                    columns = place.response(shapes.values)
                    yield from replaced(
                        "echo" if part == ONE else "wrap" if inner == part else "reshape", shapes, columns
                    )
                    if part != ONE and place.within != "mul" and is_opaque(inner):
                        yield from self._added("echo", place, shapes, columns, fit.residual, everything)
        whole = add(*terms)
        for variant in _simple_changes(whole):
            yield Edit("simple", 0.0, variant)

    def _added(
        self, kind: str, place: Place, atoms: Atoms | Shapes, columns: Floats, residual: Floats, basis: Floats
    ) -> Iterator[Edit]:
        """part + c * atom, with all the formula's constants free to follow."""
        residual = residual - (basis @ residual) @ basis
        new, pull = _new_lengths(columns, basis), residual @ columns
        scores = _log_error(residual @ residual, pull * pull / new) + self.thrift * (
            atoms.bulks + 0.5 + (place.part == ONE)
        )
        for pick in _picks(scores, atoms, PER_PLACE):
            write = partial(_write, place, place.part, pull[pick] / new[pick], atoms, pick)
            yield Edit(kind, scores[pick], write)

    def _raised(self, place: Place, residual: Floats, basis: Floats) -> Iterator[Edit]:
        """A factor value^c, which to first order is 1 + c * log(value)."""
        bases = self.grammar.positive(place.level)
        if bases:
            columns = place.response(np.log(np.stack([self.pool.evaluate(base, place.level) for base in bases], 1)))
            residual = residual - (basis @ residual) @ basis
            new, pull = _new_lengths(columns, basis), residual @ columns
            scores = _log_error(residual @ residual, pull * pull / new) + 2 * self.thrift
            for pick in _best(scores, 1):
                exponent = float(np.clip(pull[pick] / new[pick], -LARGEST_STEP, LARGEST_STEP))
                for power_of in {exponent, round(exponent) or math.copysign(1, exponent)}:
                    yield Edit("raise", scores[pick], partial(place.put, power(bases[pick], const(power_of))))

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
        """c * atom or c * atom + d in the part's place. The constants follow as far as `basis` lets them."""
        free_wanted, free_offset = (one - (basis @ one) @ basis for one in (wanted, offset))
        new, pull, total = _new_lengths(columns, basis), free_wanted @ columns, free_wanted @ wanted
        length = free_offset @ offset + 1e-300
        along, level = free_offset @ columns / length, free_offset @ wanted / length
        new_beside, pull_beside = new - along * along * length, pull - along * level * length
        new_beside[new_beside < 1e-10 * new] = np.nan
        plain = _log_error(total, pull * pull / new)
        shifted = _log_error(total, level * level * length + pull_beside * pull_beside / new_beside) + 3 * self.thrift
        shifted += np.inf if place.part == ONE else 0.0
        scores = np.minimum(plain, shifted) + self.thrift * (atoms.bulks - bulk(place.part) * (place.part != ONE))
        for pick in _picks(scores, atoms, PER_PLACE * (6 if self.thrift < THRIFT and kind == "reshape" else 2)):
            with_offset = shifted[pick] < plain[pick]
            number = pull_beside[pick] / new_beside[pick] if with_offset else pull[pick] / new[pick]
            rest = const((level - number * along[pick]) if with_offset else 0)
            yield Edit(kind, scores[pick], partial(_write, place, rest, number, atoms, pick))

    def _ones(self, place: Place) -> Floats:
        return np.ones(self.pool.graphs.rows(place.level))

    def _cores(self, part: Expr) -> list[Expr]:
        """What the part is a function of: other functions of that may fit better."""
        found = []
        while not is_opaque(part) and part.op not in (*AGGREGATORS, "sender"):
            inner = [arg for arg in part.args if arg.op != "const"]
            if len(inner) > 1:
                found += [add(*inner)] if part.op == "add" and len(inner) < len(part.args) else []
                leaves = [leaf for leaf in dict.fromkeys(_leaves(part)) if leaf.dim == 1]
                found += [leaves[self.rng.integers(len(leaves))]] if 0 < len(leaves) <= MOST_LEAVES else []
                break
            part = inner[0]
            if part.op not in ("add", "mul") or sum(arg.op != "const" for arg in part.args) > 1:
                found.append(split_coefficient(part)[1])
        found = [core for core in dict.fromkeys(found) if core.dim == 1]
        return found[: RESHAPED - 1] + found[RESHAPED - 1 :][-1:]

    def _shapes_of(self, value: Expr, level: Level) -> Shapes | None:
        if (value, level) not in self._shapes:
            self._shapes[value, level] = self.grammar.shapes(value, level)
        return self._shapes[value, level]

    def _forget(self) -> None:
        kept = [key for key in self._shapes if not has_constants(key[0])]
        self._shapes = {key: self._shapes[key] for key in kept[-40:]}
        for level in [
            level for level, atoms in self._atoms.items() if len(atoms.formulas) < len(self._all_atoms[level])
        ]:
            if self.rng.random() < 0.25:
                del self._atoms[level]

    def _atoms_at(self, level: Level) -> Atoms:
        if level not in self._atoms:
            if level not in self._all_atoms:
                self._all_atoms[level] = self.grammar.library(level)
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


def _leaves(expr: Expr) -> Iterator[Expr]:
    if is_opaque(expr) or expr.op in (*AGGREGATORS, "sender"):
        yield from [expr] * (expr.op != "const")
    else:
        for arg in expr.args:
            yield from _leaves(arg)


def _simple_changes(expr: Expr, put: Callable[[Expr], Expr] = lambda new: new) -> Iterator[Callable[[], Expr]]:
    """Dropping a summand, another aggregator, moving one out of a function, and rounding or freeing a power."""
    if is_opaque(expr):
        return
    if expr.op in AGGREGATORS and expr.name != OUTGOING:
        for op in AGGREGATORS[: 2 + (expr.dim == 1)]:
            yield from [lambda op=op: put(aggregate(op, expr.name, expr.args[0]))] * (op != expr.op)
    if expr.op in (*FUNCTIONS, "abs", "pow"):
        for node in dict.fromkeys(node for node in expr.walk() if node.op in AGGREGATORS and node.name != OUTGOING):
            yield from [partial(_hoisted, put, expr, node)] * (node.level == expr.level and node.op != "max")
    if expr.op == "pow" and (exponent := expr.args[1]).op == "const":
        other = exponent.value * OFF_ROUND if is_round(exponent) else round(2 * exponent.value) / 2
        yield lambda: put(power(expr.args[0], const(other)))
    for place, arg in enumerate(expr.args):
        before, after = expr.args[:place], expr.args[place + 1 :]
        if expr.op == "add":
            yield lambda others=before + after: put(add(*others))
        yield from _simple_changes(arg, lambda new, a=before, b=after: put(rebuild(expr, [*a, new, *b])))


def _hoisted(put: Callable[[Expr], Expr], function: Expr, inner: Expr) -> Expr:
    """f(mean(u)) as mean(f(u)), which it resembles."""
    return put(aggregate(inner.op, inner.name, substitute(function, {inner: inner.args[0]})))


def _basis(rows: Floats) -> Floats:
    """Orthonormal rows that span `rows`."""
    rows = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-150)
    basis, sizes, _ = np.linalg.svd(rows.T, full_matrices=False)
    return basis.T[sizes > 1e-7]


def _following(others: Floats, everything: Floats, follow: float) -> Floats:
    """A basis in which other terms follow an edit freely, and the edited term's own constants nearly so."""
    free = _basis(others)
    own, sizes, _ = np.linalg.svd((everything - (everything @ free.T) @ free).T, full_matrices=False)
    return np.vstack([free, follow * own.T[sizes > 0.5]])


def _new_lengths(columns: Floats, basis: Floats) -> Floats:
    """The squared length of what each column adds to the basis; NaN where that is rounding."""
    whole, inside = np.einsum("ij,ij->j", columns, columns), basis @ columns
    new = whole - np.einsum("ij,ij->j", inside, inside)
    return np.where(new > 1e-12 * whole, new, np.nan)


def _log_error(total: float, explained: Floats) -> Floats:
    return np.nan_to_num(np.log(np.maximum(total - explained, 1e-12 * total)) / 2, nan=np.inf, posinf=np.inf)


def _picks(scores: Floats, atoms: Atoms | Shapes, count: int) -> np.ndarray:
    """First guesses say little about a function, so more of those are tried, each with its best guess."""
    if isinstance(atoms, Atoms):
        return _best(scores, count)
    order = np.lexsort([scores, atoms.family])
    leaders = order[np.diff(atoms.family[order], prepend=-1) > 0]
    return leaders[_best(scores[leaders], 2 * count)]


def _best(scores: Floats, count: int) -> np.ndarray:
    best = np.argsort(scores, kind="stable")[:count]
    return best[scores[best] < np.inf]
