"""The claims of the SR paper. Its own method is `paper`; the repaired ones have no part in a verdict."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from graphlaw.claims.judging import Claim, Finding, every_seed, is_reduced, ranged, rate, reached, rows_of
from graphlaw.figures.page import FLOW_TITLES, METHOD_TITLES, SYSTEM_TITLES
from graphlaw.results.sr import PRINTED_PENALTIES, PRINTED_R2, PRINTED_SUCCESSES

Table = pd.DataFrame
CHOSEN_PENALTY = 0.1


def claims() -> Iterator[Claim]:
    yield from _formulas()
    yield from _searches()
    yield from _curves()
    for flow, force, own in (("one_way", 0.71, 0.78), ("two_way", 0.68, 0.81)):
        says = f"{FLOW_TITLES[flow]}: its formula gains R² over the social force model of A.4"
        yield Claim("Fig. 7", says, f"{own - force:.2f}", "interval", ("sr_fig7",), partial(_gain, flow, own - force))
        says = f"{FLOW_TITLES[flow]}: the R² of the social force model and of its formula"
        yield Claim("Fig. 7", says, f"{force} and {own}", "out of reach", ("sr_fig7",), partial(_levels, flow))


def _formulas() -> Iterator[Claim]:
    fig4 = partial(Claim, "Fig. 4", rule="reach", results=("sr_fig4",))
    for system, r2 in PRINTED_R2["paper"].items():
        title = SYSTEM_TITLES[system]
        yield fig4(f"{title}: R² is at most 0.01 below this", f"{r2:.3f}", test=partial(_reaches, system, "paper", r2))
        yield fig4(f"{title}: the formula is the true one", "yes", test=partial(_is_exact, system))
    for method in ("symdl", "fullgn"):
        for system, r2 in PRINTED_R2[method].items():
            title, own = f"{SYSTEM_TITLES[system]}, {METHOD_TITLES[method]}", PRINTED_R2["paper"][system]
            if r2 == own:
                yield fig4(
                    f"{title}: R² is at most 0.01 below this", f"{r2:.3f}", test=partial(_reaches, system, method, r2)
                )
            else:
                says = f"{title}: the search is ahead by a large margin, at least 0.1 in R²"
                yield fig4(
                    says, f"{own:.3f} against {r2:.3f}", rule="best seed", test=partial(_is_ahead, system, method)
                )
    says = "SymDL's flow applies to the mechanical systems only"
    yield Claim("Table 4", says, "2 of 5", "computed", ("sr_table4",), _symdl_applies)


def _best(laws: Table, system: str, method: str) -> tuple[pd.Series, Table]:
    runs = rows_of(laws, system=system, method=method)
    return runs.iloc[runs["score"].argmin()], runs


def _reaches(system: str, method: str, printed: float, laws: Table) -> Finding:
    best, runs = _best(laws, system, method)
    return reached(laws, best["r2"] >= printed - 0.01, f"{best['r2']:z.3f}; all runs {ranged(runs['r2'], 'z.3f')}")


def _is_exact(system: str, laws: Table) -> Finding:
    best, runs = _best(laws, system, "paper")
    return reached(
        laws, best["exact"], f"{'yes' if best['exact'] else 'no'}; {runs['exact'].sum()} of {len(runs)} runs"
    )


def _is_ahead(system: str, rival: str, laws: Table) -> Finding:
    (own, _), (other, runs) = _best(laws, system, "paper"), _best(laws, system, rival)
    ours = f"{own['r2']:z.3f} against {other['r2']:z.3f}; the rival's runs {ranged(runs['r2'], 'z.3f')}"
    # A formula that is no better than a constant is not ahead of anything.
    return Finding(ours, bool(own["r2"] >= max(other["r2"], 0) + 0.1))


def _symdl_applies(table: Table) -> Finding:
    rows = rows_of(table, method="symdl")
    right = (rows["applies"] == rows["system"].str.startswith("spring")).all()
    return Finding(f"{rows['applies'].sum()} of {len(rows)}", bool(right))


def _searches() -> Iterator[Claim]:
    for system, title in SYSTEM_TITLES.items():
        says = f"{title}: the search ends in a minimal flow"
        yield Claim("Fig. 5", says, "yes", "every seed", ("sr_fig5",), partial(_is_minimal, system))
    says = "On the circuit, the complexity falls step by step, and ends at 3"
    yield Claim("Fig. 6, B.5", says, "14, 8, 7, 3", "every seed", ("sr_fig6",), _falls_to_three)
    table2 = partial(Claim, "Table 2", rule="computed", results=("sr_table2",))
    yield table2("With PySR, the search takes under a third of the time", "14% to 28%", test=_search_share)
    yield table2("With PySR, the whole takes less time than FullGN in most systems", "5 of 5", test=_is_faster)
    yield table2("With PySR, the whole takes from half to twice SymDL's time", "1.1 and 1.6 times", test=_is_like_symdl)
    table5 = partial(Claim, "Table 5", results=("sr_table5",))
    for system, successes in PRINTED_SUCCESSES.items():
        printed = successes[PRINTED_PENALTIES.index(CHOSEN_PENALTY)]
        for part, column, count in zip(("flow", "formula"), ("minimal", "exact"), printed, strict=True):
            says = f"{SYSTEM_TITLES[system]}: the {part} is right at λ = {CHOSEN_PENALTY}"
            yield table5(says, f"{count} of 10 seeds", "rate", test=partial(_rate, system, column, count))
    yield table5(
        f"No λ finds more right flows than {CHOSEN_PENALTY}", "6, 23, 26, 21, 11", "computed", test=_best_penalty
    )
    yield table5("Every λ finds every system's formula in some seed", "15 of 15", "computed", test=_always_found)
    fig10 = partial(Claim, "Fig. 10", rule="every seed", results=("sr_fig10",))
    yield fig10(
        "With ten times the work, a random search scores at least twice as badly", "4.5 times", test=_random_ratio
    )
    yield fig10("With ten times the work, a random search ends in a wrong flow", "yes", test=_random_is_wrong)


def _is_minimal(system: str, flows: Table) -> Finding:
    runs = rows_of(flows, system=system, method="paper", shown=True)
    return every_seed(runs["minimal"], f"mostly {runs['flow'].mode()[0]}")


def _falls_to_three(traces: Table) -> Finding:
    accepted = rows_of(traces, method="paper", accepted=True).query("step != 'sizes'")
    steps = accepted.groupby(["seed", "step"], sort=False)["complexity"].last().groupby("seed").agg(list)
    met = steps.map(lambda own: own == sorted(own, reverse=True) and own[-1] == 3)
    return every_seed(met, "most often " + steps.map(lambda own: ", ".join(map(str, own))).mode()[0])


def _search_share(times: Table) -> Finding:
    runs = rows_of(times, method="paper", engine="pysr").groupby("system").sum(numeric_only=True)
    shares = runs["stage1_seconds"] / runs["total_seconds"]
    return Finding(f"{ranged(shares, '.0%')} over systems", _at_full_scale(times, (shares < 1 / 3).all()))


def _time_ratios(times: Table, rival: str) -> pd.Series:
    own, other = (
        rows_of(times, method=name, engine="pysr").groupby("system")["total_seconds"].mean()
        for name in ("paper", rival)
    )
    return (own / other).dropna()


def _is_faster(times: Table) -> Finding:
    faster = _time_ratios(times, "fullgn") < 1
    return Finding(f"{faster.sum()} of {len(faster)}", _at_full_scale(times, faster.mean() > 0.5))


def _is_like_symdl(times: Table) -> Finding:
    ratios = _time_ratios(times, "symdl")
    return Finding(f"{ranged(ratios)} times, over systems", _at_full_scale(times, ratios.between(0.5, 2).all()))


def _at_full_scale(table: Table, holds: object) -> bool | None:
    """Times follow the budgets, which a reduced scale cuts unevenly."""
    return None if is_reduced(table) else bool(holds)


def _rate(system: str, column: str, printed: int, runs: Table) -> Finding:
    own = rows_of(runs, system=system, method="paper", penalty=CHOSEN_PENALTY)
    found = rate(own[column], printed)
    excused = is_reduced(runs) and rate(own["minimal"], printed).holds is not False
    return found._replace(holds=None) if found.holds is False and excused else found


def _best_penalty(table: Table) -> Finding:
    counts = rows_of(table, method="paper").groupby("penalty")["minimal"].sum()
    complete = set(counts.index) == set(PRINTED_PENALTIES)
    return Finding(", ".join(map(str, counts)), bool(counts[CHOSEN_PENALTY] == counts.max() > 0) if complete else None)


def _always_found(table: Table) -> Finding:
    found = rows_of(table, method="paper").groupby(["system", "penalty"])["exact"].any()
    # With fewer than the paper's ten seeds, a rare success may not have come up.
    holds = (
        True
        if found.all() and len(found) == 15
        else False
        if not found.all() and table["seed"].nunique() >= 10
        else None
    )
    return Finding(f"{found.sum()} of {len(found)}", holds)


def _ends(races: Table, search: str) -> Table:
    own = rows_of(races, method="paper", search=search)
    return own.loc[own.groupby("seed")["score"].idxmin()].set_index("seed")


def _random_ratio(races: Table) -> Finding:
    ratios = _ends(races, "random")["score"] / _ends(races, "pruning")["score"]
    return _with_effort(races, every_seed(ratios >= 2, f"{ranged(ratios)} times"))


def _random_is_wrong(races: Table) -> Finding:
    ends = _ends(races, "random")
    return _with_effort(races, every_seed(~ends["minimal"], f"mostly {ends['flow'].mode()[0]}"))


def _with_effort(races: Table, found: Finding) -> Finding:
    """More work can only help a random search, so less of it can refute the claim and not confirm it."""
    return found._replace(holds=None) if found.holds and races["effort"].iloc[0] < 10 else found


def _curves() -> Iterator[Claim]:
    for number, case, base, worse, says, printed in (
        (11, "without V → e1", "true flow", True, "Without a needed input (the positions)", "1.4 against 0.1"),
        (11, "without E → e1", "true flow", True, "Without a needed input (the spring constants)", "1.4 against 0.1"),
        (11, "redundant E → v1", "true flow", False, "With a redundant input", "both about 0.1"),
        (12, "size 1", "size 2", True, "With a message of size 1, not 2", "1.4 against 0.2"),
        (12, "size 4", "size 2", False, "With a message of size 4, not 2", "both about 0.2"),
        (13, "softmax", "sum", False, "With a learned aggregator", "similar"),
    ):
        says += ", RMSE is at least doubled" if worse else ", RMSE changes less than twofold"
        test = partial(_ratio, "rmse", case, base, worse)
        yield Claim(f"Fig. {number}", says, printed, "every seed", (f"sr_fig{number}",), test)
    says, test = (
        "Without the positions, MAPE is at least doubled",
        partial(_ratio, "mape", "without V → e1", "true flow", True),
    )
    yield Claim("Fig. 11", says, "4.0 against 1.0", "every seed", ("sr_fig11",), test)
    yield Claim("Fig. 13", "The learned aggregator is the sum", "yes", "every seed", ("sr_fig13",), _learns_sum)


def _last(curves: Table, case: str) -> Table:
    return rows_of(curves, method="paper", case=case).groupby("seed").last()


def _ratio(measure: str, case: str, base: str, worse: bool, curves: Table) -> Finding:
    own, usual = (_last(curves, name)[measure] for name in (case, base))
    met = own / usual >= 2 if worse else (own / usual).between(0.5, 2, inclusive="neither")
    return every_seed(met, f"{ranged(own)} against {ranged(usual)}")


def _learns_sum(curves: Table) -> Finding:
    found = _last(curves, "softmax")["aggregator"]
    return every_seed(found == "sum", f"mostly {found.mode()[0]}")


def _gain(flow: str, printed: float, table: Table) -> Finding:
    gain, low, high = rows_of(table, flow=flow, model="paper", measure="r2").iloc[0][
        ["gain_a4", "gain_a4_low", "gain_a4_high"]
    ]
    return Finding(f"{gain:.2f}, 95% interval {low:.2f} to {high:.2f}", bool(low > 0 and high >= printed))


def _levels(flow: str, table: Table) -> Finding:
    rows = (rows_of(table, flow=flow, model=model, measure="r2").iloc[0] for model in ("social_force", "paper"))
    return Finding(
        " and ".join("{value:.2f} ({value_low:.2f} to {value_high:.2f})".format(**row) for row in rows), None
    )
