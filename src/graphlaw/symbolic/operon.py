"""Operon, the default engine."""

import math
from collections.abc import Sequence

from pyoperon.sklearn import SymbolicRegressor

from graphlaw.monitor import Monitor
from graphlaw.settings import Settings
from graphlaw.symbolic.engines import Problem

EVALUATIONS = 250_000
LONGEST = 20  # nodes in a tree; each variable carries its own weight
# Operon has no sign, but can write it as x / |x|.
SPELLING = {"sign": "abs"}


class Operon:
    def __init__(self, settings: Settings, monitor: Monitor) -> None:
        self.settings, self.monitor = settings, monitor

    def __call__(self, problems: Sequence[Problem]) -> list[list[str]]:
        return [self._solve(one) for one in self.monitor.track(problems, "regressing components", len(problems))]

    def _solve(self, problem: Problem) -> list[str]:
        if self.monitor.out_of_time():
            return []
        functions = [SPELLING.get(function, function) for function in problem.functions]
        seconds = self.monitor.seconds_left()
        regressor = SymbolicRegressor(
            allowed_symbols=",".join(["add", "sub", "mul", "div", "constant", "variable", *functions]),
            objectives=["r2", "length"],
            optimizer_iterations=3,
            max_length=LONGEST,
            population_size=500,
            max_evaluations=round(EVALUATIONS * self.settings.engine_effort),
            n_threads=self.settings.threads,
            max_time=math.ceil(seconds) if seconds < math.inf else None,
            random_state=problem.seed + 1,  # 0 would ask for a random seed
        ).fit(problem.inputs.T, problem.output)
        self.monitor.out_of_time()
        trees = [solution["tree"] for solution in regressor.pareto_front_]
        return list(dict.fromkeys(regressor.get_model_string(tree, 9, problem.names) for tree in trees))
