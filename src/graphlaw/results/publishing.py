"""Copying results to the folder that is committed, each with what it was made with."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from graphlaw.claims.table import claims_table
from graphlaw.errors import InputError
from graphlaw.figures.render import render
from graphlaw.files import staged, staged_file
from graphlaw.results.catalogue import RESULTS
from graphlaw.results.provenance import provenance


def publish(names: Sequence[str], source: Path, folder: Path, checkout: Path, settings: Mapping[str, Any]) -> None:
    """The claims there are judged again, on all that is published now."""
    for earlier in (folder / f"{RESULTS[name].stem}.json" for name in names):
        if (
            earlier.exists()
            and (preset := json.loads(earlier.read_bytes())["configuration"]["preset"]) != settings["preset"]
        ):
            raise InputError(
                f"{earlier} is of the preset {preset}: to replace it with {settings['preset']}, delete it first"
            )
    record = json.dumps(provenance(checkout) | {"configuration": settings}, indent=1) + "\n"
    with FileLock(source.parent / "publishing.lock"):
        for result in (RESULTS[name] for name in names):
            stem = folder / result.stem
            with staged(stem.parent) as scratch:
                for suffix in (".parquet", result.renderings[0]):
                    shutil.copyfile(source / f"{result.stem}{suffix}", scratch / f"{stem.name}{suffix}")
                (scratch / f"{stem.name}.json").write_text(record, encoding="utf-8")
        with staged_file(folder / "claims.parquet") as table:
            claims_table(folder).to_parquet(table, index=False)
            render(RESULTS["claims"], table, [table.with_suffix(".md")])
