"""The course's kinds of symbol, and expressions that stay as they were written.

SymPy tidies an expression as it is built; `add`, `times` and `over` do not.
"""

from typing import Any

import sympy as sp
from sympy.printing.pretty.pretty_symbology import greek_unicode

E, Var, Cov = sp.Function("E"), sp.Function("Var"), sp.Function("Cov")

GREEK = {letter: name.replace("amda", "ambda") for name, letter in greek_unicode.items()}
UNITS = sp.Tuple(sp.Symbol("i", integer=True), 1, sp.Symbol("n", integer=True, positive=True))
SUBSCRIPT = "[₀-₎ₐ-ₜᵢⱼᵣ]"


class Typed(sp.Symbol):
    """A number whose name is written in Unicode, such as hᵢᵢ."""


class TypedMatrix(sp.MatrixSymbol):
    """A matrix whose name is written in Unicode, such as β̂₍ᵢ₎."""


def add(*terms: Any) -> sp.Expr:
    """A sum whose terms stay in this order; zeros are left out."""
    return sp.Add(*[term for term in terms if term != 0], evaluate=False)


def times(*factors: Any) -> sp.Expr:
    """A product that stays in this order and is not multiplied out; ones are left out."""
    kept = [factor for factor in factors if factor != 1]
    if len(kept) > 1 and any(isinstance(factor, sp.MatrixExpr) for factor in kept):
        return sp.MatMul(*kept)
    return sp.Mul(*kept, evaluate=False)


def over(top: Any, bottom: Any) -> sp.Expr:
    """A fraction that is not cancelled."""
    return sp.sympify(top) if bottom == 1 else times(top, sp.Pow(bottom, -1, evaluate=False))


def terms_of(total: sp.Expr) -> list[sp.Expr]:
    """The terms as written; where SymPy chose the order, a positive one leads."""
    terms = list(sp.Add.make_args(total))
    if total.is_Matrix:
        return terms
    if terms[0].could_extract_minus_sign() and sp.Add(*terms).args == total.args:
        first = next((k for k, t in enumerate(terms) if not t.could_extract_minus_sign()), 0)
        terms.insert(0, terms.pop(first))
    return terms


def signed(term: sp.Expr) -> tuple[str, sp.Expr]:
    """A term's sign, and the rest of it as written."""
    first, *rest = term.args if term.is_Mul else [term]
    if first.is_Number and first.is_negative:
        return "-", times(-first, *rest)
    if first.is_Mul and not first.is_Matrix and signed(first)[0] == "-":
        return "-", times(signed(first)[1], *rest)
    return "+", term
