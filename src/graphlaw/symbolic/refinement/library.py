"""The atoms that edits put into a formula: the plain ones, functions of them, and aggregates of both."""

from collections.abc import Collection

import numpy as np

from graphlaw.formula.algebra import aggregate, mul, scale
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import varies
from graphlaw.formula.tree import ONE, OUTGOING, SPAN_BETWEEN, Expr
from graphlaw.graphs.batch import Level
from graphlaw.symbolic.refinement.grammar import MOST_PAIRED, Grammar
from graphlaw.symbolic.refinement.shapes import Shapes, shapes_of

MOST_SHAPES = 22
ALIKE = 0.97  # the cosine between two shapes of which one is enough


class Library(Grammar):
    def __init__(self, evaluate: Evaluator, operators: Collection[str]) -> None:
        super().__init__(evaluate)
        self.operators = operators
        self._shaped: dict[Expr, list[Expr]] = {}
        self._positive: dict[Level, list[Expr]] = {}

    def positive(self, level: Level) -> list[Expr]:
        if level not in self._positive:
            values = [*self.simple(level), *(total for total in self.totals(level) if not total.variables())]
            self._positive[level] = [value for value in values if (self.evaluate(value, value.level) > 0).all()]
        return self._positive[level]

    def shapes(self, value: Expr, level: Level) -> Shapes | None:
        return shapes_of(value, level, self.evaluate, self.operators)

    def shaped(self, level: Level) -> list[Expr]:
        """A few functions of each scalar reading, which between them resemble all the others."""
        return [atom for value in self.readings(level) if value.dim == 1 for atom in self._few_shapes(value)]

    def atoms(self, level: Level) -> list[Expr]:
        """All that an edit may put in at this level."""
        atoms = [*self.plain(level), *self.pairs(level), *self.shaped(level)]
        if level == Level.NODE:
            sums = [total for total in self.totals(level) if total.dim == 1 and (total.op, total.name) == ("sum", "j")]
            atoms += [mul(own, total) for own in self.simple(level)[:MOST_PAIRED] for total in sums[:MOST_PAIRED]]
        for fine in [fine for fine in Level if fine > level]:
            simple = [atom for atom in (*self.simple(fine), *self.pairs(fine)) if atom.level == fine]
            shaped = [atom for atom in self.shaped(fine) if atom.level == fine]
            atoms += self._aggregates(fine, level, simple)
            atoms += [one for one in self._aggregates(fine, level, shaped) if one.op != "max" and one.name != OUTGOING]
            atoms += [aggregate("max", SPAN_BETWEEN[fine, level], scale(-1, atom)) for atom in self.simple(fine)]
        return [ONE, *(atom for atom in dict.fromkeys(atoms) if self._varies(atom))]

    def _few_shapes(self, value: Expr) -> list[Expr]:
        if value not in self._shaped:
            shapes, self._shaped[value] = self.shapes(value, value.level), []
            if shapes:
                with np.errstate(all="ignore"):
                    units = shapes.values / np.linalg.norm(shapes.values, axis=0)
                kept: list[int] = []
                for place in np.argsort(shapes.bulks, kind="stable"):
                    if varies(units[:, place]) and np.abs(units[:, place] @ units[:, kept]).max(initial=0) < ALIKE:
                        kept.append(place)
                self._shaped[value] = [shapes.formula(place) for place in kept[:MOST_SHAPES]]
        return self._shaped[value]
