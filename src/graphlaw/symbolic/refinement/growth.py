"""Growing new terms: a beam search that adds or replaces one atom at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from graphlaw.formula.algebra import scale, split_coefficient, substitute
from graphlaw.formula.error import typical_size
from graphlaw.formula.text import size
from graphlaw.formula.tree import AGGREGATORS, ONE, Expr, FormulaError
from graphlaw.graphs.batch import Level
from graphlaw.symbolic.refinement.grammar import Grammar
from graphlaw.symbolic.refinement.screen import Site, Stack, StackEvaluator, hole, sites
from graphlaw.symbolic.refinement.selection import Model, Pool
from graphlaw.symbolic.refinement.terms import cost, has_constants, normalised, outline
from graphlaw.symbolic.refinement.tuning import tuned_beside

DEPTH = 4
BEAM = 8
INNER_BEAM = 3  # of the beam, the terms that may also change under a function
PER_SITE = 8
TUNED = 12  # of each depth's terms
THRIFT = 0.1
KEPT = 40  # of each depth's terms, for the pool
MOST_CELLS = 12_000_000  # in one stack; with more atoms, each round draws its own share
LONGEST_TERM = 30


@dataclass(frozen=True)
class Proposal:
    score: float
    term: Expr
    origin: Expr | None  # the model's term that it grew from


class Growth:
    def __init__(self, pool: Pool, rng: np.random.Generator) -> None:
        self.pool, self.rng, self.evaluate = pool, rng, pool.evaluate
        self.level = pool.graphs.target_level
        self.grammar = Grammar(pool.evaluate)
        self.work = 0  # screened values: a budget that, unlike time, is the same on every machine
        self._atoms: dict[tuple[str, Level], list[Expr]] = {}
        self._stacks: dict[tuple[str, Level], Stack] = {}
        self._parts: list[Expr] = []

    def propose(self, model: Model, price: float, shaped: bool, daring: float) -> list[Proposal]:
        """The terms that would help `model` most, best first. `daring` lets chance pick the paths to follow."""

        def luck() -> float:
            return daring * self.rng.gumbel()

        self._start_round(model)
        holes = {level: hole(level, self.pool.graphs.target_dim) for level in Level}
        roots = self.grammar.roots(holes)
        places: list[tuple[Site, Expr | None]] = [
            (Site(root, next(node for node in root.walk() if node.op == "param")), None) for root in roots
        ]
        places += [(site, term) for term in model.terms for site in self._sites(term)]
        found: dict[str, Proposal] = {}
        tried = set()
        for _ in range(DEPTH):
            options = []
            for site, origin in places:
                if site not in tried:
                    tried.add(site)
                    options += [(*option, site, origin) for option in self._screen(site, model, price, shaped)]
            fresh: dict[str, Proposal] = {}
            for score, atom, site, origin in sorted(options, key=lambda option: option[0] - luck()):
                with suppress(FormulaError):
                    term = normalised(substitute(site.template, {site.hole: atom}))
                    if outline(term) not in found and term not in model.terms and size(term) <= LONGEST_TERM:
                        fresh.setdefault(outline(term), Proposal(score, term, origin))
                if len(fresh) == KEPT:
                    break
            # First guesses of inner constants say little, so cheap terms get tuned ahead of those that fit best.
            loose = [key for key, one in fresh.items() if has_constants(one.term)]
            for key in sorted(loose, key=lambda key: fresh[key].score + THRIFT * cost(fresh[key].term) - luck())[
                :TUNED
            ]:
                fresh[key] = self._tuned(fresh[key], model, price)
            found |= fresh
            beam = sorted(fresh.values(), key=lambda one: one.score - luck())[:BEAM]
            places = [
                (site, one.origin)
                for rank, one in enumerate(beam)
                for site in self._sites(one.term)
                if rank < INNER_BEAM or not site.inner
            ]
        return sorted(found.values(), key=lambda proposal: proposal.score)

    def _tuned(self, proposal: Proposal, model: Model, price: float) -> Proposal:
        origin = proposal.origin
        beside = self.pool.fit(set(model.terms) - {origin}) if origin is not None and has_constants(origin) else model
        (term,) = tuned_beside(self.pool, beside, [proposal.term], steps=8)
        with np.errstate(all="ignore"):
            column = self.evaluate.guess(term) / self.pool.tolerance
        score = float(model.scores_with(column[:, None], np.array([cost(term)]), price).min())
        return Proposal(score, term, origin) if score < proposal.score else proposal

    def _sites(self, term: Expr) -> list[Site]:
        with suppress(FormulaError):
            return list(sites(term, self.level, self.evaluate))
        return []

    def _start_round(self, model: Model) -> None:
        """The model's own products and aggregates become values that functions can be taken of."""
        nodes = [node for term in model.terms for node in term.walk() if node.dim == 1]
        parts = [split_coefficient(node)[1] for node in nodes if node.op in ("mul", *AGGREGATORS)]
        self._parts = sorted({part for part in parts if part.args}, key=lambda part: (size(part), part.key))[:6]
        for key in list(self._stacks):
            if key[0] == "parts" or len(self._atoms[key]) > self._capacity(key[1]):
                del self._stacks[key]

    def _screen(self, site: Site, model: Model, price: float, shaped: bool) -> Iterator[tuple[float, Expr]]:
        if site.inner:
            kinds = ["inner"] * (shaped and site.hole.dim == 1)
        else:
            kinds = ["vectors"] if site.hole.dim > 1 else ["plain", *["shaped", "parts"] * shaped]
        for kind in kinds:
            stack = self._stack(kind, site.hole.level)
            if stack.atoms and (site.hole.dim == stack.atoms[0].dim):
                columns = StackEvaluator(self.evaluate, stack).columns(site.template)
                self.work += stack.values.size + columns.size
                with np.errstate(all="ignore"):
                    weighted = columns / self.pool.tolerance[:, None]
                scores = model.scores_with(weighted, stack.sizes + size(site.template), price).min(axis=0)
                best = np.argsort(scores, kind="stable")[:PER_SITE]
                yield from ((float(scores[place]), stack.atoms[place]) for place in best if scores[place] < np.inf)

    def _stack(self, kind: str, level: Level) -> Stack:
        if (kind, level) not in self._stacks:
            if kind == "parts" or (kind, level) not in self._atoms:
                self._atoms[kind, level] = self._list(kind, level)
            atoms = self._atoms[kind, level]
            if len(atoms) > self._capacity(level):
                atoms = [atoms[place] for place in np.sort(self.rng.permutation(len(atoms))[: self._capacity(level)])]
            self._stacks[kind, level] = Stack.of(atoms, level, self.evaluate)
        return self._stacks[kind, level]

    def _list(self, kind: str, level: Level) -> list[Expr]:
        grammar = self.grammar
        if kind == "parts":
            return [atom for part in self._parts if part.level <= level for atom in grammar.shapes(part)]
        if kind == "inner":
            atoms = [atom for atom in grammar.plain(level) if size(atom) <= 5 and atom != ONE]
            return [ONE, *(scale(1 / typical_size(self.evaluate(atom, atom.level)), atom) for atom in atoms)]
        return {"vectors": grammar.vectors, "plain": grammar.plain, "shaped": grammar.shaped}[kind](level)

    def _capacity(self, level: Level) -> int:
        return max(16, MOST_CELLS // max(self.pool.graphs.rows(level), 1))
