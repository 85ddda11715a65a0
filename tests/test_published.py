"""The committed results are stored tables too: they must keep opening."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from graphlaw.claims.table import claims_table
from graphlaw.figures.claims import tally
from graphlaw.figures.render import redraw
from graphlaw.figures.sheet import Sheet, html, latex, markdown
from graphlaw.results.catalogue import PAPERS, RESULTS

REPOSITORY = Path(__file__).parents[1]
PUBLISHED = REPOSITORY / "results" / "published"


@pytest.mark.parametrize(
    "name", [name for name, one in RESULTS.items() if (PUBLISHED / f"{one.stem}.parquet").exists()]
)
def test_a_published_result_is_drawn_again_from_its_table(name, tmp_path):
    result = RESULTS[name]
    first, *_ = redraw([PUBLISHED / f"{result.stem}.parquet"], tmp_path)
    if result.is_table:
        assert first.read_text() == (PUBLISHED / f"{result.stem}.md").read_text()
    else:
        assert first.stat().st_size > 5000
    if name in PAPERS:
        record = json.loads((PUBLISHED / f"{result.stem}.json").read_text())
        assert re.fullmatch("[0-9a-f]{40}", record["commit"])


def test_the_published_claims_follow_from_the_published_tables_and_the_readme_counts_them():
    claims = pd.read_parquet(PUBLISHED / "claims.parquet")
    pd.testing.assert_frame_equal(claims, claims_table(PUBLISHED))
    for _, rows in claims.groupby("paper"):
        assert "| {} | {} | {} |".format(*tally(rows)) in (REPOSITORY / "README.md").read_text()
    assert sum(file.stat().st_size for file in PUBLISHED.rglob("*")) < 10_000_000


def test_the_manual_lists_every_target():
    manual = (REPOSITORY / "docs" / "workflow.md").read_text()
    assert [name for name in RESULTS if f"`{name}`" not in manual] == []


def test_draw_names_a_wrong_file_and_writes_nothing(cli, tmp_path):
    (tmp_path / "sr").mkdir()
    shutil.copy(PUBLISHED / "isgr/fig6.parquet", tmp_path / "sr/table3.parquet")
    for file, cause in {"other.parquet": "none of the workflow's", "sr/table3.parquet": "not the table of"}.items():
        done = cli("draw", PUBLISHED / "isgr/table1.parquet", file, "--out", "out")
        assert (done.returncode, cause in done.stderr, (tmp_path / "out").exists()) == (1, True, False)


def test_text_stays_text_in_every_rendering():
    hostile = r"<script>\input{x}|"
    sheet = Sheet([hostile], {hostile: [[hostile], [hostile]]})
    assert "<script>" not in html(sheet) + markdown(sheet)
    assert r"\input" not in latex(sheet)
