"""The result of a run: a formula, how its data was read, and how well it holds."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.latex import LatexWriter
from graphlaw.formula.python import to_python
from graphlaw.formula.text import TextWriter, size
from graphlaw.formula.tree import AGGREGATORS, Expr
from graphlaw.graphs.assemble import Assembly, assemble
from graphlaw.graphs.batch import Floats, Graphs, Level
from graphlaw.graphs.reading import Reading
from graphlaw.graphs.tables import Data, read_tables
from graphlaw.outputs import predicted_table, result_folder

TABLES = ("front", "trace", "components", "rounds", "predictions")
MOST_PRINTED = 10  # constants

log = logging.getLogger("graphlaw")


@dataclass(frozen=True, eq=False, repr=False)
class Law:
    """The errors and `r2` are measured on test data. `origin` says how the law was found."""

    expr: Expr
    reading: Reading
    verdict: str
    error: float
    constant_error: float
    r2: float
    origin: Mapping[str, Any] = field(default_factory=dict)
    parameters: Mapping[str, float] = field(default_factory=dict)  # the constants, by their names in `template`
    front: pd.DataFrame | None = None
    trace: pd.DataFrame | None = None
    components: pd.DataFrame | None = None
    rounds: pd.DataFrame | None = None
    predictions: pd.DataFrame | None = None
    template: str | None = None
    standard_errors: Mapping[str, float] = field(default_factory=dict)
    rivals: tuple[str, ...] = ()
    network_error: float | None = None

    @property
    def formula(self) -> str:
        return self._equation(TextWriter())

    @property
    def size(self) -> int:
        return size(self.expr)

    def show(self, format: str = "text") -> str:
        """The law as `text`, `latex` or `python`."""
        if format == "python":
            return to_python(self.expr, self.reading.target_column.level, self.reading.variables)
        if format not in ("text", "latex"):
            raise InputError(f"unknown format {format!r}: choose from text, latex, python")
        return self._equation(LatexWriter() if format == "latex" else TextWriter())

    def assemble(self, data: Data) -> Assembly:
        """Other data, read as the law's own was."""
        tables, level = read_tables(data), self.reading.target_column.level
        self.reading.check_dimensions(tables)
        sums_edges = any(node.name != "i" and node.op in AGGREGATORS for node in self.expr.walk())
        return assemble(tables, self.reading, with_target=False, with_edges=sums_edges or level == Level.EDGE)

    def guess(self, graphs: Graphs) -> Floats:
        return Evaluator(graphs)(self.expr)

    def predict(self, data: Data, out: str | PathLike[str] | None = None) -> pd.DataFrame:
        """The keys and the target of each row, in the input's order. `out` names a CSV or Parquet file."""
        table = predicted_table(self.reading, self.assemble, self.guess, data, out)
        values = table.iloc[:, -self.reading.target_column.dim :].to_numpy()
        if undefined := int((~np.isfinite(values)).any(axis=1).sum()):
            log.warning("the law has no finite value in %d of %d rows", undefined, len(table))
        return table

    def save(self, folder: str | PathLike[str]) -> None:
        """Write law.json, report.html and the tables. An earlier result there is replaced whole, or not at all."""
        from graphlaw.report.page import render
        from graphlaw.storage import to_json

        with result_folder(folder, {name: getattr(self, name) for name in TABLES}) as scratch:
            (scratch / "law.json").write_text(to_json(self), encoding="utf-8")
            (scratch / "report.html").write_text(render(self), encoding="utf-8")

    def __str__(self) -> str:
        network = "" if self.network_error is None else f", a network: {self.network_error:.3g}"
        errors = f"held-out error {self.error:.3g} (a constant: {self.constant_error:.3g}{network}), R² {self.r2:.4g}"
        lines = [self.formula, *self._constants(), f"{self.verdict}: {errors}"]
        lines += [f"fits as well: {rival}" for rival in self.rivals]
        return "\n".join(lines + ["cut short by the time limit"] * bool(self.origin.get("cut_short")))

    def _constants(self) -> list[str]:
        """Those that the user named, and those of a found law that noise leaves uncertain."""
        given = self.origin.get("method") == "fit"
        if not given and (self.verdict != "approximate" or not 0 < len(self.parameters) <= MOST_PRINTED):
            return []
        shown = {} if self.verdict == "exact" else self.standard_errors
        errors = {
            name: " (no standard error)" if np.isnan(error) else f" ± {error:.2g}" for name, error in shown.items()
        }
        lines = [f"{name} = {value!r}{errors.get(name, '')}" for name, value in self.parameters.items()]
        return lines if given else [f"that is, {self.template}", *(f"  {line}" for line in lines)]

    def __repr__(self) -> str:
        return f"<Law {self.formula} ({self.verdict})>"

    def _equation(self, writer: TextWriter) -> str:
        return writer.equation(self.reading.target, self.reading.target_column.level, self.expr)
