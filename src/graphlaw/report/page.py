"""Filling the report's template from a law."""

import math
import re
from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from graphlaw.formula.mathml import MathWriter
from graphlaw.formula.parse import INDICES
from graphlaw.formula.tree import Expr
from graphlaw.law import Law
from graphlaw.report import charts
from graphlaw.report.flow import messages

SHOWN_DIGITS = 5
LONGEST_FLOW = 12  # aggregations
_LONG_NUMBER = re.compile(r"(?<![\w`.])\d+\.\d{6,}(e[-+]?\d+)?")


def render(law: Law) -> str:
    writer, reading = MathWriter(SHOWN_DIGITS), law.reading
    left = writer.name(reading.target, INDICES[: reading.target_column.level]) + writer.EQUALS

    def typeset(expr: Expr, before: str = "") -> Markup:
        first, *rest = writer.summands(expr)
        return Markup(" ".join(f'<math displaystyle="true">{piece}</math>' for piece in (before + first, *rest)))

    environment = Environment(loader=PackageLoader("graphlaw.report", "."), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {
        "typeset": typeset,
        "shortened": lambda text: _LONG_NUMBER.sub(lambda number: f"{float(number[0]):.{SHOWN_DIGITS}g}", text),
        "figure": lambda number: "–" if number is None or math.isnan(number) else f"{number:.3g}",
        "chart": lambda table, name: (
            "data:image/svg+xml;base64," + b64encode(getattr(charts, name)(table).encode()).decode()
        ),
    }
    flow, last = messages(law.expr)
    shown = flow if len(flow) <= LONGEST_FLOW else None
    return environment.get_template("report.html.j2").render(
        law=law, flow=shown, whole=typeset(law.expr, left), last=typeset(last, left)
    )
