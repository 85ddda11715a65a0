"""Table 3: the data sets."""

import pandas as pd

from graphlaw.figures.page import SYSTEM_TITLES, scale_note
from graphlaw.figures.sheet import Sheet

LEGEND = "Counted from the first seed's tables, with the paper's figures in brackets. Edges are undirected."


def sheet(table: pd.DataFrame) -> Sheet:
    columns = [["", "Node inputs", "Edge inputs", "Global inputs", "Output", "Graphs", "Nodes", "X-Y pairs", "Edges"]]
    for row in table.to_dict("records"):
        inputs = [row[f"{level}_inputs"] or "none" for level in ("node", "edge", "graph")]
        counts = [f"{row[name]:,.0f} ({row[f'paper_{name}']:,})" for name in ("graphs", "nodes", "snapshots")]
        output = f"{row['target']}, of a {row['target_level']}"
        columns.append([SYSTEM_TITLES[row["system"]], *inputs, output, *counts, f"{row['edges']:.1f}"])
    return Sheet([scale_note(table), LEGEND], {"Table 3. The data sets": list(zip(*columns, strict=True))})
