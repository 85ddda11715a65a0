"""Writing results so that a failure leaves neither a partial file nor a damaged earlier one."""

import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from graphlaw.errors import InputError


def check_writable(folder: Path) -> Path:
    """The nearest part of `folder` that exists, once it is clear that results can go there."""
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"cannot write into {folder}: {nearest} is a file")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write into {folder}: permission denied")
    return nearest


@contextmanager
def staged(folder: Path, replaces: Collection[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` if the block succeeds.

    Files named in `replaces` belong to the same result: those that this run did not write are removed.
    """
    # On the destination's file system, so that each move is atomic.
    with tempfile.TemporaryDirectory(prefix=".graphlaw-", dir=check_writable(folder)) as scratch:
        yield Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        written = {file.name for file in Path(scratch).iterdir()}
        for name in written:
            (Path(scratch) / name).replace(folder / name)
        for name in set(replaces) - written:
            (folder / name).unlink(missing_ok=True)


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` if the block succeeds."""
    with staged(path.parent) as scratch:
        yield scratch / path.name
