"""The claims of the ISGR paper."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from graphlaw.claims.judging import Claim, Finding, every_seed, paired, ranged, reached, rows_of
from graphlaw.datasets.isgr_tasks import NODE_TASKS
from graphlaw.figures.isgr_page import model_title
from graphlaw.figures.isgr_tables import TITLES
from graphlaw.results.isgr_paper import COLUMNS, PRINTED_P_VALUES, printed_error

Table = pd.DataFrame
TASKS = {"newtonian": "Newtonian", "md": "MD", "hamiltonian": "Hamiltonian", "qm7": "QM7", "qm8": "QM8"}
LAST_DIGIT = 0.001
BASELINES = ("none", "fa", "digl", "sdrf")


def claims() -> Iterator[Claim]:
    yield from _theory()
    yield from _images()
    yield from _errors()
    yield from _strengths()


def _on(rows: Table, found: Finding) -> Finding:
    """Stand-in data can neither confirm nor refute."""
    return Finding(f"{found.ours}; on stand-in data", None) if "STAND-IN" in rows["data"].iloc[0] else found


def _theory() -> Iterator[Claim]:
    says = "F(m) is about the same at both ends, within a factor of 2 for every n"
    yield Claim("Fig. 1", says, "about 1", "computed", ("isgr_fig1",), _ends_alike)
    says = "For n ≥ 100, over 95% of F(m) lies at m/n ≤ 0.05"
    yield Claim("Fig. 8", says, "all of it", "computed", ("isgr_fig8",), _only_low_orders)
    for (model, trained), p in PRINTED_P_VALUES.items():
        says = f"{model_title(model)}, {'un' * (not trained)}trained: ∂Δf/∂W is not normal, p < 0.01 at every order"
        yield Claim(
            "C.3", says, f"p = {p:.0e}", "every seed", ("isgr_normality",), partial(_not_normal, model, trained)
        )


def _ends_alike(table: Table) -> Finding:
    ratios = np.exp(table.groupby("n")["log_f"].first() - table.groupby("n")["log_f"].last())
    return Finding(
        f"F(3) / F(n) is {ratios.min():.1f} to {ratios.max():.1f}", bool(np.all(np.abs(np.log2(ratios)) <= 1))
    )


def _only_low_orders(table: Table) -> Finding:
    shares = table.query("n >= 100 and ratio <= 0.05").groupby("n")["strength"].sum()
    return Finding(f"{ranged(shares, '.1%')} over n", bool((shares > 0.95).all()))


def _not_normal(model: str, trained: bool, table: Table) -> Finding:
    largest = (
        rows_of(table.assign(trained=table["epoch"] > 0), model=model, trained=trained).groupby("seed")["p_value"].max()
    )
    return every_seed(largest < 0.01, f"the largest p is {largest.max():.0e}")


def _curves(rows: Table, trained: bool) -> Table:
    """A row for each seed and a column for each m/n, at the first or the last epoch."""
    epoch = rows.groupby("seed")["epoch"].transform("max" if trained else "min")
    return rows[rows["epoch"] == epoch].pivot_table(index="seed", columns="ratio", values="strength")


def _within(curves: Table, low: float, high: float) -> Table:
    return curves.loc[:, low - 1e-9 : high + 1e-9]


def _images() -> Iterator[Claim]:
    for task, title in (("cifar10", "CIFAR-10"), ("imagenet", "ImageNet")):
        fig2 = partial(Claim, "Fig. 2", printed="yes", rule="every seed", results=("isgr_fig2",))
        says = f"{title}, untrained ResNet: m/n ≤ 0.2 and m/n ≥ 0.8 are each at least 1.5 times as strong as the middle"
        yield fig2(says, test=partial(_is_u_shaped, task))
        yield fig2(f"{title}, ResNet: training moves under a tenth of the strength", test=partial(_hardly_moves, task))
        says = f"{title}: the trained MLP-Mixer's strengths vary less over orders than the ResNet's"
        yield Claim("Fig. 3", says, "yes", "every seed", ("isgr_fig2", "isgr_fig3"), partial(_is_smoother, task))
        says = f"{title}: the untrained MLP-Mixer and ResNet differ in under a tenth of the strength"
        yield Claim("Fig. 3", says, "similar", "every seed", ("isgr_fig2", "isgr_fig3"), partial(_start_alike, task))


def _is_u_shaped(task: str, table: Table) -> Finding:
    curves = _curves(rows_of(table, task=task), False)
    low, middle, high = (_within(curves, *ends).mean(axis=1) for ends in ((0, 0.2), (0.201, 0.799), (0.8, 1)))
    return every_seed(
        (low >= 1.5 * middle) & (high >= 1.5 * middle), f"{ranged(low / middle)} and {ranged(high / middle)} times"
    )


def _hardly_moves(task: str, table: Table) -> Finding:
    rows = rows_of(table, task=task)
    moved = (_curves(rows, True) - _curves(rows, False)).abs().sum(axis=1) / 2
    return every_seed(moved < 0.1, ranged(moved))


def _start_alike(task: str, resnet: Table, mixer: Table) -> Finding:
    own, other = (_curves(rows_of(table, task=task), False) for table in (mixer, resnet))
    apart = (own - other).abs().sum(axis=1) / 2
    return every_seed(apart < 0.1, ranged(apart))


def _is_smoother(task: str, resnet: Table, mixer: Table) -> Finding:
    own, other = (_curves(rows_of(table, task=task), True).std(axis=1) for table in (mixer, resnet))
    return every_seed(own < other, f"standard deviations of {ranged(own, '.3f')} against {ranged(other, '.3f')}")


def _errors() -> Iterator[Claim]:
    def claim(task: str, says: str, printed: str, rule: str, test: partial[Finding]) -> Claim:
        number = 1 if task in NODE_TASKS else 2
        return Claim(f"Table {number}", f"{TASKS[task]}, {says}", printed, rule, (f"isgr_table{number}",), test)

    def printed(task: str, model: str, method: str) -> float:
        return printed_error(task, model, method)["paper_mean"] or np.inf

    def ahead(task: str, model: str, method: str, rivals: tuple[str, ...], says: str) -> Claim:
        figures = f"{printed(task, model, method):g} against {min(printed(task, model, rival) for rival in rivals):g}"
        return claim(
            task, f"{model_title(model)}: {says}", figures, "paired", partial(_is_ahead, task, model, method, rivals)
        )

    for task, model in COLUMNS:
        yield ahead(task, model, "isgr", BASELINES, "ISGR beats every baseline")
        error, deviation = (figure or 0.0 for figure in printed_error(task, model, "isgr").values())
        # The simulations' frames and ISO17's split are not given.
        bound, rule = (error + deviation + LAST_DIGIT / 2, "reach") if task.startswith("qm") else (None, "out of reach")
        says = f"{model_title(model)}: ISGR's error is no higher than this"
        yield claim(task, says, f"{error:g} ± {deviation:g}", rule, partial(_reaches, task, model, bound))
    # Section 5.3 orders the baselines; these are the tasks where its own tables agree.
    for task in ("newtonian", "md", "qm7"):
        yield ahead(task, "egnn", "fa", ("digl", "sdrf"), "+FA beats DIGL and SDRF")
    for task in ("newtonian", "md", "hamiltonian", "qm7"):
        yield ahead(task, "molformer", "sdrf", ("digl",), "SDRF beats DIGL")
    for task in ("md", "hamiltonian"):
        figures = f"{printed(task, 'egnn', 'isgr')} against {printed(task, 'molformer', 'isgr')}"
        yield claim(task, "with ISGR: EGNN beats Molformer", figures, "paired", partial(_egnn_is_ahead, task))

    def saved(task: str, model: str) -> str:
        return f"{1 - printed(task, model, 'isgr') / printed(task, model, 'none'):.0%}"

    pairs = [((task, "egnn"), (task, "molformer")) for task in ("newtonian", "md", "hamiltonian")]
    for first, second in (*pairs, (("qm7", "molformer"), ("qm8", "molformer"))):
        says = f"{model_title(first[1])}: ISGR gains more than with {model_title(second[1])}, {TASKS[second[0]]}"
        yield claim(
            first[0], says, f"{saved(*first)} against {saved(*second)}", "paired", partial(_saves_more, first, second)
        )


def _test_errors(table: Table, task: str, model: str) -> Table:
    return rows_of(table, task=task, model=model, chosen=True).pivot_table(
        index="seed", columns="method", values="test_error"
    )


def _is_ahead(task: str, model: str, method: str, rivals: tuple[str, ...], table: Table) -> Finding:
    errors = _test_errors(table, task, model)
    others = errors[[rival for rival in rivals if rival in errors]]
    best = str(others.mean().idxmin())
    ours = f"{ranged(errors[method], '.3g')} against {TITLES[best]}: {ranged(others[best], '.3g')}"
    return _on(rows_of(table, task=task), Finding(ours, paired(others.sub(errors[method], axis="index"))))


def _reaches(task: str, model: str, bound: float | None, table: Table) -> Finding:
    errors = _test_errors(table, task, model)["isgr"]
    ours = ranged(errors, ".3g")
    return _on(
        rows_of(table, task=task),
        Finding(ours, None) if bound is None else reached(table, errors.mean() <= bound, ours),
    )


def _egnn_is_ahead(task: str, table: Table) -> Finding:
    own, other = (_test_errors(table, task, model)["isgr"] for model in ("egnn", "molformer"))
    found = Finding(f"{ranged(own, '.3g')} against {ranged(other, '.3g')}", paired((other - own).to_frame()))
    return _on(rows_of(table, task=task), found)


def _saves_more(first: tuple[str, str], second: tuple[str, str], table: Table) -> Finding:
    own, other = (1 - (errors := _test_errors(table, *cell))["isgr"] / errors["none"] for cell in (first, second))
    found = Finding(f"{ranged(own, '.0%')} against {ranged(other, '.0%')}", paired((own - other).to_frame()))
    return _on(rows_of(table, task=first[0]), found)


def _strengths() -> Iterator[Claim]:
    shapes = {
        "untrained": "the untrained strength peaks",
        "trained": "the trained strength peaks",
        "rise": "training raises the strength most",
    }
    for task, models, shape, low, high in (
        ("qm8", ("egnn", "molformer"), "untrained", 0, 0.3),
        ("qm8", ("egnn",), "trained", 0.5, 0.8),
        ("qm8", ("molformer",), "rise", 0.4, 0.6),
        ("hamiltonian", ("egnn", "molformer"), "untrained", 0, 0.6),
        ("hamiltonian", ("egnn",), "trained", 0.7, 0.9),
        ("md", ("egnn", "molformer"), "rise", 0, 0.3),
        ("newtonian", ("egnn", "molformer"), "rise", 0.7, 1),
        ("qm7", ("egnn", "molformer"), "untrained", 0, 0.4),
        ("qm7", ("egnn",), "trained", 0.5, 0.7),
        ("qm7", ("molformer",), "rise", 0.3, 0.5),
    ):
        number = 10 if task == "qm7" else 5
        for model in models:
            says, test = (
                f"{TASKS[task]}, {model_title(model)}: {shapes[shape]} at",
                partial(_peaks, task, model, shape, low, high),
            )
            yield Claim(f"Fig. {number}", f"{says} m/n", f"{low} to {high}", "every seed", (f"isgr_fig{number}",), test)
    says = "QM7, EGNN: the trained strength peaks within one order of this, on a grid of 14"
    yield Claim(
        "Fig. 10", says, "m = 9", "every seed", ("isgr_fig10",), partial(_peaks, "qm7", "egnn", "trained", 0.57, 0.72)
    )
    says = "Newtonian, Molformer: the trained strengths are flat, the largest under twice the least"
    yield Claim("Fig. 5", says, "a straight line", "every seed", ("isgr_fig5",), _is_flat)
    for task, wanted in (("newtonian", 1.0), ("hamiltonian", 1.0), ("qm7", 0.5), ("qm8", 0.5)):
        says = f"{TASKS[task]}: the median m*/n over a training is within 0.15 of this"
        yield Claim("Fig. 6", says, f"{wanted:g}", "every seed", ("isgr_fig6",), partial(_rises_at, task, wanted))
    says = "Newtonian: early in training, the share of m/n ≤ 0.4 grows"
    yield Claim("Fig. 7", says, "yes", "every seed", ("isgr_fig7",), _starts_low)
    for task, low in (("qm7", 0.4), ("qm8", 0.4), ("hamiltonian", 0.4), ("newtonian", 0.6)):
        says = f"{TASKS[task]}: under ISGR, the share of m/n ≥ {low} grows"
        yield Claim("Fig. 7", says, "yes", "every seed", ("isgr_fig7",), partial(_moves_up, task, low))


def _peaks(task: str, model: str, shape: str, low: float, high: float, table: Table) -> Finding:
    rows = rows_of(table, task=task, model=model)
    curves = _curves(rows, True) - _curves(rows, False) if shape == "rise" else _curves(rows, shape == "trained")
    peaks = curves.idxmax(axis=1).astype(float)
    return _on(rows, every_seed(peaks.round(6).between(low, high), ranged(peaks)))


def _is_flat(table: Table) -> Finding:
    curves = _curves(rows_of(table, task="newtonian", model="molformer"), True)
    ratios = curves.max(axis=1) / curves.min(axis=1)
    return every_seed(ratios < 2, f"{ranged(ratios)} times")


def _rises_at(task: str, wanted: float, table: Table) -> Finding:
    """m* is judged, and not k, which starts at about half of a molecule's atoms."""
    steps = rows_of(table, task=task, model="egnn")
    shares = (steps["best_order"] / steps["n"]).astype(float).groupby(steps["seed"]).median()
    return every_seed((shares - wanted).abs() <= 0.15, ranged(shares))


def _starts_low(table: Table) -> Finding:
    rows = rows_of(table, task="newtonian", model="egnn")
    first_two = rows[rows.groupby("seed")["epoch"].rank(method="dense") <= 2]
    before, after = (_within(_curves(first_two, trained), 0, 0.4).sum(axis=1) for trained in (False, True))
    return every_seed(after > before, f"from {ranged(before)} to {ranged(after)}")


def _moves_up(task: str, low: float, table: Table) -> Finding:
    rows = rows_of(table, task=task, model="egnn")
    before, after = (_within(_curves(rows, trained), low, 1).sum(axis=1) for trained in (False, True))
    return every_seed(after > before, f"from {ranged(before)} to {ranged(after)}")
