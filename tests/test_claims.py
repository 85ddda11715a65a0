import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from graphlaw.claims import isgr, sr
from graphlaw.claims.judging import every_seed, judged, paired, rate
from graphlaw.results.catalogue import PAPERS
from graphlaw.results.isgr_paper import COLUMNS, printed_error
from graphlaw.results.sr import PRINTED_PENALTIES, PRINTED_R2, PRINTED_SUCCESSES

UNTESTED = "not tested at this scale"


def verdicts(claims, **tables):
    table = judged(claims, tables)
    return table[table["ours"] != "not run"].set_index("claim")["verdict"]


def test_without_results_nothing_is_tested():
    table = judged([*sr.claims(), *isgr.claims()], {})
    assert set(table["verdict"]) == {UNTESTED}
    assert set(table["results"].str.split().sum()) <= set(PAPERS)
    assert table["claim"].is_unique


def test_the_sr_papers_own_figures_bear_its_claims_out():
    laws = pd.DataFrame(
        {"method": method, "system": system, "r2": r2, "exact": method == "paper", "score": 0}
        for method, row in PRINTED_R2.items()
        for system, r2 in row.items()
    )
    seeds = pd.DataFrame(
        {"method": "paper", "system": system, "penalty": penalty, "seed": k, "minimal": k < flows, "exact": k < exact}
        for system, counts in PRINTED_SUCCESSES.items()
        for penalty, (flows, exact) in zip(PRINTED_PENALTIES, counts, strict=True)
        for k in range(10)
    )
    assert verdicts(sr.claims(), sr_fig4=laws, sr_table5=seeds).tolist() == ["holds"] * 25
    failed = {"sr_fig4": laws.assign(r2=0.5, exact=False), "sr_table5": seeds.assign(minimal=False, exact=False)}
    assert verdicts(sr.claims(), **failed).tolist() == ["does not hold"] * 25


def test_the_isgr_papers_own_means_bear_its_claims_out_but_not_on_a_stand_in():
    runs = pd.DataFrame(
        {"task": task, "model": model, "method": method, "seed": seed, "test_error": mean - 1e-5 * (method == "isgr")}
        for task, model in COLUMNS
        for method in ("none", "fa", "digl", "sdrf", "isgr")
        for seed in range(3)
        if (mean := printed_error(task, model, method)["paper_mean"])
    ).assign(chosen=True, data="real")
    found = verdicts(isgr.claims(), isgr_table1=runs, isgr_table2=runs)
    assert set(found.filter(regex="beats|QM")) == {"holds"}
    reverse = runs.assign(test_error=1000 - runs["test_error"])
    assert set(verdicts(isgr.claims(), isgr_table2=reverse).filter(regex="beats|QM.*higher")) == {"does not hold"}
    reduced = reverse.assign(reduced_scale=True)
    assert set(verdicts(isgr.claims(), isgr_table2=reduced).filter(regex="higher")) == {UNTESTED}
    assert set(verdicts(isgr.claims(), isgr_table1=runs.assign(data="STAND-IN"))) == {UNTESTED}


def test_a_peak_is_read_from_the_right_epoch():
    ratios = [0.2, 0.4, 0.6, 0.8]
    shapes = {0: [0.7, 0.0, 0.2, 0.1], 9: [0.2, 0.3, 0.4, 0.1]}
    table = pd.concat(pd.DataFrame({"ratio": ratios, "strength": one, "epoch": epoch}) for epoch, one in shapes.items())
    table = pd.concat(
        table.assign(model=model, task="qm7", seed=k, data="") for model in ("egnn", "molformer") for k in (0, 1)
    )
    assert verdicts(isgr.claims(), isgr_fig10=table).tolist() == ["holds"] * 5
    assert set(verdicts(isgr.claims(), isgr_fig10=table.assign(epoch=9 - table["epoch"]))) == {"does not hold"}


@pytest.mark.parametrize("gains", [[1.0, 1.1, 1.2], [1.0, 2.0, 3.0], [0.1, 2.0, 3.0], [-3.0, 1.0, 1.0]])
def test_the_paired_rule_is_a_one_sided_t_test(gains):
    p = ttest_1samp(gains, 0, alternative="greater").pvalue
    assert paired(pd.DataFrame({"rival": gains})) is (True if p < 0.05 else False if p > 0.5 else None)


def test_few_seeds_leave_a_claim_open():
    assert [rate(pd.Series([k < won for k in range(5)]), 9).holds for won in (0, 3, 4)] == [False, None, True]
    assert [every_seed(pd.Series([k < won for k in range(3)]), "").holds for won in (1, 2, 3)] == [False, None, True]
    assert paired(pd.DataFrame({"rival": [1.0]})) is every_seed(pd.Series([True]), "").holds is None
