"""CSV files as people save them."""

import csv
import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from graphlaw.errors import InputError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
BLANK = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None"]


def read_csv(path: Path, keys: Collection[str]) -> pd.DataFrame:
    """Read a table whose header names some of `keys`. Keys stay text, so that the id 007 is not 7."""
    try:
        skipped, separator, header = _find_header(path, keys)
        ids = [name for name in header if name.strip().lower() in keys]
        frame = pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(skip_rows=skipped),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, invalid_row_handler=_skip_if_blank),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(ids, pa.dictionary(pa.int32(), pa.string())), null_values=BLANK
            ),
        )
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text: save it as CSV UTF-8") from None
    except (pa.ArrowInvalid, csv.Error) as error:
        raise InputError(f"{path.name}: {' '.join(str(error).split())}") from None
    if any(pa.types.is_binary(column.type) for column in frame.columns):
        raise InputError(f"{path.name} is not UTF-8 text: save it as CSV UTF-8")
    table = pd.DataFrame(dict(enumerate(column.to_pandas() for column in frame.columns)))
    values = [place for place, name in enumerate(header) if name not in ids]
    with_points = [header[place] for place in values if pa.types.is_floating(frame.column(place).type)]
    for place in values:
        if pd.api.types.is_string_dtype(table[place]):
            where = f"{path.name}, column {header[place].strip()!r}"
            table[place] = _with_decimal_points(table[place], separator, where, with_points)
    return table.set_axis(header, axis="columns")


def _find_header(path: Path, keys: Collection[str]) -> tuple[int, str, list[str]]:
    """The first line that names a key; without one, the first of the widest, for the caller to judge."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = list(islice(file, HEADER_WITHIN))
    readings = [
        (number, separator, next(csv.reader([line], delimiter=separator)))
        for number, line in enumerate(lines)
        for separator in SEPARATORS
        if line.strip()
    ]
    if not readings:
        raise InputError(f"{path.name} is empty")

    def merit(reading: tuple[int, str, list[str]]) -> tuple[int, int]:
        cells = [cell.strip().lower() for cell in reading[2] if cell.strip()]
        named = sum(cell in keys for cell in cells)
        return named, len(cells) if named else len(reading[2])

    return max(readings, key=merit)


def _skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
    return "error" if row.text.strip(SEPARATORS + " ") else "skip"


def _with_decimal_points(cells: pd.Series, separator: str, where: str, with_points: list[str]) -> pd.Series:
    cells = cells.str.strip().str.replace("−", "-")
    cells = cells.mask(cells.isin(BLANK))
    with_comma = cells[cells.str.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?", na=False)]
    if with_comma.empty:
        return cells
    grouped = separator != ";" and all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for cell in with_comma)
    if grouped or cells.str.contains(".", regex=False).any():
        raise InputError(f"{where}: the comma in {with_comma.iloc[0]!r} may mark decimals or thousands; use 1234.5")
    if with_points:
        raise InputError(f"{where} has decimal commas, so a point in {with_points[0]!r} may mark thousands; use 1234.5")
    return cells.str.replace(",", ".")
