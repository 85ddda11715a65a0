"""The frames of a molecule file: extended XYZ, an ASE database such as ISO17's, or QM7's and QM8's official files."""

import io
import lzma
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from ase.db.sqlite import SQLite3Database
from ase.io.extxyz import XYZError, key_val_str_to_dict, per_atom_properties, read_xyz
from ase.io.formats import open_with_compression
from ase.units import Bohr
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Floats, Ints

QM8_GEOMETRIES = "XYZ_B3LYP_631G2dfp.xyz"
QM8_COLUMNS = [f"{what}_{how}" for how in ("CC2", "PBE0_SVP", "PBE0_TZVP", "CAM") for what in ("E1", "E2", "f1", "f2")]


@dataclass(frozen=True)
class Frame:
    numbers: Ints
    positions: Floats  # in Å
    values: dict[str, Any]
    of_atoms: set[str] = field(default_factory=set)  # the values that the file says belong to atoms
    periodic: bool = False


def read_frames(file: Path) -> list[Frame]:
    suffixes = [suffix.lower() for suffix in file.suffixes]
    reader = next((_READERS[suffix] for suffix in reversed(suffixes) if suffix in _READERS), None)
    if reader is None:
        raise InputError(
            f"{file} is neither a folder of tables nor a molecule file: those end in {', '.join(_READERS)}"
        )
    try:
        return list(reader(file))
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    except (ValueError, KeyError, EOFError, MatReadError, lzma.LZMAError, zlib.error, sqlite3.Error) as error:
        raise InputError(f"{file.name} cannot be read: {error}") from None


def _xyz(file: Path, parser: Callable[[str], dict[str, Any]] = key_val_str_to_dict) -> Iterator[Frame]:
    """Frames go to ASE one by one, because it takes an empty line between two for the end of the file."""
    with open_with_compression(str(file), "rb") as stream:
        lines = stream.read().decode("utf-8-sig").splitlines()
    start = 0
    while start < len(lines):
        count = lines[start].strip()
        if not count:
            start += 1
            continue
        where = f"the frame at line {start + 1}"
        if not count.isdecimal() or not int(count):
            raise InputError(f"line {start + 1} should be a frame's number of atoms, and is {count[:40]!r}")
        frame = lines[start : (start := start + int(count) + 2)]
        try:
            atoms = next(read_xyz(io.StringIO("\n".join(frame) + "\n"), 0, parser))
        except KeyError as error:
            raise InputError(f"{where} has the unknown element {error}") from None
        except (ValueError, IndexError, XYZError, RuntimeError) as error:
            raise InputError(f"{where} does not have {count} atoms with the columns it declares ({error})") from None
        arrays = {name: values for name, values in atoms.arrays.items() if name not in ("numbers", "positions")}
        values = atoms.info | arrays | (atoms.calc.results if atoms.calc else {})
        yield Frame(atoms.numbers, atoms.positions, values, {*arrays, *per_atom_properties}, bool(atoms.pbc.any()))


def _database(file: Path) -> Iterator[Frame]:
    # ASE would add its tables to a file that lacks them.
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        connection.execute("SELECT 1 FROM systems LIMIT 1")
    for row in SQLite3Database(str(file), use_lock_file=False).select():
        results = {name: row.get(name) for name in ("energy", "forces", "charges", "dipole") if name in row}
        values = results | row.key_value_pairs | dict(row.data)
        yield Frame(row.numbers, row.positions, values, set(per_atom_properties), bool(row.pbc.any()))


def _qm7(file: Path) -> Iterator[Frame]:
    stored = loadmat(file, variable_names=["Z", "R", "T"])
    if missing := [name for name in "ZRT" if name not in stored]:
        raise InputError(f"it is not laid out like qm7.mat: {missing[0]} is missing")
    numbers, positions, energies = stored["Z"], stored["R"], stored["T"].ravel()
    if positions.shape != (*numbers.shape, 3) or len(energies) != len(numbers):
        raise InputError(f"the shapes of Z, R and T do not match: {numbers.shape}, {positions.shape}, {energies.shape}")
    for atoms, places, energy in zip(numbers.astype(np.int64), positions.astype(float), energies, strict=True):
        yield Frame(atoms[atoms != 0], places[atoms != 0] * Bohr, {"atomization_energy": energy})


def _qm8(file: Path) -> Iterator[Frame]:
    if not (geometries := file.with_name(QM8_GEOMETRIES)).exists():
        raise InputError(f"a .txt file is read as QM8's spectra, and needs {QM8_GEOMETRIES} beside it")
    spectra, frames = np.loadtxt(file, ndmin=2), list(_xyz(geometries, lambda comment: {}))
    if spectra.shape != (len(frames), 1 + len(QM8_COLUMNS)):
        raise InputError(f"expected an index and 16 values for each of {len(frames)} molecules, not {spectra.shape}")
    for frame, row in zip(frames, spectra, strict=True):
        yield Frame(frame.numbers, frame.positions, dict(zip(QM8_COLUMNS, row[1:], strict=True)))


_READERS: dict[str, Any] = {".xyz": _xyz, ".extxyz": _xyz, ".db": _database, ".mat": _qm7, ".txt": _qm8}
