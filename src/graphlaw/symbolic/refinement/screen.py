"""Trying hundreds of atoms in one place of a term at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array

from graphlaw.formula.algebra import mul, rebuild
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.text import size
from graphlaw.formula.tree import AGGREGATORS, OUTGOING, SPANS, Expr
from graphlaw.graphs.batch import Floats, Level

HOLE = "?"


def hole(level: Level, dim: int = 1) -> Expr:
    return Expr("param", name=HOLE, level=level, dim=dim)


@dataclass(frozen=True)
class Site:
    """A term with a hole."""

    template: Expr
    hole: Expr


def sites(term: Expr, level: Level) -> Iterator[Site]:
    """Every place where a factor can be added or replaced, also within aggregations."""
    factors = term.operands("mul")
    for place, factor in [(len(factors), None), *enumerate(factors)]:
        others = factors[:place] + factors[place + 1 :]
        if factor is None or factor.op != "const":
            gap = hole(level, 1 if factor is None else factor.dim)
            yield Site(mul(gap, *others), gap)
        for site in _sites_within(factor) if factor is not None else ():
            yield Site(mul(site.template, *others), site.hole)


def _sites_within(factor: Expr) -> Iterator[Site]:
    if factor.op in AGGREGATORS:
        found = sites(factor.args[0], SPANS[factor.name][0])
    elif factor.op == "sender":
        found = _sites_within(factor.args[0])
    else:
        return
    yield from (Site(rebuild(factor, [site.template]), site.hole) for site in found)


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
        layout: Any
        if expr.name == OUTGOING:
            layout, index = csc_array, (self.graphs.sender, np.arange(starts[-1] + 1))
        else:
            layout, index = csr_array, (np.arange(starts[-1]), starts)
        sums = [
            layout((weights[part % len(weights)], *index), shape=shape) @ stack[:, part % stack.shape[1]].T
            for part in range(expr.dim)
        ]
        return np.stack(sums, axis=1).T
