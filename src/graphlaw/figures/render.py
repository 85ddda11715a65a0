"""Rendering a result from its Parquet file alone."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from graphlaw.errors import InputError
from graphlaw.figures.page import save
from graphlaw.figures.sheet import html, latex, markdown
from graphlaw.files import staged
from graphlaw.graphs.tables import read_parquet
from graphlaw.results.catalogue import RESULTS, Result


def render(result: Result, file: Path, outputs: Sequence[Path]) -> None:
    table, renderer = read_parquet(file), import_module(f"graphlaw.figures.{result.renderer}")
    if not result.is_table:
        return save(renderer.draw(table), outputs)
    sheet = renderer.sheet(table)
    for output in outputs:
        output.write_text({".md": markdown, ".tex": latex, ".html": html}[output.suffix](sheet), encoding="utf-8")
    return None


def redraw(files: Iterable[Path], folder: Path) -> list[Path]:
    """Both papers have a Figure 5, so the new files bear their targets' names."""
    written, results = [], {file: _result_in(file) for file in files}
    with staged(folder) as scratch:
        for file, result in results.items():
            names = [result.name + suffix for suffix in result.renderings]
            if folder / names[0] in written:
                raise InputError(f"two of the files are {result.name}: draw them into different folders")
            try:
                render(result, file, [scratch / name for name in names])
            except (KeyError, IndexError) as error:
                raise InputError(f"{file} is not the table of {result.name}: it lacks {error}") from None
            written += [folder / name for name in names]
    return written


def _result_in(file: Path) -> Result:
    for result in RESULTS.values():
        if file.absolute().match(f"{result.stem}.parquet"):
            return result
    raise InputError(f"{file} is none of the workflow's tables, whose paths end like sr/fig4.parquet")
