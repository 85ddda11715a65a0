"""What laws and networks write alike: predictions, and result folders."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from graphlaw.files import staged
from graphlaw.graphs.assemble import Assembly
from graphlaw.graphs.batch import Floats, Graphs
from graphlaw.graphs.reading import Reading
from graphlaw.graphs.tables import Data, check_output, write_table


def predicted_table(
    reading: Reading,
    assemble: Callable[[Data], Assembly],
    guess: Callable[[Graphs], Floats],
    data: Data,
    out: str | PathLike[str] | None,
) -> pd.DataFrame:
    if out is not None:
        check_output(Path(out), data)
    assembly = assemble(data)
    keys, places = assembly.keyed(reading.target_column.level)
    values = np.atleast_2d(guess(assembly.graphs))[:, places]
    table = pd.concat([keys, pd.DataFrame(values.T, columns=reading.target_names)], axis="columns")
    if out is not None:
        write_table(table, Path(out))
    return table


@contextmanager
def result_folder(folder: str | PathLike[str], tables: Mapping[str, pd.DataFrame | None]) -> Iterator[Path]:
    """Yield a scratch folder for the files beside `tables`. An earlier result is replaced whole, or not at all."""
    with staged(Path(folder), [f"{name}.parquet" for name in tables]) as scratch:
        yield scratch
        for name, table in tables.items():
            if table is not None:
                table.to_parquet(scratch / f"{name}.parquet", index=False)
