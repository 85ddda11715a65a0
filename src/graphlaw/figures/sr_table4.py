"""Table 4: which method applies to which system."""

import pandas as pd

from graphlaw.figures.page import METHOD_TITLES, SYSTEM_TITLES, scale_note
from graphlaw.figures.sheet import Sheet

LEGEND = "A method applies if its flow can end in the target. Exact counts Figure 4's runs, of all seeds and engines."


def sheet(table: pd.DataFrame) -> Sheet:
    rows = [["Method", *(SYSTEM_TITLES[system] for system in table["system"].unique())]]
    for method, own in table.groupby("method", sort=False):
        cells = (
            ("yes" if row["applies"] else "no") + f", exact {row['exact']}/{row['runs']}" * (row["runs"] > 0)
            for row in own.to_dict("records")
        )
        rows.append([METHOD_TITLES.get(str(method), str(method)), *cells])
    return Sheet([scale_note(table), LEGEND], {"Table 4. Applicability": rows})
