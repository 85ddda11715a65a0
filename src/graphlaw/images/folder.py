"""An image folder: CLASS/IMAGE, with or without the levels train and test (or val) above."""

import tarfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from graphlaw.errors import InputError

SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp")
HELD_OUT_NAMES = ("test", "val", "valid", "validation")
HELD_OUT = 0.1  # of a folder without those levels
CIFAR_SIDE = 32


@dataclass(frozen=True)
class Images:
    files: Sequence[Path]
    labels: Sequence[int]
    side: int

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, place: int) -> tuple[np.ndarray, int]:
        """The middle square, as bytes [3, side, side]."""
        try:
            with Image.open(self.files[place]) as image:
                square = ImageOps.fit(image.convert("RGB"), (self.side, self.side))
        except OSError as error:
            raise InputError(f"{self.files[place]} cannot be read as an image: {error}") from None
        return np.array(square).transpose(2, 0, 1), self.labels[place]


def read_folder(folder: Path, side: int, most: int | None = None) -> tuple[Images, Images]:
    """Training and held-out images in a fixed random order, at most `most` of each."""
    if not folder.is_dir():
        raise InputError(f"{folder} is no folder")
    levels = {entry.name.lower(): entry for entry in folder.iterdir()}
    train = _files(levels.get("train", folder))
    # ImageNet's own `test` has no classes.
    named = (_files(levels[name]) for name in HELD_OUT_NAMES if name in levels and "train" in levels)
    if not (held_out := next(filter(None, named), [])):
        count = max(1, round(HELD_OUT * len(train)))
        held_out, train = train[:count], train[count:]
    classes = {name: label for label, name in enumerate(sorted({file.parent.name for file in train}))}
    if len(classes) < 2:
        raise InputError(f"{folder} needs a folder of images for each of at least two classes, and has {len(classes)}")
    if unknown := [file for file in held_out if file.parent.name not in classes]:
        raise InputError(f"the class of {unknown[0]} has no training images")
    first, second = (
        Images(part, [classes[one.parent.name] for one in part], side) for part in (train[:most], held_out[:most])
    )
    return first, second


def _files(folder: Path) -> list[Path]:
    found = sorted(file for file in folder.glob("[!.]*/[!.]*") if file.suffix.lower() in SUFFIXES)
    return [found[place] for place in np.random.default_rng(0).permutation(len(found))]


def unpack_cifar(archives: Iterable[str | Path], folder: Path) -> None:
    """From CIFAR-10's binary version, or from archives of an image folder."""
    for archive in archives:
        try:
            with tarfile.open(archive) as tar:
                for member in tar:
                    if member.name.endswith(".bin") and (stream := tar.extractfile(member)):
                        _write_records(stream.read(), folder, Path(member.name).stem)
                    elif Path(member.name).suffix.lower() in SUFFIXES:
                        tar.extract(member, folder, filter="data")
        except (tarfile.TarError, EOFError, ValueError) as error:
            raise InputError(f"{archive} cannot be unpacked: {error}") from None
    if not any(folder.glob("*")):
        raise InputError("the archives hold no images. CIFAR-10's Python version is pickled: use its binary version")


def _write_records(content: bytes, folder: Path, batch: str) -> None:
    """A record is a label, then the red, green and blue planes."""
    for place, record in enumerate(np.frombuffer(content, np.uint8).reshape(-1, 1 + 3 * CIFAR_SIDE**2)):
        file = folder / ("test" if "test" in batch else "train") / str(record[0]) / f"{batch}_{place}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(record[1:].reshape(3, CIFAR_SIDE, CIFAR_SIDE).transpose(1, 2, 0)).save(file)
