"""A formula as LaTeX mathematics. Column names stay text."""

import re

from graphlaw.formula.text import TextWriter
from graphlaw.formula.tree import OUTGOING, Expr

GREEK = re.compile(
    "alpha|beta|[Gg]amma|[Dd]elta|epsilon|zeta|eta|[Tt]heta|kappa|[Ll]ambda|mu|nu|[Xx]i|rho|[Ss]igma|tau|[Pp]hi|chi|[Pp]si|[Oo]mega"
)
ESCAPES = {character: "\\" + character for character in "#$%&_{} "} | {
    "\\": r"\backslash{}",
    "^": r"\wedge{}",
    "~": r"\sim{}",
    "\n": r"\ ",
    "\r": r"\ ",
}


class LatexWriter(TextWriter):
    def product(self, above: list[Expr], below: list[Expr], hop: int) -> str:
        def side(factors: list[Expr]) -> str:
            if below and len(factors) == 1:
                return self.whole(factors[0], hop)
            return r" \, ".join(self.factor(factor, hop) for factor in factors)

        return rf"\frac{{{side(above)}}}{{{side(below)}}}" if below else side(above)

    def raised(self, base: Expr, exponent: Expr, hop: int) -> str:
        return f"{{{self.operand(base, hop)}}}^{{{self.whole(exponent, hop)}}}"

    def number(self, value: float) -> str:
        digits, _, exponent = super().number(value).partition("e")
        return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits

    def name(self, name: str, index: str) -> str:
        if GREEK.fullmatch(name):
            name = "\\" + name
        elif not re.fullmatch("[A-Za-z]", name):
            name = rf"\mathrm{{{''.join(ESCAPES.get(character, character) for character in name)}}}"
        return f"{name}_{{{index}}}" if index else name

    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)"

    def aggregation(self, op: str, index: str, body: str) -> str:
        symbol = {"mean": r"\operatorname{mean}", OUTGOING: r"\sum^{\mathrm{out}}"}.get(op, "\\" + op)
        return f"{symbol}_{{{index}}}{self.bracket(body)}"

    def call(self, function: str, args: list[str]) -> str:
        listed = ", ".join(args)
        special = {
            "abs": rf"\left|{listed}\right|",
            "vector": rf"\left[{listed}\right]",
            "dot": rf"\left\langle {listed}\right\rangle ",
            "sqrt": rf"\sqrt{{{listed}}}",
            "sign": r"\operatorname{sign}" + self.bracket(listed),
        }
        return special.get(function, "\\" + function + self.bracket(listed))
