"""From seeds, or from nothing, to a Pareto front of finished formulas."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np
import pandas as pd

from graphlaw.formula.algebra import axis
from graphlaw.formula.error import noise_scale, relative_error, tolerance
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.readings import hops_of
from graphlaw.formula.simplify import simplify
from graphlaw.formula.text import TextWriter, size
from graphlaw.formula.tree import ONE, OPERATORS, Expr, FormulaError
from graphlaw.graphs.batch import Graphs, Level
from graphlaw.graphs.sampling import sample
from graphlaw.graphs.split import Split
from graphlaw.monitor import Monitor
from graphlaw.symbolic.refinement.choice import Jury
from graphlaw.symbolic.refinement.explore import NOISY, Explorer
from graphlaw.symbolic.refinement.leverage import telling_first
from graphlaw.symbolic.refinement.measures import cost
from graphlaw.symbolic.refinement.reshaping import FINE, Reshaper
from graphlaw.symbolic.refinement.rivals import rivals
from graphlaw.symbolic.refinement.selection import Pool
from graphlaw.symbolic.refinement.terms import LONGEST_EXPANDED, as_vector, simpler, terms_of

# Target values, and nodes and edges, in the samples of each step.
EDITING_SAMPLE = 400, 4000
SEARCH_SAMPLE = 1000, 12_000
POLISHING_SAMPLE = 4000, 30_000
JUDGING_SAMPLE = 10_000, 200_000
NOISY_JUDGING_SAMPLE = 30_000, 400_000
EDGES_A_NODE = 3  # an edge target needs so many times the rows to show as many nodes
POLISHING = 5, 14.0  # rounds, and work
MOST_SEEDS = 1000
LONGEST_SEED = 100


@dataclass(frozen=True)
class Effort:
    rounds: int
    patience: int  # rounds without progress after which the rest is taken for noise
    work: float  # in seconds of a usual core, but counted, so that a seed fixes the result
    grow: bool = True  # else terms only come from the seeds
    operators: Collection[str] = OPERATORS


@dataclass(frozen=True)
class Refined:
    front: pd.DataFrame  # shortest first: `formula`, `size`, validation `error`, and the `score` that the least of wins
    rounds: pd.DataFrame | None = None  # the best formula so far, whenever it changed
    rivals: tuple[Expr, ...] = ()
    settled: bool = False  # the winner is exact and no mere series
    work: float = 0.0

    @property
    def winner(self) -> pd.Series:
        return self.front.iloc[self.front["score"].argmin()]


def refine(data: Split, seeds: Iterable[Expr], effort: Effort, seed: int, monitor: Monitor) -> Refined:
    rng, dim = np.random.default_rng(seed), data.train.target_dim

    train, limits = data.train, JUDGING_SAMPLE

    def part(limits: tuple[int, int], hops: int = 2) -> Graphs:
        return sample(train, limits[0] * (EDGES_A_NODE if train.target_level == Level.EDGE else 1), limits[1], hops)

    def pool(graphs: Graphs, pilot: Expr | None = None) -> Pool:
        observed = graphs.observed
        scale = tolerance(observed) if pilot is None else noise_scale(Evaluator(graphs).guess(pilot), observed)
        return Pool(graphs, scale, effort.operators)

    def editing(first: Expr) -> Reshaper:
        return Reshaper(pool(part(EDITING_SAMPLE, hops_of(first))), rng)

    explorer = Explorer(pool(part(SEARCH_SAMPLE)), editing if effort.grow else None, rng, monitor)
    constants = [ONE] if dim == 1 else [axis(place, dim) for place in range(dim)]
    explorer.pool.offer([*constants, *_seed_terms(seeds, data.train)])
    explorer.run(effort.rounds, effort.patience, effort.work)
    work = explorer.work
    leaders = list(map(explorer.formula, explorer.leaders))
    pilot = explorer.formula(explorer.best())
    if effort.grow and explorer.models[explorer.best()][0] > NOISY and explorer.best() and not monitor.out_of_time():
        # More rows, weighted by the noise that the first search has laid bare, tell forms apart that it could not.
        train, limits = telling_first(train, pilot), NOISY_JUDGING_SAMPLE
        found, larger = (
            list(map(explorer.formula, explorer.front())),
            pool(part(POLISHING_SAMPLE, hops_of(pilot)), pilot),
        )
        explorer = Explorer(larger, lambda _: Reshaper(larger, rng, FINE), rng, monitor)
        explorer.polish(found, *POLISHING)
        leaders += map(explorer.formula, explorer.leaders)
        pilot = explorer.formula(explorer.best())

    hops = hops_of(pilot)
    jury = Jury(pool(part(limits, hops), pilot), sample(data.validation, *JUDGING_SAMPLE, hops), pilot, monitor)
    front, winner = jury.front(explorer.front(), explorer.best(), constants)
    close = sorted(explorer.models, key=lambda terms: explorer.score(terms, explorer.pool.price))
    others = () if monitor.out_of_time() else rivals(jury, winner, close)
    settled = explorer.is_settled() and winner.is_sharp(jury.pool.exact_bound)
    return Refined(front, _rounds(leaders, explorer.pool.evaluate), others, settled, work)


def _rounds(leaders: list[Expr], evaluate: Evaluator) -> pd.DataFrame:
    rows = []
    for _, same in groupby(enumerate(leaders, 1), key=lambda entry: entry[1]):
        step, formula = next(same)
        error = relative_error(evaluate.guess(formula), evaluate.graphs.observed)
        rows.append((step, TextWriter(4).whole(short := simplify(formula), 0), size(short), error))
    return pd.DataFrame(rows, columns=["round", "formula", "size", "error"])


def _seed_terms(formulas: Iterable[Expr], graphs: Graphs) -> list[Expr]:
    terms: dict[Expr, None] = {}
    for formula in formulas:
        with suppress(FormulaError):
            terms |= dict.fromkeys(terms_of(formula))
    terms |= dict.fromkeys([whole for term in terms for whole in as_vector(term, graphs.schema)])
    shortest = [term for term in sorted(terms, key=cost)[:MOST_SEEDS] if cost(term) <= LONGEST_SEED]
    relatives = (other for term in shortest if cost(term) <= LONGEST_EXPANDED for other in simpler(term))
    return [*shortest, *islice(relatives, 4 * MOST_SEEDS)]
