"""A model typeset, in symbols or with its estimates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..design import Model, Vector
from ..text import number, tex

MOST_TERMS = 16
LINE = 60  # about how many characters of the right side fit on a line


@dataclass(frozen=True, repr=False)
class Equation:
    """Aligned lines of mathematics; `latex` is their source."""

    lines: Sequence[str]

    @property
    def latex(self) -> str:
        return "\\begin{aligned}\n" + " \\\\\n".join(self.lines) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str:
        return f"$$\n{self.latex}\n$$"

    def __repr__(self) -> str:
        return self.latex


def tex_number(x: float) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", number(x))


def predictor(model: Model, estimates: Vector | None, suffix: str = "") -> str:
    """The right side β₀ + β₁x₁ + ..., in lines. An estimate that is NaN stays a symbol."""
    design, p = model.design, len(model.design.labels)
    has_ones = design.intercept and model.X[0, 0] == 1
    terms = []
    for j in range(p) if p <= MOST_TERMS else [0, 1, 2, -1, p - 1]:
        if j < 0:
            terms.append((r"+ \cdots", 5))
            continue
        if estimates is None or np.isnan(estimates[j]):
            hat = "" if estimates is None else r"\hat"
            size = rf"+ {hat}\beta_{{{j + (not has_ones)}{suffix}}}"
        else:
            size = f"{'-' if estimates[j] < 0 else '+'} {tex_number(abs(estimates[j]))}"
        label = "" if has_ones and j == 0 else design.labels[j]
        terms.append((size + (rf"\,{tex(label)}_i" if label else ""), len(label) + 9))
    if model.offset is not None:
        named = design.formula.offsets if design.formula else ()
        names = [offset.label[offset.label.index("(") + 1 : -1] for offset in named]
        terms += [
            (f"+ {tex(name)}_i", len(name))
            for name in names + ["offset"] * ("offset" in model.beside)
        ]
    text, used = "", 0
    for term, width in terms:
        if used and used + width > LINE:
            text, used = text + " \\\\\n&\\quad {}", 0
        text, used = f"{text} {term}", used + width
    return text.removeprefix(" + ").strip()
