"""A comparison of rewirings, such as the ISGR paper's Tables 1 and 2."""

from collections.abc import Iterator

import pandas as pd

from graphlaw.figures.isgr_page import model_title, scale_note
from graphlaw.figures.sheet import Sheet, spread
from graphlaw.results.rewirings import verdict

TITLES = {
    "none": "None",
    "fa": "+FA",
    "digl": "DIGL",
    "sdrf": "SDRF",
    "isgr": "ISGR",
    "fixed": "Control: best fixed k",
    "full": "Control: full connection",
}
LEGEND = (
    "Test MAE, mean ± standard deviation over seeds. Each seed picks a method's settings on its validation data. Edges"
    " is the share of pairs joined (for +FA, before the last layer). ISGR beats the controls (yes) if a one-sided"
    " paired t-test puts it below both at the 5% level, and does not (no) if its mean is not below both."
)


def sheet(table: pd.DataFrame) -> Sheet:
    return Sheet([*filter(None, [scale_note(table)]), LEGEND], dict(_blocks(table)))


def _blocks(table: pd.DataFrame) -> Iterator[tuple[str, list[list[str]]]]:
    """For each task, its title and its rows of cells."""
    for _, runs in table[table["chosen"]].groupby("task", sort=False):
        methods = [method for method in TITLES if method in set(runs["method"])]
        title = str(runs["data" if "data" in runs else "task"].iloc[0])
        once = runs.drop_duplicates("seed")
        trivial = {"Trivial: zero" if runs["vector"].iloc[0] else "Trivial: the median": "constant_error"}
        trivial |= {} if runs["vector"].iloc[0] else {"Trivial: a linear fit": "linear_error"}
        columns = [["Rewiring", *(TITLES[method] for method in methods), *trivial, "ISGR beats the controls"]]
        for model, own in runs.groupby("model", sort=False):
            each = [own[own["method"] == method] for method in methods]
            errors = [*(rows["test_error"] for rows in each), *(once[name] for name in trivial.values())]
            columns.append([model_title(str(model)), *map(spread, errors), verdict(own) or "-"])
            columns.append(["Edges", *(f"{rows['density'].mean():.2f}" if len(rows) else "-" for rows in each)])
            if "paper_mean" in own and own["paper_mean"].notna().any():
                columns.append(["Paper" + ", on other data" * ("STAND-IN" in title), *map(_printed, each)])
        rows = [[column[row] if row < len(column) else "" for column in columns] for row in range(len(columns[0]))]
        yield title, rows


def _printed(rows: pd.DataFrame) -> str:
    printed = rows[["paper_mean", "paper_deviation"]].dropna().to_numpy()
    return "{:.3f} ± {:.3f}".format(*printed[0]) if len(printed) else "-"
