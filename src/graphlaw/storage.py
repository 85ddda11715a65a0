"""law.json. What one release stored, every later one opens."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from graphlaw.errors import InputError
from graphlaw.formula.parse import parse_equation
from graphlaw.graphs.batch import Column, Level
from graphlaw.graphs.connect import Rule
from graphlaw.graphs.reading import DIRECTIONS, Reading
from graphlaw.graphs.tables import read_parquet
from graphlaw.law import TABLES, Law

FORMAT = 1
NETWORK_FILE = "network.json"
VERDICTS = ("exact", "approximate", "none")
_WORST = {"error": math.inf, "constant_error": math.inf, "r2": -math.inf}  # JSON has no infinity: these are null


def to_json(law: Law) -> str:
    stored = {
        "format": FORMAT,
        "formula": law.formula,
        "verdict": law.verdict,
        **{name: stored_number(getattr(law, name)) for name in _WORST},
        "network_error": stored_number(law.network_error),
        "template": law.template,
        "parameters": dict(law.parameters),
        "standard_errors": {name: stored_number(error) for name, error in law.standard_errors.items()},
        "rivals": list(law.rivals),
        "reading": stored_reading(law.reading),
        "origin": dict(law.origin),
    }
    return json.dumps(stored, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def load(path: str | PathLike[str]) -> Law:
    """Open a law.json, or the result folder that holds one, with the tables of its search."""
    folder = Path(path) if Path(path).is_dir() else None
    file = folder / "law.json" if folder else Path(path)
    tables = [folder / f"{name}.parquet" for name in TABLES] if folder else []
    found = {table.stem: read_parquet(table) for table in tables if table.exists()}
    with named_errors(file, "law"):
        return _law(json.loads(file.read_text(encoding="utf-8-sig")), found)


def holds_network(path: str | PathLike[str]) -> bool:
    """Whether `path` is what `train` wrote, rather than a law."""
    if all((Path(path) / name).exists() for name in (NETWORK_FILE, "law.json")):
        raise InputError(f"{path} holds both law.json and {NETWORK_FILE}: name one of them")
    if not any(Path(path).glob("*.json")) and any(Path(path).glob("checkpoint-*.npz")):
        raise InputError(f"the training in {path} is unfinished: run its command again")
    return Path(path).name == NETWORK_FILE or (Path(path) / NETWORK_FILE).exists()


@contextmanager
def named_errors(file: Path, kind: str) -> Iterator[None]:
    """Whatever is wrong with a stored file becomes one line that names it."""
    if not file.is_file():
        raise InputError(f"{file} does not exist")
    try:
        yield
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    except KeyError as error:
        raise InputError(f"{file.name} is not a {kind}: {error} is missing") from None
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{file.name} is not a {kind}: {error}") from None


def check_format(stored: dict[str, Any], newest: int) -> None:
    if stored["format"] != newest:
        raise InputError(f"it has format {stored['format']!r}, and this release reads up to {newest}: upgrade graphlaw")


def stored_reading(reading: Reading) -> dict[str, Any]:
    return {
        "target": {"name": reading.target, **_stored_column(reading.target_column)},
        "variables": {name: _stored_column(column) for name, column in reading.variables.items()},
        "edges": reading.edges,
        "position": reading.position,
    }


def reading_from(read: dict[str, Any]) -> Reading:
    variables = {name: _column(column) for name, column in read["variables"].items()}
    reading = Reading(str(read["target"]["name"]), _column(read["target"]), variables, read["edges"], read["position"])
    by_distance = reading.edges not in (None, *DIRECTIONS) and Rule.parse(read["edges"]).kind != "full"
    if reading.position not in (variables if by_distance else [None]):
        raise InputError(f"the position {reading.position!r} does not go with the edges {reading.edges!r}")
    return reading


def _law(stored: dict[str, Any], tables: dict[str, pd.DataFrame]) -> Law:
    check_format(stored, FORMAT)
    if stored["verdict"] not in VERDICTS:
        raise InputError(f"unknown verdict {stored['verdict']!r}")
    reading = reading_from(stored["reading"])
    error, constant_error, r2 = (
        worst if stored[name] is None else float(stored[name]) for name, worst in _WORST.items()
    )
    expr = parse_equation(stored["formula"], reading.target, reading.target_column, reading.variables)
    parameters = {name: float(value) for name, value in stored["parameters"].items()}
    errors = stored.get("standard_errors", {}).items()
    more: dict[str, Any] = {
        "template": stored.get("template"),
        "standard_errors": {name: math.nan if value is None else float(value) for name, value in errors},
        "rivals": tuple(stored.get("rivals", ())),
        "network_error": None if stored.get("network_error") is None else float(stored["network_error"]),
        **tables,
    }
    origin = dict(stored["origin"])
    return Law(expr, reading, stored["verdict"], error, constant_error, r2, origin, parameters, **more)


def stored_number(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def _stored_column(column: Column) -> dict[str, Any]:
    return {"level": column.level.name.lower(), "components": list(column.components)}


def _column(stored: dict[str, Any]) -> Column:
    if stored["level"].upper() not in Level.__members__:
        raise InputError(f"unknown level {stored['level']!r}")
    return Column(Level[stored["level"].upper()], tuple(map(str, stored["components"])))
