"""Trying hundreds of atoms in one place of a term at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.sparse import csc_array, csr_array

from graphlaw.formula.algebra import add, mul, rebuild, scale, split_power
from graphlaw.formula.error import typical_size
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.text import size
from graphlaw.formula.tree import AGGREGATORS, FUNCTIONS, OUTGOING, SPANS, Expr
from graphlaw.graphs.batch import Floats, Level

HOLE = "?"
NUDGE = 0.05  # of a summand tried inside a function: small, so that its column shows the slope


def hole(level: Level, dim: int = 1) -> Expr:
    return Expr("param", name=HOLE, level=level, dim=dim)


@dataclass(frozen=True)
class Site:
    """A term with a hole. Under a function the atom's scale matters, so it goes in at a typical size of 1."""

    template: Expr
    hole: Expr
    inner: bool = False


def sites(term: Expr, level: Level, evaluate: Evaluator) -> Iterator[Site]:
    """Every place where a factor can be added or replaced, or a summand added under a function."""
    factors = term.operands("mul")
    for place, factor in [(len(factors), None), *enumerate(factors)]:
        others = factors[:place] + factors[place + 1 :]
        if factor is None or factor.op != "const":
            gap = hole(level, 1 if factor is None else factor.dim)
            yield Site(mul(gap, *others), gap)
        for site in _sites_within(factor, level, evaluate) if factor is not None else ():
            yield Site(mul(site.template, *others), site.hole, site.inner)


def _sites_within(factor: Expr, level: Level, evaluate: Evaluator) -> Iterator[Site]:
    if not factor.args or factor.args[0].dim != factor.dim:
        return
    arg = factor.args[0]
    if factor.op in AGGREGATORS:
        found = list(sites(arg, SPANS[factor.name][0], evaluate))
        if factor.op == "max":
            found.append(_summand_site(arg, Level(SPANS[factor.name][0]), evaluate))
    elif factor.op == "sender" and arg.op in AGGREGATORS:
        found = [site for site in _sites_within(arg, Level.NODE, evaluate) if site.hole.level == Level.EDGE]
    elif factor.op in (*FUNCTIONS, "abs") or (factor.op == "pow" and (arg.args or split_power(factor)[1] != 2)):
        found = [_summand_site(arg, level, evaluate)]
        for place, part in enumerate(parts := arg.operands("add")):
            others = parts[:place] + parts[place + 1 :]
            found += [Site(add(site.template, *others), site.hole, True) for site in sites(part, level, evaluate)]
    else:
        return
    for site in found:
        yield Site(rebuild(factor, [site.template, *factor.args[1:]]), site.hole, site.inner)


def _summand_site(arg: Expr, level: Level, evaluate: Evaluator) -> Site:
    gap = hole(level, arg.dim)
    usual = typical_size(np.nan_to_num(evaluate(arg, arg.level), posinf=0.0, neginf=0.0))
    return Site(add(arg, scale(NUDGE * usual, gap)), gap, True)


@dataclass(frozen=True)
class Stack:
    """Atoms with their values as (atoms, components, rows). Atoms are adjacent in memory, for sparse products."""

    atoms: list[Expr]
    values: Floats
    sizes: Floats

    @classmethod
    def of(cls, atoms: list[Expr], level: Level, evaluate: Evaluator) -> "Stack":
        values = {atom: np.atleast_2d(evaluate(atom, level)) for atom in atoms}
        atoms = [atom for atom, own in values.items() if np.isfinite(own).any()]
        stacked = np.empty(
            (len(atoms), max([atom.dim for atom in atoms], default=1), evaluate.graphs.rows(level)), order="F"
        )
        for place, atom in enumerate(atoms):
            stacked[place] = values[atom]
        return cls(atoms, stacked, np.array([size(atom) + 1.0 for atom in atoms]))


class StackEvaluator(Evaluator):
    """Evaluates a template for every atom of a stack. What the hole does not touch is left to `base`."""

    def __init__(self, base: Evaluator, stack: Stack) -> None:
        super().__init__(base.graphs, {HOLE: stack.values})
        self._base, self._changed = base, frozenset([HOLE])

    def columns(self, template: Expr) -> Floats:
        """One column for each atom, laid out like `graphs.observed`."""
        with np.errstate(all="ignore"):
            values = self._at(template, self.graphs.target_level).T
        values = values if self.graphs.scored.all() else values[self.graphs.scored]
        return values.transpose(1, 0, 2).reshape(-1, values.shape[-1])

    def _compute(self, expr: Expr) -> Floats:
        if expr.op == "mul":
            # The factors without the hole are small, so they are multiplied first.
            return reduce(np.multiply, sorted((self._at(arg, expr.level) for arg in expr.args), key=np.ndim))
        if expr.op not in AGGREGATORS:
            return super()._compute(expr)
        rows, level = SPANS[expr.name]
        counts = self.graphs.counts(rows, level)
        starts = np.append(0, np.cumsum(counts))
        if expr.op == "max":
            values = self._at(expr.args[0], rows).T
            largest = np.zeros((len(counts), *values.shape[1:]))
            largest[counts > 0] = np.maximum.reduceat(values, starts[:-1][counts > 0])
            return largest.T
        *small, stack = sorted((self._at(factor, rows) for factor in expr.args[0].operands("mul")), key=np.ndim)
        share = np.repeat(1 / np.maximum(counts, 1), counts) if expr.op == "mean" else np.ones(starts[-1])
        weights = np.atleast_2d(reduce(np.multiply, small, share))
        shape = len(counts), starts[-1]
        if expr.name == OUTGOING:
            layout, index = csc_array, (self.graphs.sender, np.arange(starts[-1] + 1))
        else:
            layout, index = csr_array, (np.arange(starts[-1]), starts)
        sums = [
            layout((weights[part % len(weights)], *index), shape=shape) @ stack[:, part % stack.shape[1]].T
            for part in range(expr.dim)
        ]
        return np.stack(sums, axis=1).T
