"""Tables of text, in Markdown, LaTeX and HTML. A cell stays text, whatever it holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

_MATH = {"±": r"\pm", "λ": r"\lambda", "α": r"\alpha", "ε": r"\epsilon", "τ": r"\tau", "Δ": r"\Delta", "∂": r"\partial"}
_MATH |= {"≥": r"\geq", "≤": r"\leq", "→": r"\to", "×": r"\times", "²": "^2", "⁺": "^+"}
_SYMBOLS = str.maketrans({symbol: f"${command}$" for symbol, command in _MATH.items()} | {"Å": r"\AA{}"})
WIDE = 40  # characters, past which a LaTeX column wraps


@dataclass(frozen=True)
class Sheet:
    notes: Sequence[str]
    tables: Mapping[str, Sequence[Sequence[str]]]  # by title; the first row is the head


def markdown(sheet: Sheet) -> str:
    def text(cell: str) -> str:
        return re.sub(r"([\\`*\[\]<>|&]|\b_|_\b)", r"\\\1", " ".join(cell.split()))

    lines = list(map(text, sheet.notes))
    for title, rows in sheet.tables.items():
        grid = [f"| {' | '.join(map(text, row))} |" for row in rows]
        lines += [f"**{text(title)}**", "\n".join([grid[0], "|---" * len(rows[0]) + "|", *grid[1:]])]
    return "\n\n".join(lines) + "\n"


def latex(sheet: Sheet) -> str:
    def text(cell: str) -> str:
        escaped = re.sub(r"[\\{}$&#^_%~<>|]", lambda found: rf"\texttt{{\symbol{{{ord(found[0])}}}}}", cell)
        return escaped.translate(_SYMBOLS)

    lines = list(map(text, sheet.notes))
    for title, rows in sheet.tables.items():
        head, *body = (" & ".join(map(text, row)) + r" \\" for row in rows)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        layout = "".join("p{4cm}" if width > WIDE else "r" if place else "l" for place, width in enumerate(widths))
        tabular = [rf"\begin{{tabular}}{{{layout}}}", r"\hline", head, r"\hline", *body, r"\hline"]
        lines += [rf"\medskip\noindent\textbf{{{text(title)}}}", "\n".join([*tabular, r"\end{tabular}"])]
    return "\n\n".join(lines) + "\n"


def html(sheet: Sheet) -> str:
    style = "body{font-family:sans-serif}table{border-collapse:collapse}td,th{border:1px solid #ccc;padding:.3em .6em}"
    lines = [f'<!doctype html><meta charset="utf-8"><title>graphlaw</title><style>{style}</style>']
    lines += [f"<p>{escape(note)}</p>" for note in sheet.notes]
    for title, rows in sheet.tables.items():
        lines += [f"<h3>{escape(title)}</h3><table>"]
        for place, row in enumerate(rows):
            lines += ["<tr>" + "".join(f"<{'td' if place else 'th'}>{escape(cell)}" for cell in row)]
        lines += ["</table>"]
    return "\n".join(lines) + "\n"


def spread(values: pd.Series) -> str:
    """The mean, and the standard deviation of more than one."""
    if values.empty:
        return "-"
    return f"{_digits(values.mean(skipna=False), 3)}" + f" ± {_digits(values.std(skipna=False), 2)}" * (len(values) > 1)


def _digits(value: float, count: int) -> str:
    return f"{float(f'{value:.{count}g}'):g}"
