"""The last fit of a formula's constants, on all of the training data, and their standard errors."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.sparse import csr_array

from graphlaw.formula.algebra import substitute
from graphlaw.formula.constants import bind, fit_constants, free_constants, slopes, thresholds
from graphlaw.formula.error import EXACT, noise_scale, relative_error, tolerance
from graphlaw.formula.evaluate import Constants, Evaluator
from graphlaw.formula.readings import hops_of
from graphlaw.formula.rounding import blur, snap_by_covariance
from graphlaw.formula.text import to_text
from graphlaw.formula.tree import ONE, Expr, param
from graphlaw.graphs.batch import Graphs, Ints, Level
from graphlaw.graphs.sampling import sample
from graphlaw.graphs.split import FEWEST_UNITS

ROUNDING_SAMPLE = 10_000, 200_000  # target values, and nodes and edges; enough where the misses are only rounding
MOST_SLOPES = 60_000_000  # rows times constants in one fit; past that, a sample
STEPS = 3  # the search has already come close
DEPENDENT = 1e-6  # the least part of a constant's effect that no other constant can have


@dataclass(frozen=True)
class Estimate:
    """`formula` is `template` with `parameters` put in. A threshold or a redundant constant has the error NaN."""

    formula: Expr
    template: Expr
    parameters: dict[str, float]
    standard_errors: dict[str, float]


def estimate(formula: Expr, train: Graphs, refit: bool = True) -> Estimate:
    free, start = free_constants(formula)
    guess = Evaluator(train).guess(formula)
    small = sample(train, *ROUNDING_SAMPLE, hops_of(formula))
    floor = max(EXACT / 2, blur(formula, Evaluator(small), tolerance(small.observed)))
    if not refit or relative_error(guess, train.observed) < floor:
        return _described(formula, small)
    if len(guess) * len(start) > MOST_SLOPES:
        train = sample(train, MOST_SLOPES // len(start), MOST_SLOPES // len(start), hops_of(formula))
        scale = noise_scale(Evaluator(train).guess(formula), train.observed)
    else:
        scale = noise_scale(guess, train.observed)
    # Whole numbers that the search settled on stay, or every factor of 1 would come back as 0.9993.
    loose = {name: value for name, value in start.items() if not float(value).is_integer()}
    if loose and np.isfinite(guess).all():
        held = bind(free, {name: value for name, value in start.items() if name not in loose})
        fitted = fit_constants(held, loose, train, scale, STEPS)
        formula = bind(held, snap_by_covariance(held, fitted, train, scale))
    return _described(formula, train)


def standard_errors(
    template: Expr, constants: Constants, graphs: Graphs, unwritten: Collection[str] = ()
) -> dict[str, float]:
    """Sandwich estimates, which allow for uneven noise and for rows of one system or snapshot erring together.

    `unwritten` constants come last, and count as fixed where the others can stand in for them.
    """
    evaluate, found = Evaluator(graphs), dict.fromkeys(constants, np.nan)
    guess = evaluate.changing(constants).guess(template)
    if not constants or not np.isfinite(guess).all():
        return found
    scale = noise_scale(guess, graphs.observed)
    effects = slopes(template, constants, evaluate, scale)
    lengths = np.linalg.norm(effects, axis=1)
    effects /= np.maximum(lengths, 1e-300)[:, None]
    kept = list(np.flatnonzero(lengths > 0))[: len(guess) - 1]
    while kept:
        triangle = np.asarray(np.linalg.qr(effects[kept].T, mode="r"))
        if not (dependent := np.abs(triangle.diagonal()) < DEPENDENT).any():
            break
        del kept[int(dependent.argmax())]
    if not kept:
        return found
    inverse = solve_triangular(triangle, np.eye(len(kept)))
    misses, units = (graphs.observed - guess) / scale, _units(graphs)
    pulls = csr_array((misses, (units, np.arange(len(units))))) @ effects[kept].T
    count = len(np.unique(units))
    together = np.square(inverse @ inverse.T @ pulls.T).sum(axis=1) * count / max(count - 1, 1)
    # Few units make the sandwich too small by chance, so independent rows set the least.
    apart = np.square(inverse).sum(axis=1) * (misses @ misses) / (len(misses) - len(kept))
    names = list(constants)
    spread = np.sqrt(np.maximum(together, apart)) / lengths[kept]
    dropped = [place for place, name in enumerate(names) if place not in kept and name not in unwritten]
    entangled = (np.abs(inverse @ inverse.T @ effects[kept] @ effects[dropped].T) > 1e-3).any(axis=1)
    # Between two rows a threshold moves freely, which no slope shows.
    steps = thresholds(template)
    known = zip(kept, spread, entangled, strict=True)
    return found | {names[place]: float(one) for place, one, loose in known if not loose and names[place] not in steps}


def _described(formula: Expr, train: Graphs) -> Estimate:
    free, start = free_constants(formula)
    start = {name: value for name, value in start.items() if name in free.parameters}  # a zero vector has no factor
    # A factor of 1 is not written, and gets no name. It is free all the same, unless written numbers stand in for it.
    written = [name for name in start if start[name] != 1 or _is_written(free, name)]
    text = to_text(free)
    written.sort(key=lambda name: next(re.finditer(rf"\b{name}\b", text)).start())
    errors = standard_errors(free, {name: start[name] for name in (*written, *start)}, train, start.keys() - written)
    stem = "c" + "_" * any(name[1:].isdigit() for name in train.columns if name.startswith("c"))
    names = {name: f"{stem}{place}" for place, name in enumerate(written, 1)}
    template = substitute(free, {param(name): param(names[name]) if name in names else ONE for name in start})
    parameters = {new: float(start[old]) for old, new in names.items()}
    return Estimate(formula, template, parameters, {new: errors[old] for old, new in names.items()})


def _is_written(free: Expr, name: str) -> bool:
    return not any(node.op == "mul" and param(name) in node.args for node in free.walk())


def _units(graphs: Graphs) -> Ints:
    """For each observed value, the largest independent unit that there are enough of."""
    rows = np.flatnonzero(graphs.scored)
    snapshots = graphs.owner(graphs.target_level, Level.GRAPH)[rows]
    options = (graphs.system[snapshots], snapshots)
    units = next((one for one in options if np.count_nonzero(np.bincount(one)) >= FEWEST_UNITS), rows)
    return np.tile(units, graphs.target_dim)
