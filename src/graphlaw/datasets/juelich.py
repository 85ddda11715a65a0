"""Trajectory files of the Jülich Pedestrian Dynamics Data Archive, as graph tables in metres and seconds."""

import lzma
import tempfile
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from graphlaw.errors import InputError
from graphlaw.graphs.tables import write_tables

WINDOW = 1.0  # seconds: about two steps, over which the sway of the head cancels
SNAPSHOTS_A_SECOND = 5


def read_juelich(
    file: str | PathLike[str],
    unit: str | None = None,
    fps: float | None = None,
    *,
    out: str | PathLike[str] | None = None,
) -> dict[str, pd.DataFrame]:
    """Nodes with `pos`, `vel` and `heading`, which use only the past, and the target `acc`.

    `vel` is the mean velocity over the last second, and `acc` its change over the next. `heading` points
    along the corridor, away from the end where the person first appeared.
    """
    positions, rate = _trajectories(Path(file), unit, fps)
    person, frame = (positions.index.get_level_values(key).to_numpy() for key in ("id", "frame"))
    window = max(1, round(WINDOW * rate))
    first = pd.Series(frame).groupby(person).transform("min").to_numpy()

    def at(frames: np.ndarray) -> np.ndarray:
        return positions.reindex(pd.MultiIndex.from_arrays([person, frames])).to_numpy()

    # Someone who has just entered already pushes others, with a velocity from less than a window.
    elapsed = np.minimum(frame - first, window)[:, None]
    pos = positions.to_numpy()
    vel = (pos - at(frame - elapsed[:, 0])) * rate / np.where(elapsed > 0, elapsed, np.nan)
    acc = np.where(elapsed == window, ((at(frame + window) - pos) * rate / window - vel) * rate / window, np.nan)
    along = int(np.argmax(np.ptp(pos, axis=0)))
    middle = (pos[:, along].min() + pos[:, along].max()) / 2
    heading = np.outer(np.where(at(first)[:, along] < middle, 1.0, -1.0), np.eye(2)[along]) + 0.0

    vectors = {"pos": pos, "vel": vel, "heading": heading, "acc": acc}
    columns = {
        f"{name}_{axis}": values[:, place] for name, values in vectors.items() for place, axis in enumerate("xy")
    }
    kept = np.isfinite(vel[:, 0]) & (frame % max(1, round(rate / SNAPSHOTS_A_SECOND)) == 0)
    tables = {"nodes": pd.DataFrame({"time": frame / rate, "node": person, **columns})[kept].reset_index(drop=True)}
    if out is not None:
        write_tables(tables, Path(out))
    return tables


def _trajectories(file: Path, unit: str | None, fps: float | None) -> tuple[pd.DataFrame, float]:
    try:
        import pedpy
    except ImportError:
        raise InputError("reading trajectories needs PedPy: run `pip install pedpy`") from None
    units = {None: None, "m": pedpy.TrajectoryUnit.METER, "cm": pedpy.TrajectoryUnit.CENTIMETER}
    if unit not in units:
        raise InputError(f"unknown unit {unit!r}: choose m or cm")
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, "trajectories.txt")
        try:
            plain.write_bytes(lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes())
            loaded = pedpy.load_trajectory_from_txt(
                trajectory_file=plain, default_frame_rate=fps, default_unit=units[unit]
            )
        except (pedpy.errors.PedPyError, lzma.LZMAError, ValueError) as error:
            cause = " ".join(str(error).replace(str(plain), file.name).split())
            hint = " (--fps and --unit give the defaults)" if "default" in cause else ""
            raise InputError(f"{file.name}: {cause}{hint}") from None
    positions = loaded.data.set_index(["id", "frame"])[["x", "y"]].sort_index()
    if positions.index.has_duplicates:
        person, frame = positions.index[positions.index.duplicated()][0]
        raise InputError(f"{file.name}: duplicate key id={person}, frame={frame}")
    return positions, loaded.frame_rate
