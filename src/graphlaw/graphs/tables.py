"""The four tables of a data set: finding, checking and writing them."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from graphlaw.errors import InputError
from graphlaw.files import check_writable, staged, staged_file
from graphlaw.graphs.batch import Floats
from graphlaw.graphs.delimited import read_csv

KEYS = {
    "nodes": ("graph", "time", "node"),
    "edges": ("graph", "time", "source", "target"),
    "graphs": ("graph", "time"),
    "static": ("graph", "node"),
}
OPTIONAL_KEYS = ("graph", "time")
SUFFIXES = (".parquet", ".csv")

Data = str | PathLike[str] | pd.DataFrame | Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Table:
    """A table with its keys set apart from its other columns."""

    name: str
    keys: pd.DataFrame
    cells: pd.DataFrame

    def describe_row(self, row: int) -> str:
        return ", ".join(f"{key}={str(self.keys[key].iloc[row])!r}" for key in self.keys) or f"row {row + 1}"

    def is_numeric(self, column: str) -> bool:
        """Whether a column is meant as numbers: most of its filled cells start like one."""
        cells = self.cells[column]
        if pd.api.types.is_numeric_dtype(cells) or pd.api.types.infer_dtype(cells) == "boolean":
            return bool(cells.notna().any())
        if pd.api.types.is_datetime64_any_dtype(cells):
            return False
        text = cells.dropna().head(1000).astype(str)
        return bool(text.str.fullmatch(r"\s*[-+($€£]*\s*\.?\d[\d.,' ]*([eE][-+]?\d+)?[%)]?\s*").mean() >= 0.5)

    def numbers(self, column: str, may_be_missing: bool) -> Floats:
        cells = self.cells[column]
        try:
            values = np.asarray(cells.astype("Float64").to_numpy(np.float64, na_value=np.nan), dtype=np.float64)
        except (ValueError, TypeError):
            row = int(np.argmax(pd.to_numeric(cells, errors="coerce").isna() & cells.notna()))
            raise self._bad_cell(column, row, f"{cells.iloc[row]!r}, which is not a number,") from None
        if np.isinf(values).any():
            raise self._bad_cell(column, int(np.argmax(np.isinf(values))), "an infinite value")
        if not may_be_missing and np.isnan(values).any():
            raise self._bad_cell(column, int(np.argmax(np.isnan(values))), "no value")
        return values

    def _bad_cell(self, column: str, row: int, what: str) -> InputError:
        return InputError(f"{self.name}: column {column!r} has {what} at {self.describe_row(row)}")


def read_tables(data: Data) -> dict[str, Table]:
    """Read a folder, a mapping of table names to DataFrames, or a lone `nodes` DataFrame."""
    if isinstance(data, pd.DataFrame):
        data = {"nodes": data}
    frames = data if isinstance(data, Mapping) else _read_folder(Path(data))
    if unknown := [name for name in frames if name not in KEYS]:
        raise InputError(f"unknown table {unknown[0]!r}: the tables are {', '.join(KEYS)}")
    if "nodes" not in frames:
        raise InputError("the table 'nodes' is missing: expected nodes.parquet or nodes.csv")
    return {name: _tidy(name, frames[name]) for name in KEYS if name in frames}


def read_parquet(file: Path) -> pd.DataFrame:
    try:
        return pd.read_parquet(file)
    except pa.ArrowException:
        raise InputError(f"{file.name} is not a readable Parquet file") from None


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Write a data set as Parquet, into a folder that holds no tables yet."""
    if folder.is_dir() and (present := [file.name for name in KEYS for file in _files_of(name, folder)]):
        raise InputError(f"{folder} already holds {present[0]}: choose another folder, or remove its tables")
    with staged(folder) as scratch:
        for name, table in tables.items():
            table.to_parquet(scratch / f"{name}.parquet", index=False)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write one table in the format that its suffix names."""
    with staged_file(path) as scratch:
        if path.suffix.lower() == ".csv":
            _as_text(table).to_csv(scratch, index=False)
        else:
            table.to_parquet(scratch, index=False)


def check_output(path: Path, data: Data) -> None:
    """Refuse an output that cannot be written, or that would replace a table of the data or pass for one."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot tell the format of {path.name}: end it in {' or '.join(SUFFIXES)}")
    check_writable(path.parent)
    if isinstance(data, str | PathLike) and path.resolve().parent == Path(data).resolve() and path.stem.lower() in KEYS:
        raise InputError(f"{path} is the name of an input table: choose another name for the output")


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    """An apostrophe keeps a spreadsheet from running an id or a name as a formula."""

    def guarded(cell: object) -> object:
        runs = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{cell}" if runs and pd.isna(pd.to_numeric(str(cell), errors="coerce")) else cell

    texts = {name: cells.map(guarded) for name, cells in table.items() if cells.dtype.kind == "O"}
    return pd.DataFrame({**table, **texts}).rename(columns=guarded)


def _files_of(name: str, folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.name.lower() in [name + suffix for suffix in SUFFIXES])


def _read_folder(folder: Path) -> dict[str, pd.DataFrame]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder: give the folder that holds nodes.parquet or nodes.csv")
    frames = {}
    for name, keys in KEYS.items():
        files = _files_of(name, folder)
        if len(files) > 1:
            raise InputError(f"{folder} holds both {files[0].name} and {files[1].name}: keep one")
        for file in files:
            frames[name] = read_csv(file, keys) if file.suffix.lower() == ".csv" else read_parquet(file)
    return frames


def _tidy(name: str, frame: pd.DataFrame) -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{name}: expected a DataFrame, not {type(frame).__name__}")
    if in_index := [level for level in frame.index.names if str(level).lower() in KEYS[name] and level not in frame]:
        frame = frame.reset_index(in_index)
    labels = [str(label).strip() for label in frame.columns]
    frame = frame.set_axis([label.lower() if label.lower() in KEYS[name] else label for label in labels], axis=1)
    # A column without a name is a saved row index, or a spreadsheet's trailing separator.
    frame = frame.loc[:, ~frame.columns.str.fullmatch(r"(Unnamed: \d+)?")] if labels else frame
    if frame.columns.has_duplicates:
        raise InputError(f"{name}: two columns are named {frame.columns[frame.columns.duplicated()][0]!r}")
    for key in KEYS[name]:
        if key not in frame and key not in OPTIONAL_KEYS:
            raise InputError(f"{name}: the column {key!r} is missing; found {', '.join(map(repr, frame)) or 'none'}")
    keys = [key for key in KEYS[name] if key in frame]
    blank = frame.isna()
    for key in keys:
        if not pd.api.types.is_numeric_dtype(frame[key]):
            blank[key] |= frame[key].isin([value for value in frame[key].unique() if not str(value).strip()])
    filled = ~blank.all(axis="columns").to_numpy()
    if not filled.any():
        raise InputError(f"{name}: the table is empty")
    for key in keys:
        if (missing := blank[key].to_numpy() & filled).any():
            raise InputError(f"{name}: the key {key!r} has no value in data row {np.argmax(missing) + 1}")
    frame = frame[filled].reset_index(drop=True)
    return Table(name, frame[keys], frame.drop(columns=keys))
