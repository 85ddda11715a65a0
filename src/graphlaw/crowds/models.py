"""The models of a person's acceleration. All are fitted by least squares, and chosen on validation data."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from graphlaw.crowds.rollout import misses_by_block
from graphlaw.crowds.scene import SCHEMA, both_ways, scene
from graphlaw.flow.batches import Batch, to_array
from graphlaw.flow.search import shape_of
from graphlaw.flow.skeleton import full_flow
from graphlaw.flow.training import Trainer
from graphlaw.formula.constants import bind, fit_constants, free_constants
from graphlaw.formula.error import r_squared
from graphlaw.formula.evaluate import Constants, Evaluator
from graphlaw.formula.parse import parse
from graphlaw.formula.readings import hops_of
from graphlaw.formula.text import TextWriter, size, to_text
from graphlaw.formula.tree import Expr
from graphlaw.graphs.batch import Column, Floats, Graphs, Level
from graphlaw.graphs.reading import Reading
from graphlaw.graphs.sampling import around, head
from graphlaw.graphs.split import Split
from graphlaw.monitor import Monitor
from graphlaw.repeatable import repeatable
from graphlaw.settings import PRINTED, REPAIRED, Settings
from graphlaw.stages import Study

NEAR, FAR = 2.0, 5.0  # m; A.4's radius is the larger
FITTING_SAMPLE = 40_000, 2_500_000  # target values, and nodes and edges
FITTING_STEPS = 30
HIDDEN_SIZE = 8
RECIPES = (
    replace(PRINTED, final_steps=6000, learning_rate=0.003),
    replace(PRINTED, final_steps=2500, learning_rate=0.005),
    replace(REPAIRED, final_steps=2500, learning_rate=0.005),
)

_DRIVE = "drive * heading_i - drag * vel_i + push * exp(-fall * gap_i) * wall_i"
_AFTER = "(r_ij * n_ij - horizon * (vel_j - vel_i))"
_MINOR = f"sqrt((r_ij + |{_AFTER}|)^2 - horizon^2 * |vel_j - vel_i|^2 + 0.01)"
_ELLIPSE = f"exp(-B * {_MINOR} / 2) * (r_ij + |{_AFTER}|) / (2 * {_MINOR}) * (n_ij + {_AFTER} / |{_AFTER}|)"
_PAPER = f"{_DRIVE} + sum_j((A + C * sign(vn_ij)) * exp(-B * r_ij) * n_ij + dodge * t_ij)"
SOCIAL_FORCES = {
    "social_force": f"{_DRIVE} + sum_j(A * exp(-B * r_ij) * n_ij)",  # A.4
    "social_force_view": f"{_DRIVE} + sum_j((A + C * ahead_ij) * exp(-B * r_ij) * n_ij)",  # Helbing and Molnár 1995
    "social_force_ellipse": f"{_DRIVE} + sum_j((A + C * ahead_ij) * {_ELLIPSE})",  # Johansson et al. 2007
}
# Helbing et al. 2000. Without it, a gain might only come from the feature `crowd`.
SOCIAL_FORCES["social_force_herd"] = f"{SOCIAL_FORCES['social_force_ellipse']} + herd * crowd_i"
PAPER_FORMULAS = {"one_way": f"{_PAPER} + herd * crowd_i", "two_way": _PAPER}
STARTS = {"drive": 0.2, "drag": 0.2, "push": 0.3, "fall": 5.0, "A": 0.03, "B": 2.0, "C": 0.1}
STARTS |= {"horizon": 1.0, "dodge": 0.001, "herd": 0.1}


@dataclass(frozen=True)
class Model:
    name: str
    radius: float
    accelerate: Callable[[Graphs], Floats]  # [2, people]
    validation_r2: float
    formula: Expr | None = None


def given_models(people: pd.DataFrame, flow: str) -> Iterator[Model]:
    """Those that have a form already, each at the better of two radii. `people` holds no test run."""
    splits = {radius: _split(people, radius, 0) for radius in (NEAR, FAR)}
    yield _of_formula("constant_velocity", parse("[0, 0]", SCHEMA), NEAR, splits[NEAR])
    for name, text in (SOCIAL_FORCES | {"paper": PAPER_FORMULAS[flow]}).items():
        free = parse(text, SCHEMA, STARTS)
        start: Constants = {key: value for key, value in STARTS.items() if key in free.parameters}
        fitted = []
        for radius, data in splits.items():
            fitted.append(_of_formula(name, bind(free, start := _fitted(free, start, data)), radius, data))
        yield max(fitted, key=lambda model: model.validation_r2)


def learned_models(people: pd.DataFrame, seed: int, effort: float) -> Iterator[Model]:
    """Those that get only the features. An `effort` below 1 shortens `pooled` and training, and leaves `refine` out."""
    data = _split(people, NEAR, seed)
    reading = Reading("acc", Column(Level.NODE, ("acc_x", "acc_y")), SCHEMA, "directed")
    for method in ("refine", "pooled") if effort >= 1 else ("pooled",):
        study = Study(reading, data, Settings(method, seed=seed, threads=1, engine_effort=effort), Monitor())
        free, start = free_constants(parse(study.fine_tune(None).winner["formula"], SCHEMA))
        yield _of_formula(method, bind(free, _fitted(free, start, data)), NEAR, data)
    trainers = (Trainer(data, recipe, seed, Monitor()) for recipe in RECIPES)
    yield max((_of_network(trainer, data, effort) for trainer in trainers), key=lambda model: model.validation_r2)


def _split(people: pd.DataFrame, radius: float, seed: int) -> Split:
    """The test runs are scored elsewhere, so validation data takes their place."""
    rng, turned, parts = np.random.default_rng(seed), both_ways(people), []
    for part in ("train", "validation"):
        graphs = scene(turned[turned["part"] == part], radius)
        parts.append(graphs.take(rng.permutation(np.unique(graphs.node_graph[graphs.scored]))))
    return Split(parts[0], parts[1], parts[1])


def _fitted(free: Expr, start: Constants, data: Split) -> Constants:
    train = head(data.train, *FITTING_SAMPLE)
    train = train if hops_of(free) > 1 else around(train, np.flatnonzero(train.scored), hops=1)
    with threadpool_limits(1):
        return fit_constants(free, start, train, 1.0, FITTING_STEPS)


def _of_formula(name: str, formula: Expr, radius: float, data: Split) -> Model:
    r2 = r_squared(Evaluator(data.validation).guess(formula), data.validation.observed)
    return Model(name, radius, lambda graphs: Evaluator(graphs)(formula), r2, formula)


def _of_network(trainer: Trainer, data: Split, effort: float) -> Model:
    raw, level, dim, _ = shape_of(data.train)
    steps = max(1, round(trainer.training.final_steps * effort))
    network, scaling = trainer.train(full_flow(1, raw, level, dim, HIDDEN_SIZE), steps), trainer.scaling

    def accelerate(graphs: Graphs) -> Floats:
        with torch.no_grad(), repeatable(0):
            return to_array(network(Batch(graphs, scaling))[network.flow.output.name]) * scaling.target_scale

    guess = data.validation.at_scored(accelerate(data.validation))
    return Model("network", NEAR, accelerate, r_squared(guess, data.validation.observed))


def tested(models: Iterable[Model], test: pd.DataFrame) -> pd.DataFrame:
    """Each model's misses on the test runs, by block."""
    tables = []
    for model in models:
        about: dict[str, Any] = {"model": model.name, "radius": model.radius, "validation_r2": model.validation_r2}
        if (formula := model.formula) is not None:
            rounded = TextWriter(2).equation("acc", Level.NODE, formula)
            about |= {"formula": to_text(formula), "rounded": rounded, "size": size(formula)}
        tables.append(misses_by_block(test, model.accelerate, model.radius).assign(**about))
    return pd.concat(tables, ignore_index=True)
