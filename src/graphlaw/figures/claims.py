"""The claims as a page."""

import pandas as pd

from graphlaw.claims.judging import VERDICTS
from graphlaw.figures.sheet import Sheet

PAPERS = {
    "sr": "Learning Symbolic Models for Graph-structured Physical Mechanism",
    "isgr": "Multi-order interactions (ISGR)",
}
READING = (
    "A verdict speaks of graphlaw's implementation of a paper, at the scale in its row; at a reduced scale, it does"
    " not show what the printed settings reach. Not tested at this scale means that the data or the settings that the"
    " claim needs are missing, or that the seeds cannot decide it. Ours gives the mean and, in brackets, the range of"
    " the seeds, unless it names another spread."
)


def tally(table: pd.DataFrame) -> list[int]:
    return [int((table["verdict"] == verdict).sum()) for verdict in VERDICTS.values()]


def sheet(table: pd.DataFrame) -> Sheet:
    papers = {PAPERS[str(paper)]: rows for paper, rows in table.groupby("paper", sort=False)}
    counts = [[title, *map(str, tally(rows))] for title, rows in (papers | {"Both": table}).items()]
    tables = {"Tally": [["Paper", *(verdict.capitalize() for verdict in VERDICTS.values())], *counts]}
    columns = {"where": "Where", "claim": "Claim", "printed": "The paper's", "ours": "Ours", "verdict": "Verdict"}
    columns |= {"rule": "Rule", "scale": "Scale"}
    for title, rows in papers.items():
        tables[title] = [list(columns.values()), *rows[list(columns)].to_numpy().tolist()]
    rules = table.drop_duplicates("rule")[["rule", "rule_text"]].to_numpy().tolist()
    return Sheet([READING], tables | {"Rules": [["Rule", "Meaning"], *rules]})
