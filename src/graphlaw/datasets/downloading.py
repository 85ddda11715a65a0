"""Fetching and unpacking. A file is only ever there whole."""

import shutil
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pooch
from requests import RequestException

from graphlaw.datasets.sources import DOWNLOADS, Download
from graphlaw.errors import InputError
from graphlaw.files import staged_file

RETRIES = 3
SILENCE = 60  # seconds, after which a connection counts as lost


def download(file: Path, mirror: str | None = None, source: Download | None = None) -> None:
    """From the address that belongs to the file's name, or from the folder `mirror`."""
    source = source or DOWNLOADS[file.name]
    folder = f"{(mirror or source.folder).rstrip('/')}/"
    with staged_file(file) as scratch:
        cache = pooch.Pooch(scratch.parent, folder, {file.name: source.checksum}, retry_if_failed=RETRIES)
        try:
            cache.fetch(file.name, downloader=pooch.HTTPDownloader(timeout=SILENCE))
        except (RequestException, ValueError) as error:
            raise InputError(
                f"cannot download {folder}{file.name} ({error}). Without it, point the setting local_data at a folder"
                " of copies, as docs/workflow.md describes"
            ) from None


def unpack(downloads: Iterable[str | Path], file: Path) -> None:
    """Write the download of that name, or an archive's member of that name in any folder and letter case."""
    with staged_file(file) as scratch:
        sources = list(map(Path, downloads))
        if not any(_copied(source, scratch) for source in sources):
            names = ", ".join(source.name for source in sources)
            raise InputError(f"{file.name} is not in {names}: put a copy into the folder that local_data names")


def _copied(source: Path, file: Path) -> bool:
    def is_wanted(name: str) -> bool:
        return Path(name).name.lower() == file.name.lower()

    if is_wanted(source.name):
        return bool(shutil.copyfile(source, file))
    try:
        if source.suffix == ".zip":
            with zipfile.ZipFile(source) as archive:
                for name in filter(is_wanted, archive.namelist()):
                    file.write_bytes(archive.read(name))
                    return True
        else:
            with tarfile.open(source) as tar:
                for member in tar:
                    if is_wanted(member.name) and (stream := tar.extractfile(member)):
                        with file.open("wb") as copy:
                            shutil.copyfileobj(stream, copy)
                        return True
    except (zipfile.BadZipFile, tarfile.TarError, EOFError) as error:
        raise InputError(f"{source} is damaged ({error}): delete it, and it is downloaded again") from None
    return False
