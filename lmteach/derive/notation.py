"""SymPy expressions in the course's notation, as LaTeX and as plain text.

SymPy tidies an expression as it is built. `add`, `times` and `over` build one
that stays as written, and the printers here keep that order.
"""

from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.pretty.pretty_symbology import pretty_symbol
from sympy.printing.str import StrPrinter

from ..text import tex

E, Var, Cov = sp.Function("E"), sp.Function("Var"), sp.Function("Cov")


class Label(sp.Symbol):
    """A symbol whose name is a user's own text, shown as it was typed."""


def add(*terms: Any) -> sp.Expr:
    """A sum whose terms stay in this order; zeros are left out."""
    return sp.Add(*[term for term in terms if term != 0], evaluate=False)


def times(*factors: Any) -> sp.Expr:
    """A product that stays in this order and is not multiplied out; ones are left out."""
    return sp.Mul(*[factor for factor in factors if factor != 1], evaluate=False)


def over(top: Any, bottom: Any) -> sp.Expr:
    """A fraction that is not cancelled."""
    return sp.sympify(top) if bottom == 1 else times(top, sp.Pow(bottom, -1, evaluate=False))


def terms_of(total: sp.Expr) -> list[sp.Expr]:
    """The terms as written; where SymPy chose the order, a positive one leads."""
    terms = list(sp.Add.make_args(total))
    if terms[0].could_extract_minus_sign() and sp.Add(*terms).args == total.args:
        first = next((k for k, t in enumerate(terms) if not t.could_extract_minus_sign()), 0)
        terms.insert(0, terms.pop(first))
    return terms


def signed(term: sp.Expr) -> tuple[str, sp.Expr]:
    """A term's sign, and the rest of it as written."""
    first, *rest = term.args if term.is_Mul else [term]
    if first.is_Number and first.is_negative:
        return "-", times(-first, *rest)
    if first.is_Mul and signed(first)[0] == "-":
        return "-", times(signed(first)[1], *rest)
    return "+", term


class _Sums:
    """What both printers do with a sum."""

    _print: Any
    brackets: str

    def pieces(self, total: sp.Expr) -> list[str]:
        """The terms with their signs: a line may break between any two."""
        pieces = []
        for sign, term in map(signed, terms_of(total)):
            text = self._print(term)
            bracket = term.is_Add and (sign == "-" or text.startswith("-"))
            pieces.append(f"{sign} {self.brackets % text if bracket else text}")
        return [pieces[0][2:] if pieces[0][0] == "+" else "-" + pieces[0][2:], *pieces[1:]]

    def _print_Add(self, total: sp.Expr, order: None = None) -> str:
        return " ".join(self.pieces(total))


class _Latex(_Sums, LatexPrinter):
    brackets = r"\left(%s\right)"

    def _print_Label(self, label: Label) -> str:
        return f"{{{tex(label.name)}}}"

    def _print_Function(self, call: sp.Expr, exp: str | None = None) -> str:
        if not isinstance(call, AppliedUndef):
            return super()._print_Function(call, exp)
        stem = call.name.rstrip("'′")
        upright = stem in ("E", "Var", "Cov") or (len(stem) > 1 and pretty_symbol(stem) == stem)
        name = rf"\mathrm{{{stem}}}" if upright else self._deal_with_super_sub(stem)
        inside = self.brackets % ", ".join(map(self._print, call.args))
        primes = "'" * (len(call.name) - len(stem))
        return f"{name}{primes}{{{inside}}}" + (f"^{{{exp}}}" if exp else "")

    def _print_Transpose(self, transpose: sp.Transpose) -> str:
        inside = self._print(transpose.arg)
        return (inside if transpose.arg.is_symbol else self.brackets % inside) + "'"

    def _print_Tuple(self, items: sp.Tuple) -> str:
        return self.brackets % r",\ ".join(map(self._print, items))


class _Text(_Sums, StrPrinter):
    brackets = "(%s)"

    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        return pretty_symbol(symbol.name)

    _print_MatrixSymbol = _print_Symbol

    def _print_Label(self, label: Label) -> str:
        return label.name

    def _print_Pow(self, power: sp.Pow, rational: bool = False) -> str:
        return super()._print_Pow(power, rational).replace("**", "^")

    def _print_Transpose(self, transpose: sp.Transpose) -> str:
        return self.parenthesize(transpose.arg, PRECEDENCE["Pow"]) + "′"

    def _print_MatrixBase(self, matrix: sp.MatrixBase) -> str:
        return "[" + "; ".join(", ".join(map(self._print, row)) for row in matrix.tolist()) + "]"

    def _print_Relational(self, relation: sp.Rel) -> str:
        sign = {"==": "=", "!=": "≠", ">=": "≥", "<=": "≤"}.get(relation.rel_op, relation.rel_op)
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"


def latex(expression: Any) -> str:
    r"""LaTeX for an expression, with its terms in written order.

    >>> y, mu = sp.symbols("y mu")
    >>> print(latex(over(add(y, -mu), 2)))
    \frac{y - \mu}{2}
    """
    return " ".join(latex_pieces(expression))


def latex_pieces(expression: Any) -> list[str]:
    """The LaTeX of an expression, cut where a line may break."""
    printer = _Latex({"order": "none", "mat_delim": "(", "mat_str": "matrix"})
    if isinstance(expression, sp.Add):
        return printer.pieces(expression)
    return [printer.doprint(expression)]


def plain(expression: Any) -> str:
    """An expression as one line of text.

    >>> plain(add(sp.Symbol("betahat_1") ** 2, -sp.Symbol("lambda")))
    'β̂₁^2 - λ'
    """
    return _Text({"order": "none"}).doprint(expression)
