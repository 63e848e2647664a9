"""How large an expression may be, since algebra on a larger one might never end."""

import math

import sympy as sp

MOST_OPERATIONS = 150  # in what a reader types


def _degree(expr: sp.Expr, unknowns: set[sp.Expr]) -> int:
    """A bound on the degree of `expr` over a common denominator. It collects the unknowns."""
    if expr.is_Rational:
        return 0
    if expr.is_Mul:
        return sum(_degree(arg, unknowns) for arg in expr.args)
    if expr.is_Add:
        denominators = {sp.denom(arg) for arg in expr.args}
        below = sum(_degree(denominator, unknowns) for denominator in denominators)
        return below + max(_degree(sp.numer(arg), unknowns) for arg in expr.args)
    base, exponent = expr.as_base_exp()
    if exponent.is_Add:
        return sum(_degree(base**part, unknowns) for part in exponent.args)
    power, rest = exponent.as_coeff_Mul(rational=True)
    if abs(power.p) > 1 or power.p == -1:
        return abs(power.p) * _degree(base ** (rest / power.q), unknowns)
    unknowns.add(expr)
    return max([1, *(_degree(arg, set()) for arg in expr.args if isinstance(arg, sp.Expr))])


def is_small(expr: sp.Expr) -> bool:
    """Whether `expr` can be multiplied out and factored in a moment."""
    unknowns: set[sp.Expr] = set()
    degree = _degree(expr, unknowns)
    return degree <= 30 and math.comb(degree + len(unknowns), degree) <= 30_000
