"""A comparison of rewirings, such as the ISGR paper's Tables 1 and 2, in Markdown and LaTeX."""

import re
from collections.abc import Iterator

import pandas as pd

from graphlaw.figures.isgr_page import model_title, scale_note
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


def markdown(table: pd.DataFrame) -> str:
    def text(cell: str) -> str:
        return re.sub(r"([\\`*\[\]<>|&]|\b_|_\b)", r"\\\1", " ".join(cell.split()))

    lines = [*filter(None, [scale_note(table)]), LEGEND]
    for title, rows in _blocks(table):
        grid = [f"| {' | '.join(map(text, row))} |" for row in rows]
        lines += [f"**{text(title)}**", "\n".join([grid[0], "|---" * len(rows[0]) + "|", *grid[1:]])]
    return "\n\n".join(lines) + "\n"


def latex(table: pd.DataFrame) -> str:
    def text(cell: str) -> str:
        escaped = re.sub(r"[\\{}$&#^_%~<>|]", lambda found: rf"\texttt{{\symbol{{{ord(found[0])}}}}}", cell)
        return escaped.replace("±", r"$\pm$").replace("Å", r"\AA{}")

    lines = [text(line) for line in filter(None, [scale_note(table), LEGEND])]
    for title, rows in _blocks(table):
        head, *body = (" & ".join(map(text, row)) + r" \\" for row in rows)
        tabular = [rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}", r"\hline", head, r"\hline", *body, r"\hline"]
        lines += [rf"\medskip\noindent\textbf{{{text(title)}}}", "\n".join([*tabular, r"\end{tabular}"])]
    return "\n\n".join(lines) + "\n"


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
            columns.append([model_title(str(model)), *map(_spread, errors), verdict(own) or "-"])
            columns.append(["Edges", *(f"{rows['density'].mean():.2f}" if len(rows) else "-" for rows in each)])
            if "paper_mean" in own and own["paper_mean"].notna().any():
                columns.append(["Paper" + ", on other data" * ("STAND-IN" in title), *map(_printed, each)])
        rows = [[column[row] if row < len(column) else "" for column in columns] for row in range(len(columns[0]))]
        yield title, rows


def _spread(errors: pd.Series) -> str:
    if errors.empty:
        return "-"
    return f"{errors.mean(skipna=False):.3g}" + f" ± {errors.std(skipna=False):.2g}" * (len(errors) > 1)


def _printed(rows: pd.DataFrame) -> str:
    printed = rows[["paper_mean", "paper_deviation"]].dropna().to_numpy()
    return "{:.3f} ± {:.3f}".format(*printed[0]) if len(printed) else "-"
