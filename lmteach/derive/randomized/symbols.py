"""The notation of randomization: labels i and k, units j and l, and sums over the units."""

from typing import Any

import sympy as sp
from sympy.printing.pretty.pretty_symbology import pretty_symbol

from ..notation import TypedMatrix

n, N, m, t, i, j, k, l = sp.symbols("n N m t i j k l", integer=True, positive=True)
sigma = sp.Symbol("sigma", positive=True)
V = sp.Function("V")
I, J = sp.Identity(n), TypedMatrix("J", n, n)
errors = TypedMatrix("ε", n, 1)
LOWERED = str.maketrans("ijkl", "ᵢⱼₖₗ")


class Entry(sp.Function):
    """A letter whose arguments are written as its subscripts."""

    tex: str

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return f"{self.tex}_{{{''.join(map(str, self.args))}}}" + (f"^{{{exp}}}" if exp else "")

    def _sympystr(self, printer: Any) -> str:
        return pretty_symbol(str(self.func)) + "".join(map(str, self.args)).translate(LOWERED)


class delta(Entry):
    """1 if label i is given to unit j, else 0."""

    tex = r"\delta"


class epsilon(Entry):
    """The error under label i, which is random."""

    tex = r"\varepsilon"


class d(Entry):
    """The deviation of unit j from the mean of all the units, which is fixed."""

    tex = "d"


class Total(sp.Function):
    """The sum over every unit j."""

    under, typed = "j", "Σⱼ"

    def _latex(self, printer: Any) -> str:
        return rf"{{\textstyle\sum_{{{self.under}}}}} {printer._print(self.args[0])}"

    def _sympystr(self, printer: Any) -> str:
        return f"{self.typed}({printer._print(self.args[0])})"

    def indices(self, units: int, sampled: int) -> list[dict]:
        return [{j: a} for a in range(units)]


class Pairs(Total):
    """The sum over every two different units j and l."""

    under, typed = r"j \ne l", "Σ[j≠l]"

    def indices(self, units: int, sampled: int) -> list[dict]:
        return [{j: a, l: b} for a in range(units) for b in range(units) if a != b]


class Labels(Total):
    """The sum over every label i."""

    under, typed = "i", "Σᵢ"

    def indices(self, units: int, sampled: int) -> list[dict]:
        return [{i: a} for a in range(units)]


class Sample(Total):
    """The sum over the first m labels i."""

    under, typed = r"i \le m", "Σ[i≤m]"

    def indices(self, units: int, sampled: int) -> list[dict]:
        return [{i: a} for a in range(sampled)]
