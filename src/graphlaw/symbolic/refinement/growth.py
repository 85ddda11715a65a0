"""Growing new terms: a beam search that adds or replaces one atom at a time."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from graphlaw.formula.algebra import substitute
from graphlaw.formula.text import size
from graphlaw.formula.tree import Expr, FormulaError
from graphlaw.graphs.batch import Level
from graphlaw.symbolic.refinement.grammar import Grammar
from graphlaw.symbolic.refinement.screen import Site, Stack, StackEvaluator, hole, sites
from graphlaw.symbolic.refinement.selection import Model, Pool
from graphlaw.symbolic.refinement.terms import normalised

DEPTH = 4
BEAM = 8
PER_SITE = 8
KEPT = 40  # of each depth's terms, for the pool
MOST_CELLS = 12_000_000  # in one stack; with more atoms, each round draws its own share
LONGEST_TERM = 30


class Growth:
    def __init__(self, pool: Pool, rng: np.random.Generator, grammar: type[Grammar] = Grammar) -> None:
        self.pool, self.rng, self.evaluate = pool, rng, pool.evaluate
        self.level = pool.graphs.target_level
        self.grammar = grammar(pool.evaluate)
        self._atoms: dict[tuple[bool, Level], list[Expr]] = {}
        self._stacks: dict[tuple[bool, Level], Stack] = {}

    def propose(self, model: Model, price: float, daring: float) -> list[Expr]:
        """The terms that would help `model` most, best first. `daring` lets chance pick the paths to follow."""

        def luck() -> float:
            return daring * self.rng.gumbel()

        self._stacks = {
            key: own for key, own in self._stacks.items() if len(self._atoms[key]) <= self._capacity(key[1])
        }
        holes = {level: hole(level, self.pool.graphs.target_dim) for level in Level}
        roots = self.grammar.roots(holes)
        places = [Site(root, next(node for node in root.walk() if node.op == "param")) for root in roots]
        places += [site for term in (*model.terms, *self.grammar.carriers()) for site in self._sites(term)]
        found: dict[Expr, float] = {}
        tried = set()
        for _ in range(DEPTH):
            options = []
            for site in places:
                if site not in tried:
                    tried.add(site)
                    options += [(*option, site) for option in self._screen(site, model, price)]
            fresh: dict[Expr, float] = {}
            for score, atom, site in sorted(options, key=lambda option: option[0] - luck()):
                with suppress(FormulaError):
                    term = normalised(substitute(site.template, {site.hole: atom}))
                    if term not in found and term not in model.terms and size(term) <= LONGEST_TERM:
                        fresh.setdefault(term, score)
                if len(fresh) == KEPT:
                    break
            found |= fresh
            beam = sorted(fresh, key=lambda term: fresh[term] - luck())[:BEAM]
            places = [site for term in beam for site in self._sites(term)]
        return sorted(found, key=lambda term: found[term])

    def _sites(self, term: Expr) -> list[Site]:
        with suppress(FormulaError):
            return list(sites(term, self.level))
        return []

    def _screen(self, site: Site, model: Model, price: float) -> Iterator[tuple[float, Expr]]:
        stack = self._stack(site.hole.dim > 1, site.hole.level)
        if stack.atoms:
            columns = StackEvaluator(self.evaluate, stack).columns(site.template)
            with np.errstate(all="ignore"):
                weighted = columns / self.pool.tolerance[:, None]
            scores = model.scores_with(weighted, stack.sizes + size(site.template), price).min(axis=0)
            best = np.argsort(scores, kind="stable")[:PER_SITE]
            yield from ((float(scores[place]), stack.atoms[place]) for place in best if scores[place] < np.inf)

    def _stack(self, of_vectors: bool, level: Level) -> Stack:
        key, grammar = (of_vectors, level), self.grammar
        if key not in self._atoms:
            self._atoms[key] = (
                grammar.vectors(level) if of_vectors else grammar.plain(level) + grammar.signed_pairs(level)
            )
        if key not in self._stacks:
            atoms = self._atoms[key]
            if len(atoms) > self._capacity(level):
                atoms = [atoms[place] for place in np.sort(self.rng.permutation(len(atoms))[: self._capacity(level)])]
            self._stacks[key] = Stack.of(atoms, level, self.evaluate)
        return self._stacks[key]

    def _capacity(self, level: Level) -> int:
        return max(16, MOST_CELLS // max(self.pool.graphs.rows(level), 1))
