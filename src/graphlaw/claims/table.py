"""All claims, judged on a folder of results."""

from pathlib import Path

import pandas as pd

from graphlaw.claims import isgr, sr
from graphlaw.claims.judging import judged
from graphlaw.results.catalogue import PAPERS


def claims_table(folder: Path) -> pd.DataFrame:
    files = {name: folder / f"{result.stem}.parquet" for name, result in PAPERS.items()}
    tables = {name: pd.read_parquet(file) for name, file in files.items() if file.exists()}
    return judged([*sr.claims(), *isgr.claims()], tables)
