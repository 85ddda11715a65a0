"""The last step as printed: fine-tune all constants of the cascaded formula (B.3), and choose by B.6."""

import pandas as pd

from graphlaw.formula.algebra import add
from graphlaw.formula.constants import bind, fit_constants, free_constants
from graphlaw.formula.error import relative_error, scaled_rmse
from graphlaw.formula.evaluate import Evaluator
from graphlaw.formula.parse import parse
from graphlaw.formula.rounding import snap
from graphlaw.formula.simplify import simplify
from graphlaw.formula.text import size, to_text
from graphlaw.graphs.sampling import head
from graphlaw.graphs.split import Split
from graphlaw.monitor import Monitor

SAMPLE = 4000, 60_000  # target values, and nodes and edges
ROUNDING_COST = 0.001  # how much the error may grow for the sake of shorter numbers
LONGEST_SIMPLIFIED = 150  # multiplying out a longer cascade takes long and rarely shortens it


def formula_score(rmse: float, flow_complexity: int, mean_size: float, penalty: float) -> float:
    """B.6: RMSE + λ times the flow's complexity times the mean size of the components' formulas."""
    return rmse + penalty * flow_complexity * mean_size


def fine_tune(data: Split, components: pd.DataFrame, penalty: float, monitor: Monitor) -> pd.DataFrame:
    """One row for each repeat of the regression, in the columns of a front."""
    train, validation = head(data.train, *SAMPLE), head(data.validation, *SAMPLE)
    spread = float(train.observed.std() or 1)
    repeats = components[components["chosen"]].groupby("repeat")
    rows = []
    for _, chosen in monitor.track(repeats, "fine-tuning", len(repeats)):
        terms = [parse(text, train.schema) for text in chosen["formula"][chosen["is_term"]]]
        formula = add(*terms)
        for _ in range(2):  # once rounding has removed terms, the other constants can settle
            free, start = free_constants(formula)
            fitted = fit_constants(free, start, train, spread, 1 if monitor.out_of_time() else 40)
            formula = bind(free, snap(free, fitted, train, spread, ROUNDING_COST))
            formula = simplify(formula) if size(formula) <= LONGEST_SIMPLIFIED else formula
        guess = Evaluator(validation).guess(formula)
        rmse = scaled_rmse(guess, validation.observed)
        score = formula_score(rmse, chosen["flow_complexity"].iloc[0], chosen["size"].mean(), penalty)
        rows.append((to_text(formula), size(formula), relative_error(guess, validation.observed), score))
    return pd.DataFrame(rows, columns=["formula", "size", "error", "score"]).sort_values("size", ignore_index=True)
