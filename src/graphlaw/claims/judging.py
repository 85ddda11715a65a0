"""Claims, and the rules that turn results into verdicts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

LEVEL = 0.05
NEAR_RATE = 0.2
RULES = {
    "computed": "There is no chance in it: it holds if the stated condition does.",
    "best seed": "It holds if the run with the best validation score, as B.1 chooses it, meets the stated condition.",
    "reach": (
        "It holds if we reach the figure, with the best run by validation (SR) or the mean of seeds (ISGR). More"
        " training might reach it, so a miss only counts at full scale."
    ),
    "every seed": "It holds if each of at least two seeds meets the condition, and does not if fewer than half do.",
    "paired": (
        "It holds if a one-sided paired t-test over seeds favours it against each rival at 5%, and does not if its mean"
        " is no better than some rival's."
    ),
    "rate": (
        f"It holds if our rate is at most {NEAR_RATE} below the paper's, and does not if Fisher's one-sided test puts"
        " it lower at 5%. At a reduced scale, formulas only count against it if the flows are too rarely right as well."
    ),
    "interval": "It holds if our 95% interval lies above zero and reaches the paper's figure, and does not otherwise.",
    "out of reach": "The paper does not give enough to repeat the figure, so ours only stands beside it.",
}
VERDICTS = {True: "holds", False: "does not hold", None: "not tested at this scale"}


class NotRun(Exception):
    """The results lack the runs that a claim is about."""


class Finding(NamedTuple):
    ours: str
    holds: bool | None


@dataclass(frozen=True)
class Claim:
    where: str
    claim: str  # with the condition that we read it as
    printed: str
    rule: str
    results: tuple[str, ...]  # the tables that `test` takes
    test: Callable[..., Finding]


def judged(claims: Iterable[Claim], tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    rows = []
    for claim in claims:
        given = [tables[name] for name in claim.results if name in tables]
        try:
            if len(given) < len(claim.results):
                raise NotRun
            found, scale = claim.test(*given), ", ".join(dict.fromkeys(map(_scale, given)))
        except NotRun:
            found, scale = Finding("not run", None), ""
        row = {"paper": claim.results[0].partition("_")[0], "where": claim.where, "claim": claim.claim}
        row |= {"printed": claim.printed, "ours": found.ours, "verdict": VERDICTS[found.holds], "rule": claim.rule}
        rows.append(row | {"rule_text": RULES[claim.rule], "scale": scale, "results": " ".join(claim.results)})
    return pd.DataFrame(rows)


def _scale(table: pd.DataFrame) -> str:
    if "preset" not in table:
        return "any"
    return f"{table['preset'].iloc[0]}{' (reduced)' * is_reduced(table)}"


def rows_of(table: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    for column, value in labels.items():
        table = table[table[column] == value]
    if table.empty:
        raise NotRun
    return table


def ranged(values: pd.Series, form: str = ".2f") -> str:
    return f"{values.mean():{form}}" + f" ({values.min():{form}} to {values.max():{form}})" * (len(values) > 1)


def every_seed(met: pd.Series, ours: str) -> Finding:
    holds = None if len(met) < 2 else True if met.all() else False if met.mean() < 0.5 else None
    return Finding(f"{ours}; {met.sum()} of {len(met)} seeds", holds)


def reached(table: pd.DataFrame, met: object, ours: str) -> Finding:
    return Finding(ours, True if met else None if is_reduced(table) else False)


def is_reduced(table: pd.DataFrame) -> bool:
    return "reduced_scale" in table and bool(table["reduced_scale"].iloc[0])


def paired(gains: pd.DataFrame) -> bool | None:
    """`gains` has a row for each seed, and a column for each rival."""
    if not (gains.mean() > 0).all():
        return False
    return True if (gains.mean() > gains.sem() * float(stdtrit(len(gains) - 1, 1 - LEVEL))).all() else None


def rate(successes: pd.Series, printed: int, of: int = 10) -> Finding:
    from scipy.stats import fisher_exact

    won, count = int(successes.sum()), len(successes)
    lower = fisher_exact(np.array([[won, count - won], [printed, of - printed]]), alternative="less").pvalue < LEVEL
    near = round(printed / of - won / count, 9) <= NEAR_RATE
    return Finding(f"{won} of {count} seeds", True if near else False if lower else None)
