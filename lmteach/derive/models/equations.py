"""The normal equations of one particular model."""

from collections.abc import Iterable
from dataclasses import dataclass

import sympy as sp

from ..derivation import Derivation
from ..notation import UNITS, add, plain, times


@dataclass(frozen=True, repr=False, kw_only=True)
class Equations(Derivation):
    """A derivation with its X′X and X′Y, and β̂ where that has a closed form."""

    XtX: sp.ImmutableMatrix
    XtY: sp.ImmutableMatrix
    solution: sp.ImmutableMatrix | None


def coefficients(p: int, stem: str = "betahat") -> list[sp.Symbol]:
    """β̂₀ to β̂ₚ₋₁."""
    return [sp.Symbol(f"{stem}_{j}") for j in range(p)]


def in_order(product: sp.Expr) -> sp.Expr:
    """A product with its number first, then n, and then the other factors, shortest first."""

    def place(factor: sp.Expr) -> tuple[bool, bool, int, str]:
        text = plain(factor.as_base_exp()[0])
        return not factor.is_Number, factor != UNITS[2], len(text), text

    return times(*sorted(sp.Mul.make_args(product), key=place))


def combination(weights: Iterable[sp.Expr], names: list[sp.Symbol]) -> sp.Expr:
    """One left side of the equations, such as nβ̂₀ + β̂₁Σx: a sum goes after its coefficient."""
    terms = []
    for weight, name in zip(weights, names, strict=True):
        constant, sums = weight.as_independent(sp.Sum, as_Add=False)
        if weight != 0:
            terms.append(times(*sp.Mul.make_args(in_order(constant)), name, sums))
    return add(*terms)
