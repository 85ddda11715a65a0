"""Turning ids and times into integers that agree across tables."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Ints, runs
from graphlaw.graphs.tables import Table

Codes = dict[str, Ints]

# Columns that share one set of ids.
FAMILIES = {"graph": ("graph",), "time": ("time",), "node": ("node", "source", "target")}


def encode(tables: Mapping[str, Table]) -> dict[str, Codes]:
    """For each table and key, the rank of each row's id among all ids of its kind."""
    codes: dict[str, Codes] = {name: {} for name in tables}
    for family, keys in FAMILIES.items():
        found = {
            (name, key): pd.factorize(table.keys[key])
            for name, table in tables.items()
            for key in table.keys
            if key in keys
        }
        if not found:
            continue
        ids = [pd.Index(np.asarray(distinct)) for _, distinct in found.values()]
        ranks = _rank(ids, is_time=family == "time")
        for (name, key), rank in zip(found, np.split(ranks, np.cumsum([len(part) for part in ids])[:-1]), strict=True):
            codes[name][key] = rank[found[name, key][0]]
    return codes


def combine(*sides: Sequence[Ints], lengths: Sequence[int]) -> list[Ints]:
    """One integer for each row of each side, ordered and equal as the rows' tuples of codes are."""
    combined = np.zeros(sum(lengths), dtype=np.int64)
    for parts in zip(*sides, strict=True):
        column = np.concatenate(parts)
        base = int(column.max(initial=0)) + 1
        if int(combined.max(initial=0)) * base > 2**62:
            combined = np.unique(combined, return_inverse=True)[1]
        combined = combined * base + column
    return np.split(combined, np.cumsum(lengths)[:-1])


def find(wanted: Ints, among: Ints) -> Ints:
    """The place of each wanted code among distinct codes, or -1."""
    return pd.Index(among).get_indexer(pd.Index(wanted)).astype(np.int64)


def all_matches(wanted: Ints, among: Ints) -> tuple[Ints, Ints]:
    """Every pair of places (in `wanted`, in `among`) that hold the same code."""
    order = np.argsort(among, kind="stable")
    first = np.searchsorted(among[order], wanted)
    count = np.searchsorted(among[order], wanted, side="right") - first
    return np.repeat(np.arange(len(wanted)), count), order[runs(first, count)]


def _rank(parts: Sequence[pd.Index], is_time: bool) -> Ints:
    if all(part.dtype.kind in "iu" for part in parts):
        return np.unique(np.concatenate(parts), return_inverse=True)[1]
    text = [unicodedata.normalize("NFC", str(value).strip()) for part in parts for value in _plain(part)]
    if is_time:
        return np.unique(_moments(text), return_inverse=True)[1]
    # 7, "7" and 7.0 are one id, whichever way each table was saved; "007" is another.
    ids = [
        (0, int(whole[1]), "") if (whole := re.fullmatch(r"(0|-?[1-9]\d*)(\.0+)?", id_)) else (1, 0, id_)
        for id_ in text
    ]
    rank = {id_: place for place, id_ in enumerate(sorted(set(ids)))}
    return np.array([rank[id_] for id_ in ids], dtype=np.int64)


def _plain(ids: pd.Index) -> Iterable[object]:
    """Values whose text is what the user wrote: 0.1 for a float32, and seconds for a duration."""
    if isinstance(ids, pd.TimedeltaIndex):
        return ids.total_seconds()
    return ids.to_numpy() if ids.dtype.kind == "f" else ids


def _moments(text: list[str]) -> np.ndarray:
    numbers = pd.to_numeric(pd.Series(text).str.replace(",", "."), errors="coerce")
    if np.isfinite(numbers).all():
        return numbers.to_numpy()
    dates = pd.to_datetime(pd.Series(text), format="ISO8601", errors="coerce", utc=True)
    if dates.notna().all():
        return dates.dt.tz_localize(None).to_numpy()
    unread = dates.isna() & ~np.isfinite(numbers)
    odd = text[int(np.argmax(unread if unread.any() else dates.isna()))]
    raise InputError(f"cannot read the time {odd!r}: times are all numbers, or all ISO dates such as 2024-01-31")
