"""The stages of discovery. Each takes tables and gives a table; the workflow keeps them as Parquet in between."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from threadpoolctl import threadpool_limits

from graphlaw.flow.skeleton import found_flow
from graphlaw.formula.parse import parse
from graphlaw.graphs.assemble import assemble
from graphlaw.graphs.reading import Reading, understand
from graphlaw.graphs.sampling import head
from graphlaw.graphs.split import Split, split
from graphlaw.graphs.tables import Data, read_tables
from graphlaw.law import Law
from graphlaw.monitor import Monitor
from graphlaw.settings import Settings
from graphlaw.symbolic import cascade
from graphlaw.symbolic.engines import open_engine
from graphlaw.symbolic.refinement.refine import refine
from graphlaw.verdict import judge

if TYPE_CHECKING:
    from graphlaw.flow.training import Trainer

ROUNDS = 14  # of refinement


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
    def _trainer(self) -> "Trainer":
        from graphlaw.flow.training import Trainer

        return Trainer(self.data, self.settings.training, self.settings.seed, self.monitor)

    def search(self, store: Path | None = None) -> pd.DataFrame:
        """Stage 1: the trace of the search for a flow. `store` shares trained candidates between searches."""
        from graphlaw.flow.candidates import Candidates
        from graphlaw.flow.search import Search

        with Candidates(self._trainer, store, self.settings.threads) as candidates:
            return Search(candidates, self.settings.penalty).run(self.settings.method)

    def symbolize(self, trace: pd.DataFrame) -> pd.DataFrame:
        """Stage 2: a front of formulas for each component of the flow that `trace` ends in."""
        from graphlaw.symbolic.symbolize import symbolize

        with open_engine(self.settings, self.monitor) as engine:
            return symbolize(self._trainer, found_flow(trace), engine, self.settings)

    def fine_tune(self, components: pd.DataFrame | None, earlier: pd.DataFrame | None = None) -> pd.DataFrame:
        """The front of whole formulas, from the components' fronts and from an earlier front."""
        settings = self.settings
        # The matrices are small, and one thread adds up in one order on every machine.
        with threadpool_limits(1):
            if not settings.training.repaired:
                assert components is not None
                return cascade.fine_tune(self.data, components, settings.penalty, self.monitor)
            texts = [] if components is None else list(components["formula"][components["is_term"]])
            starts = [] if earlier is None else list(earlier["formula"])
            seeds = [parse(text, self.reading.variables) for text in (*starts, *texts)]
            return refine(self.data, seeds, ROUNDS, settings.method == "auto", settings.seed, self.monitor)

    def conclude(self, front: pd.DataFrame, trace: pd.DataFrame | None, components: pd.DataFrame | None) -> Law:
        """The law with the best score, judged on the test data."""
        front = front.assign(chosen=front.index == front["score"].idxmin())
        expr = parse(front["formula"][front["chosen"]].item(), self.reading.variables)
        origin = {name: getattr(self.settings, name) for name in ("method", "engine", "seed", "penalty")}
        origin |= {"flow": None if trace is None else str(found_flow(trace)), "cut_short": self.monitor.cut_short}
        tables: dict[str, Any] = {"front": front, "trace": trace, "components": components}
        judgement = asdict(judge(expr, self.data))
        return Law(
            expr,
            self.reading.for_law(expr.variables(), head(self.data.train, 1000, 100_000)),
            origin=origin,
            **judgement,
            **tables,
        )
