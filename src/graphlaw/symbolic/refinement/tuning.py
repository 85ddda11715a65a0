"""Fitting the constants inside terms, while their coefficients follow by least squares (variable projection)."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from scipy.linalg.lapack import dposv

from graphlaw.formula.tree import Expr, FormulaError
from graphlaw.graphs.batch import Floats
from graphlaw.symbolic.refinement.measures import has_constants
from graphlaw.symbolic.refinement.selection import Model, Pool
from graphlaw.symbolic.refinement.terms import normalised

RIDGE = 1e-13
FIRST_DAMPING = 1e-4


class Tuning:
    """Levenberg-Marquardt a few steps at a time, so that of many candidates the hopeless can be dropped early.

    Call it with floating-point warnings off. Terms that are undefined have infinite `squares`.
    """

    def __init__(self, pool: Pool, terms: Sequence[Expr]) -> None:
        self.pool = pool
        self._programs = [pool.compile(term, pool.graphs.target_level) for term in terms]
        self.owners = [place for place, program in enumerate(self._programs) for _ in program.start]
        self.squares, self._damping, self._finished = math.inf, FIRST_DAMPING, not self.owners
        self._move_to(np.array([number for program in self._programs for number in program.start]))

    def terms(self) -> list[Expr]:
        numbers = iter(self.numbers)
        return [program.write(numbers) for program in self._programs]

    def promise(self) -> float:
        """The squares that a full step would leave if the terms were linear in their constants."""
        if self._finished or self.squares == math.inf:
            return self.squares
        return max(self.squares - float(self._solve(1e-7) @ self._pull), 1e-4 * self.squares)

    def advance(self, steps: int) -> "Tuning":
        count = len(self._programs)
        for _ in range(steps):
            if self._finished or self.squares == math.inf:
                break
            before = self.squares
            step = self._solve(self._damping)[count:] / (self._lengths[count:] * self.coefficients[self.owners])
            if self._move_to(self.numbers + step):
                self._finished = self.squares > (1 - 1e-4) * before or self.squares < 1e-29 * len(self.residual)
                self._damping /= 30
            else:
                self._damping = max(30 * self._damping, 1e-7)
                self._finished = self._damping > 1e3
        return self

    def _solve(self, damping: float) -> Floats:
        system = self._gram.copy()
        system.flat[len(self._programs) * (len(system) + 1) :: len(system) + 1] += damping
        return dposv(system, self._pull)[1]

    def _move_to(self, numbers: Floats) -> bool:
        """Take these constants if they fit better."""
        pool, count = self.pool, len(self._programs)
        rows = np.empty((count + len(numbers), *pool.graphs.target.shape))
        source, place = iter(numbers), count
        for term, program in enumerate(self._programs):
            rows[term], slopes = program.run(source)
            for slope in slopes:
                rows[place] = slope
                place += 1
        rows = (rows[..., pool.graphs.scored] if pool.is_masked else rows).reshape(len(rows), -1) / pool.tolerance
        gram = rows @ rows.T
        if not math.isfinite(gram.trace()):
            if not math.isfinite(gram[:count, :count].trace()):
                return False
            rows = np.where(np.abs(rows) < 1e100, rows, 0.0)  # a root has no slope at 0
            gram = rows @ rows.T
        lengths = np.sqrt(gram.diagonal()) + 1e-150
        gram /= lengths * lengths[:, None]
        gram.flat[:: len(gram) + 1] = 1 + RIDGE
        coefficients, residual = np.zeros(count), pool.target
        for _ in range(2):  # the second pass recovers the digits that normal equations lose
            change = dposv(gram[:count, :count], rows[:count] @ residual / lengths[:count])[1] / lengths[:count]
            coefficients, residual = coefficients + change, residual - change @ rows[:count]
            if (squares := float(residual @ residual)) > 1e-6:
                break
        if not squares < self.squares:
            return False
        self.numbers, self.coefficients, self.residual, self.squares = numbers, coefficients, residual, squares
        self.rows, self._gram, self._lengths, self._pull = rows, gram, lengths, rows @ residual / lengths
        return True


def tuned(pool: Pool, model: Model, steps: int = 15) -> Model:
    """The model with its inner constants fitted too."""
    loose = [term for term in model.terms if has_constants(term)]
    if loose:
        with suppress(FormulaError), np.errstate(all="ignore"):
            tuning = Tuning(pool, model.terms).advance(steps)
            if tuning.squares < model.squares * (1 - 1e-9):
                better = pool.fit(map(normalised, tuning.terms()))
                return better if better.squares < model.squares else model
    return model
