"""The ISGR paper's C.3: whether ∂Δf/∂W is normal."""

import pandas as pd

from graphlaw.figures.isgr_page import model_title, scale_note
from graphlaw.figures.sheet import Sheet
from graphlaw.results.isgr_paper import PRINTED_P_VALUES

LEVEL = 0.01
LEGEND = (
    "D'Agostino and Pearson's test over the weights W of ∂Δf(i, j, S)/∂W, for a random pair and context of each"
    f" order, on each seed's best-predicted frame. Rejected means p below {LEVEL}. A p of 0 is below the range of a"
    " float."
)


def sheet(table: pd.DataFrame) -> Sheet:
    rows = [["Model", "State", "Weights", "Rejected", "Median p", "Largest p", "The paper's p"]]
    for (model, trained), own in table.groupby([table["model"], table["epoch"] > 0], sort=False):
        p, printed = own["p_value"].dropna(), PRINTED_P_VALUES.get((str(model), bool(trained)))
        cells = [
            f"{own['weights'].median():,.0f}",
            f"{(p < LEVEL).sum()} of {len(p)}",
            f"{p.median():.1g}",
            f"{p.max():.1g}",
        ]
        rows.append(
            [
                model_title(str(model)),
                "trained" if trained else "untrained",
                *cells,
                f"{printed:.1g}" if printed else "-",
            ]
        )
    return Sheet([scale_note(table), LEGEND], {f"Normality on {table['data'].iloc[0]}": rows})
