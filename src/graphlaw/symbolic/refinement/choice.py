"""Choosing among the search's models, on more training data and on validation data."""

import math
from contextlib import suppress

import numpy as np
import pandas as pd

from graphlaw.formula.error import noise_scale, relative_error
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.rounding import blur, rounded
from graphlaw.formula.text import size, to_text
from graphlaw.formula.tree import Expr, FormulaError
from graphlaw.graphs.batch import Floats, Graphs
from graphlaw.monitor import Monitor
from graphlaw.symbolic.refinement.measures import has_constants
from graphlaw.symbolic.refinement.selection import Model, Pool, symbol_price
from graphlaw.symbolic.refinement.tuning import tuned

FRONT_LENGTH = 12
REFUTING = 3.0  # standard errors


class Jury:
    def __init__(self, pool: Pool, validation: Graphs, pilot: Expr, monitor: Monitor) -> None:
        self.pool, self.monitor, self.dim = pool, monitor, validation.target_dim
        self._held_out, self._observed = Evaluator(validation), validation.observed
        # One noise model for both parts, so that their misses add up.
        guesses = [pool.evaluate.guess(pilot), self._held_out.guess(pilot)]
        scale = noise_scale(np.concatenate(guesses), np.concatenate([pool.graphs.observed, self._observed]))
        self._scale, self._train_scale = scale[len(pool.target) :], scale[: len(pool.target)]
        self.rows = len(scale)
        # Further terms could fit the rounding of a node's parameters, which is the same in every snapshot.
        self._floor = max(blur(pilot, pool.evaluate, self._train_scale), blur(pilot, self._held_out, self._scale))
        self._misses: dict[Model, Floats] = {}

    def front(
        self, found: list[tuple[Expr, ...]], best: tuple[Expr, ...], constants: list[Expr]
    ) -> tuple[pd.DataFrame, Model]:
        """The table of the front, and its winner."""
        pool = self.pool
        # More data can carry terms that the small sample could not, and can expose others.
        pool.offer([*constants, *(term for terms in found for term in terms)])
        models = [*map(pool.fit, [constants, *found]), refitted := tuned(pool, pool.fit(best))]
        models += pool.descend(refitted, pool.price)
        if any(map(has_constants, best)) and refitted.score(0) > math.log(pool.exact_bound):
            # Inner constants bend to make up for an offset, which then shows only if they move with it.
            models += [tuned(pool, pool.fit([*refitted.terms, *constants]))]
        # Finishing costs more than all else here, so only the best model at each of a few prices gets it.
        prices = [*np.geomspace(symbol_price(self.rows), 1.0, FRONT_LENGTH), 100.0]
        picked = dict.fromkeys([models[0], *(min(models, key=lambda one: self.length(one, dear)) for dear in prices)])
        fitted = [model if self.monitor.out_of_time() else tuned(pool, model, 8) for model in picked]
        scores = self._scores(sorted(fitted, key=lambda model: model.costs.sum()))
        formulas = {model: self.finished(model) for model in scores}
        table = pd.DataFrame(
            [(to_text(one), size(one), self.error(one), scores[model]) for model, one in formulas.items()],
            columns=["formula", "size", "error", "score"],
        )
        return pareto(table.sort_values("score").drop_duplicates("formula")), min(scores, key=lambda one: scores[one])

    def length(self, model: Model, price: float) -> float:
        """The description length for each row, on training and validation data together."""
        training = model.residual * self.pool.tolerance / self._train_scale
        squares = training @ training + self._held_out_misses(model) @ self._held_out_misses(model)
        error = math.log(max(float(squares) / self.rows, self._floor**2)) / 2 if math.isfinite(squares) else math.inf
        return error + price * model.costs.sum()

    def error(self, formula: Expr) -> float:
        return relative_error(self._held_out.guess(formula), self._observed)

    def finished(self, model: Model) -> Expr:
        with suppress(FormulaError):
            return rounded(model.formula(self.dim), self.pool.graphs, self.pool.tolerance)
        return model.formula(self.dim)

    def _held_out_misses(self, model: Model) -> Floats:
        if model not in self._misses:
            with np.errstate(all="ignore"):
                misses = (self._observed - self._held_out.guess(model.formula(self.dim))) / self._scale
            self._misses[model] = np.nan_to_num(misses, nan=1e100).clip(-1e100, 1e100)
        return self._misses[model]

    def _scores(self, models: list[Model]) -> dict[Model, float]:
        """Going from short to long, a model that validation data refutes gets an infinite score."""
        scores, leader = {}, models[0]
        for model in models:
            scores[model] = self.length(model, symbol_price(self.rows))
            if scores[model] < scores[leader]:
                if self._is_refuted(model, leader):
                    scores[model] = math.inf
                else:
                    leader = model
        return scores

    def _is_refuted(self, longer: Model, shorter: Model) -> bool:
        """Validation data neither pays for the longer model nor agrees with what it adds.

        Validation data alone would often be blind: late in a trajectory, many forms give the same values.
        """
        misses, before = self._held_out_misses(longer), self._held_out_misses(shorter)
        floor = len(misses) * self._floor**2
        gain = math.log((before @ before + floor) / (misses @ misses + floor)) / 2
        if gain > symbol_price(len(misses)) * (longer.costs.sum() - shorter.costs.sum()):
            return False
        added = before - misses
        return bool(abs(added @ misses) > REFUTING * np.linalg.norm(added) * math.sqrt(np.mean(misses**2)))


def pareto(table: pd.DataFrame) -> pd.DataFrame:
    """The winner, and the rows that beat all shorter ones."""
    table = table.sort_values(["size", "error", "formula"])
    beats = table["error"] < table["error"].cummin().shift(fill_value=math.inf)
    return table[beats | (table["score"] == table["score"].min())].reset_index(drop=True)
