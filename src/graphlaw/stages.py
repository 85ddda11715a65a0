"""The stages of discovery. Each takes tables and gives a table; the workflow keeps them as Parquet in between."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd
from threadpoolctl import threadpool_limits

from graphlaw.estimate import estimate
from graphlaw.flow.skeleton import found_flow
from graphlaw.formula.parse import parse
from graphlaw.formula.text import TextWriter
from graphlaw.graphs.assemble import assemble
from graphlaw.graphs.batch import Floats, Graphs
from graphlaw.graphs.reading import Reading, understand
from graphlaw.graphs.sampling import head
from graphlaw.graphs.split import Split, split
from graphlaw.graphs.tables import Data, read_tables
from graphlaw.law import Law
from graphlaw.monitor import Monitor
from graphlaw.settings import Settings
from graphlaw.symbolic import cascade
from graphlaw.symbolic.engines import open_engine
from graphlaw.symbolic.refinement.pooling import pooled
from graphlaw.symbolic.refinement.refine import Effort, Refined, refine
from graphlaw.verdict import judge

if TYPE_CHECKING:
    from graphlaw.flow.training import Trainer

FIRST = Effort(rounds=42, patience=4, work=65)
SECOND = Effort(rounds=28, patience=28, work=80)  # less what FIRST took; a network has shown that there is more to find
SEEDED = Effort(rounds=14, patience=14, work=0, grow=False)


class NetworkErrors(NamedTuple):
    validation: float
    test: float


@dataclass(frozen=True)
class Study:
    """One data set under one set of settings. torch is only imported by the stages that train."""

    reading: Reading
    data: Split
    settings: Settings
    monitor: Monitor

    @classmethod
    def open(cls, data: Data, target: str, settings: Settings, monitor: Monitor | None = None, **how: Any) -> "Study":
        """`how` holds `directed`, `connect` and `vectors`."""
        tables = read_tables(data)
        reading = understand(tables, target, **how)
        return cls(reading, split(assemble(tables, reading).graphs, settings.seed), settings, monitor or Monitor())

    @cached_property
    def trainer(self) -> "Trainer":
        from graphlaw.flow.training import Trainer

        return Trainer(self.data, self.settings.training, self.settings.seed, self.monitor)

    def search(self, store: Path | None = None) -> pd.DataFrame:
        """Stage 1: the trace of the search for a flow. `store` shares trained candidates between searches."""
        from graphlaw.flow.candidates import Candidates
        from graphlaw.flow.search import Search

        with Candidates(self.trainer, store, self.settings.threads) as candidates:
            return Search(candidates, self.settings.penalty).run(self.settings.method)

    def symbolize(self, trace: pd.DataFrame) -> pd.DataFrame:
        """Stage 2: a front of formulas for each component of the flow that `trace` ends in."""
        from graphlaw.symbolic.symbolize import symbolize

        with open_engine(self.settings, self.monitor) as engine:
            return symbolize(self.trainer, found_flow(trace), engine, self.settings)

    def fine_tune(self, components: pd.DataFrame | None, earlier: Refined | None = None) -> Refined:
        """The front of whole formulas, from the components' fronts and from an earlier front."""
        settings = self.settings
        # The matrices are small, and one thread adds up in one order on every machine.
        with threadpool_limits(1):
            if not settings.training.repaired:
                assert components is not None
                return Refined(cascade.fine_tune(self.data, components, settings.penalty, self.monitor))
            if settings.method == "pooled":
                return pooled(self.data, settings.seed, settings.operators, settings.engine_effort, self.monitor)
            texts = [] if components is None else list(components["formula"][components["is_term"]])
            starts = [] if earlier is None else list(earlier.front["formula"])
            seeds = [parse(text, self.reading.variables) for text in (*starts, *texts)]
            effort = SEEDED if settings.method == "flow" else FIRST if earlier is None else SECOND
            effort = replace(effort, work=effort.work - (earlier.work if earlier else 0), operators=settings.operators)
            return refine(self.data, seeds, effort, settings.seed + (earlier is not None), self.monitor)

    def survey(self) -> NetworkErrors:
        """How well one unpruned network does, which shows whether a formula has left anything to find."""
        from graphlaw.flow.search import unpruned_flow

        training = self.settings.training
        network = self.trainer.train(unpruned_flow(self.trainer.scaling.sample), 2 * training.search_steps)
        return NetworkErrors(self.trainer.error(network), self.trainer.test_error(network))

    def network(self, trace: pd.DataFrame | None) -> Callable[[Graphs], Floats]:
        """The trained network of the flow that `trace` ends in, or else the unpruned one, as a function of graphs."""
        from graphlaw.flow.batches import Batch, to_array
        from graphlaw.flow.search import unpruned_flow

        scaling = self.trainer.scaling
        flow = unpruned_flow(scaling.sample) if trace is None else found_flow(trace)
        network = self.trainer.train(flow, self.settings.training.final_steps)
        return lambda graphs: to_array(network.guess(Batch(graphs, scaling)))

    def conclude(
        self,
        refined: Refined,
        trace: pd.DataFrame | None = None,
        components: pd.DataFrame | None = None,
        survey: NetworkErrors | None = None,
    ) -> Law:
        """The law with the best score, fitted on all training data and judged on the test data."""
        front = refined.front.assign(chosen=refined.front.index == refined.winner.name)
        expr = parse(refined.winner["formula"], self.reading.variables)
        with threadpool_limits(1):
            found = estimate(expr, self.data.train, self.settings.training.repaired and not self.monitor.cut_short)
            judgement = judge(found.formula, self.data)
        origin = {name: getattr(self.settings, name) for name in ("method", "engine", "seed", "penalty")}
        origin |= {"flow": None if trace is None else str(found_flow(trace)), "cut_short": self.monitor.cut_short}
        networks = [survey] if survey else []
        if components is not None and len(components):
            networks += [NetworkErrors(*components[["network_error", "network_test_error"]].iloc[0])]
        rivals = refined.rivals * (judgement.verdict != "none")
        equation = partial(TextWriter().equation, self.reading.target, self.reading.target_column.level)
        return Law(
            found.formula,
            self.reading.for_law(found.formula.variables(), head(self.data.train, 1000, 100_000)),
            **vars(judgement),
            origin=origin | {"operators": list(self.settings.operators)},
            parameters=found.parameters,
            front=front,
            trace=trace,
            components=components,
            rounds=refined.rounds,
            template=equation(found.template),
            standard_errors=found.standard_errors,
            rivals=tuple(map(equation, rivals)),
            network_error=min(networks).test if networks else None,
        )
