"""Molecules as tables. Each frame is a graph; an atom has `pos`, and a column such as `is_C` for each element."""

import logging
from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Floats
from graphlaw.graphs.reading import same_name
from graphlaw.graphs.tables import write_tables

if TYPE_CHECKING:
    from graphlaw.datasets.molecule_files import Frame

log = logging.getLogger("graphlaw")


def is_molecule_file(data: object) -> TypeGuard[str | PathLike[str]]:
    """Tables come in a folder."""
    return isinstance(data, str | PathLike) and not Path(data).is_dir()


def read_molecules(
    file: str | PathLike[str],
    target: str | None = None,
    *,
    columns: Collection[str] | None = None,
    out: str | PathLike[str] | None = None,
) -> dict[str, pd.DataFrame]:
    """No value of the file but `target` is read. `columns` are those that a network knows, elements among them."""
    if not Path(file).is_file():
        raise InputError(f"{file} does not exist")
    try:
        from ase.data import chemical_symbols

        from graphlaw.datasets.molecule_files import read_frames
    except ModuleNotFoundError:
        raise InputError("molecule files need ASE: install graphlaw's extra 'molecules'") from None

    name, frames = Path(file).name, read_frames(Path(file))
    if not frames:
        raise InputError(f"{name} holds no molecules")
    sizes = [len(frame.numbers) for frame in frames]
    graph, numbers = np.repeat(np.arange(len(frames)), sizes), np.concatenate([frame.numbers for frame in frames])
    positions = np.concatenate([frame.positions for frame in frames])
    faults = {
        "an unknown element": (numbers < 1) | (numbers >= len(chemical_symbols)),
        "a position that is not finite": ~np.isfinite(positions).all(axis=1),
        "a periodic cell, which networks here do not know": np.array([frame.periodic for frame in frames])[graph],
    }
    for fault, atoms in faults.items():
        if atoms.any():
            raise InputError(f"{name}: frame {graph[atoms.argmax()] + 1} has {fault}")

    elements = {f"is_{chemical_symbols[number]}": numbers == number for number in np.unique(numbers)}
    if columns is not None:
        if new := [column for column in elements if column not in columns]:
            where = f"frame {graph[elements[new[0]].argmax()] + 1}"
            raise InputError(f"{name}: {where} has the element {new[0][3:]}, which is unknown to the network")
        elements = {column: np.zeros(len(graph), bool) for column in columns if column.startswith("is_")} | elements
    nodes = {"graph": graph, "node": np.concatenate(list(map(np.arange, sizes))), **_columns("pos", positions)}
    tables: dict[str, dict[str, Any]] = {"nodes": nodes | {key: has.astype(np.int8) for key, has in elements.items()}}
    if target is not None:
        target, table, values = _target(name, frames, target.strip())
        if target.lower() in ("graph", "time", "node", "pos"):
            raise InputError(f"{name}: the name {target!r} is taken: rename the target")
        tables[table] = tables.get(table, {"graph": np.arange(len(frames))}) | _columns(target, values)
    found = {table: pd.DataFrame(parts) for table, parts in tables.items()}
    if out is not None:
        write_tables(found, Path(out))
    return found


def _target(file: str, frames: Sequence["Frame"], wanted: str) -> tuple[str, str, Floats]:
    """The target's name, its table, and its rows. A frame that lacks it is not scored."""
    names = sorted({name for frame in frames for name in frame.values})
    if (name := same_name(wanted, names)) is None:
        raise InputError(
            f"{file}: no frame has the target {wanted!r}; they have {', '.join(map(repr, names)) or 'none'}"
        )
    given = {place: np.asarray(frame.values[name]) for place, frame in enumerate(frames) if name in frame.values}
    for place, values in given.items():
        if values.dtype.kind not in "fiu" or np.isinf(values).any():
            raise InputError(f"{file}: {name!r} in frame {place + 1} is not a finite number: {str(values)[:40]!r}")
    if len(given) < len(frames):
        log.warning("%d of %d frames have no %r, and are not scored", len(frames) - len(given), len(frames), name)

    first, shape = next((place, values.shape) for place, values in given.items())
    # Three numbers beside three atoms are a vector, unless the file says otherwise or other frames show it.
    of_atoms = name in frames[first].of_atoms or len(shape) == 2 or len({one.shape for one in given.values()}) > 1
    of_atoms = shape[:1] == frames[first].numbers.shape and (of_atoms or shape != (3,))
    each = shape[of_atoms:]
    if each not in ((), (3,)):
        raise InputError(
            f"{file}: {name!r} has the shape {shape}; a target is a number or a vector, of frames or atoms"
        )
    rows = []
    for place, frame in enumerate(frames):
        expected = frame.numbers.shape * of_atoms + each
        if (values := given.get(place, np.full(expected, np.nan))).shape != expected:
            shapes = f"the shape {values.shape} in frame {place + 1}, where frame {first + 1} suggests {expected}"
            raise InputError(f"{file}: {name!r} has {shapes}")
        rows.append(values.reshape(-1, *each))
    return name, "nodes" if of_atoms else "graphs", np.concatenate(rows).astype(float)


def _columns(name: str, values: Floats) -> dict[str, Floats]:
    return {name: values} if values.ndim == 1 else {f"{name}_{axis}": values[:, k] for k, axis in enumerate("xyz")}
