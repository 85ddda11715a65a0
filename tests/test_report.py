import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from hypothesis import given
from support import formulas, random_tables, with_target

import graphlaw
from graphlaw.formula.algebra import substitute
from graphlaw.formula.mathml import MathWriter
from graphlaw.report.flow import messages


@given(formulas())
def test_mathml_is_well_formed_and_names_every_column(formula):
    root = ElementTree.fromstring(f"<math>{''.join(MathWriter().summands(formula))}</math>")
    assert formula.variables() <= {name.text for name in root.iter("mi")}
    assert all(len(pair) == 2 for tag in ("mfrac", "msup", "msub", "munder") for pair in root.iter(tag))


def test_the_flow_has_a_message_for_each_aggregation():
    law = graphlaw.fit("tanh(sum_j(w_ij * mean_k(x_k)))", random_tables(20), "y", directed=True)
    (first, second), last = messages(law.expr)
    assert [message.how.split()[0] for message in (first, second)] == ["mean", "sum"]
    assert (first.body.variables(), second.body.variables(), last.variables()) == ({"x"}, {"w", "M1"}, {"M2"})
    assert substitute(last, {second.result: law.expr.args[0]}) == law.expr


def test_the_report_stands_alone_and_keeps_names_as_text(tmp_path):
    name = "<script>alert(1)</script>"
    tables = with_target(random_tables(100), lambda e: 0.7 * e.w * e.x_j)
    tables["nodes"] = tables["nodes"].assign(twin=tables["nodes"].x).rename(columns={"x": name, "y": "<b>y"})
    law = graphlaw.discover(tables, "<b>y", directed=True, out=tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "<script" not in page
    assert "<b>" not in page
    assert "&lt;script&gt;" in page
    assert re.findall(r"<h2>(.*?)</h2>", page) == ["Constants", "Rivals", "Flow", "Test data", "Pareto front", "Search"]
    assert [source[:11] for source in re.findall(r'(?:src|href)="(.*?)"', page)] == ["data:image/"] * 3

    again = graphlaw.load(tmp_path)
    for field in ("template", "parameters", "standard_errors", "rivals", "network_error"):
        assert getattr(again, field) == getattr(law, field)
    pd.testing.assert_frame_equal(again.predictions, law.predictions)


def test_a_parameter_that_fits_to_zero_keeps_its_place(tmp_path):
    tables = with_target(random_tables(20), lambda e: e.w)
    graphlaw.fit("a * sum_j(w_ij) + b * x_i", tables, "y", ["a", "b"], directed=True, out=tmp_path)
    assert "b * x_i" in (tmp_path / "report.html").read_text()


def test_a_law_stored_without_the_newer_fields_gets_a_report(tmp_path):
    graphlaw.load(Path(__file__).parent / "stored" / "format1").save(tmp_path)
    assert "Pareto front" in (tmp_path / "report.html").read_text()
