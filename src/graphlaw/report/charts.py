"""The report's pictures, as SVG. Users' names stay out of them: the page's captions carry those."""

import io

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from graphlaw.formula.error import tolerance, typical_size

INK, ACCENT, FAINT = "#24527a", "#b23a1e", "#888888"
LEAST = 1e-17  # an error of 0 has no place on a logarithmic axis
HEAVY_TAILED = 50  # times the typical size


def front(table: pd.DataFrame) -> str:
    axes = _axes("size", "log₁₀ of the validation error")
    errors = np.log10(table["error"].clip(lower=LEAST))
    axes.step(table["size"], errors, "o-", where="post", color=INK, ms=4)
    axes.plot(table["size"][table["chosen"]], errors[table["chosen"]], "o", color=ACCENT, ms=9)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return _svg(axes)


def trace(table: pd.DataFrame) -> str:
    axes = _axes("flows tried, in order", "log₁₀ of the validation error")
    errors = np.log10(table["error"].clip(lower=LEAST))
    axes.plot(errors.index + 1, errors, "o", color=FAINT, ms=3)
    axes.plot(errors.index[table["accepted"]] + 1, errors[table["accepted"]], "o-", color=INK, ms=4)
    return _svg(axes)


def agreement(table: pd.DataFrame) -> str:
    axes = _axes("observed", "predicted")
    axes.plot([ends := table["observed"].min(), table["observed"].max()], [ends, table["observed"].max()], color=FAINT)
    axes.plot(table["observed"], table["predicted"], ".", color=INK, ms=3, alpha=0.5)
    return _svg(_unfolded(axes, table["observed"], "xy"))


def residuals(table: pd.DataFrame) -> str:
    axes = _axes("predicted", "relative miss")
    axes.axhline(0, color=FAINT)
    misses = (table["observed"] - table["predicted"]) / tolerance(table["observed"].to_numpy())
    axes.plot(table["predicted"], misses, ".", color=INK, ms=3, alpha=0.5)
    return _svg(_unfolded(axes, table["observed"], "x"))


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(4.8, 3.5)).add_axes((0.17, 0.15, 0.79, 0.78))
    axes.set(xlabel=across, ylabel=up)
    axes.locator_params(nbins=5)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _unfolded(axes: Axes, observed: pd.Series, which: str) -> Axes:
    """A few huge values would press all the others into one dot."""
    typical = typical_size(observed.to_numpy())
    if observed.abs().max() > HEAVY_TAILED * typical:
        for name in which:
            getattr(axes, f"set_{name}scale")("symlog", linthresh=10 ** np.ceil(np.log10(typical)))
            getattr(axes, f"{name}axis").set_major_formatter("{x:g}")
            getattr(axes, f"{name}axis").get_major_locator().set_params(numticks=7)
    return axes


def _svg(axes: Axes) -> str:
    text = io.StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "graphlaw"}):
        Figure.savefig(axes.figure, text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))  # type: ignore[arg-type]
    return text.getvalue()
