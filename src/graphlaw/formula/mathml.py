"""A formula as MathML, which browsers typeset without scripts or fonts from elsewhere. Column names stay text."""

import re
import unicodedata
from html import escape

from graphlaw.formula.latex import GREEK
from graphlaw.formula.text import TextWriter, fraction, signed_terms
from graphlaw.formula.tree import OUTGOING, Expr

_THIN = '<mspace width="0.17em"/>'


class MathWriter(TextWriter):
    PLUS, MINUS, NEGATIVE, EQUALS = "<mo>+</mo>", "<mo>−</mo>", "<mo>−</mo>", "<mo>=</mo>"

    def summands(self, expr: Expr) -> list[str]:
        """Each term with its sign, so that a page can break a long formula between them."""
        return [
            (f'<mo form="infix">{"+−"[negative]}</mo>' if place else self.NEGATIVE * negative)
            + self.product(*fraction(term), 0)
            for place, (negative, term) in enumerate(signed_terms(expr))
        ]

    def product(self, above: list[Expr], below: list[Expr], hop: int) -> str:
        def side(factors: list[Expr]) -> str:
            if below and len(factors) == 1:
                return _row(self.whole(factors[0], hop))
            return _row(_THIN.join(self.factor(factor, hop) for factor in factors))

        return f"<mfrac>{side(above)}{side(below)}</mfrac>" if below else side(above)

    def raised(self, base: Expr, exponent: Expr, hop: int) -> str:
        return f"<msup>{_row(self.operand(base, hop))}{_row(self.whole(exponent, hop))}</msup>"

    def number(self, value: float) -> str:
        digits, _, exponent = super().number(value).replace("-", "−").partition("e")
        power = re.sub(r"\+?(−?)0*(\d+)", r"\1\2", exponent)
        return f"<mn>{digits}</mn>" + f"<mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup>" * bool(exponent)

    def name(self, name: str, index: str) -> str:
        if GREEK.fullmatch(name):
            case = "CAPITAL" if name[0].isupper() else "SMALL"
            name = unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
        symbol = f"<mi>{escape(name)}</mi>"
        return f"<msub>{symbol}{_letters(index)}</msub>" if index else symbol

    def bracket(self, text: str) -> str:
        return _fenced("(", text, ")")

    def aggregation(self, op: str, index: str, body: str) -> str:
        if op == OUTGOING:
            return f"<munderover><mo>∑</mo>{_letters(index)}<mtext>out</mtext></munderover>{self.bracket(body)}"
        symbol = "<mo>∑</mo>" if op == "sum" else f"<mi>{op}</mi>"
        return f"<munder>{symbol}{_letters(index)}</munder>{self.bracket(body)}"

    def call(self, function: str, args: list[str]) -> str:
        listed = "<mo>,</mo>".join(args)
        if ends := {"abs": "||", "vector": "[]", "dot": "⟨⟩"}.get(function):
            return _fenced(ends[0], listed, ends[1])
        return f"<msqrt>{listed}</msqrt>" if function == "sqrt" else f"<mi>{function}</mi>{self.bracket(listed)}"


def _row(text: str) -> str:
    return f"<mrow>{text}</mrow>"


def _letters(index: str) -> str:
    return _row("".join(f"<mi>{letter}</mi>" for letter in index))


def _fenced(left: str, text: str, right: str) -> str:
    return _row(f"<mo>{left}</mo>{text}<mo>{right}</mo>")
