"""A family's formulae near the ends of its range, where double precision meets ∞/∞ or 0/0."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

import mpmath
import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from ..floats import Array, in_floats


def _bounded_exp(x: mpmath.mpf) -> mpmath.mpf:
    if abs(x) > 1e100:  # The work grows with the number of digits in x.
        raise OverflowError
    return mpmath.exp(x)


def _tamed(part: sp.Expr) -> sp.Expr:
    """eˣ − 1 as eˣ(1 − e⁻ˣ), so that a large eˣ cancels from a ratio or comes out of a log."""
    terms = part.args if part.is_Add or isinstance(part, sp.log) else ()
    exps = [k for term in terms for k in sp.Mul.make_args(term) if isinstance(k, sp.exp)]
    if not exps:
        return part
    big = max(exps, key=lambda k: (k.count(sp.exp), k.exp.as_coeff_Mul()[0], str(k)))
    rest = sp.Add(*(term / big for term in terms))
    return big * rest if part.is_Add else big.exp + sp.log(rest)


def _cancellation(expr: sp.Expr) -> sp.Expr:
    """How many times larger the terms of the sums in `expr` are than the sums themselves."""
    sums = [total for total in expr.atoms(sp.Add) if total.has(sp.Function, sp.Pow)]
    return sp.Add(*(sp.Abs(t / total, evaluate=False) for total in sums for t in total.args))


def safely(
    symbols: Sequence[sp.Symbol], expr: sp.Expr, relative: bool = False
) -> Callable[..., Array]:
    """Like `in_floats`, but where that meets ∞/∞ or 0/0 the value is found in high precision.

    If `relative`, so it is where six digits or more cancel.

    >>> x = sp.Symbol("x")
    >>> safely([x], x * sp.exp(x) / (sp.exp(x) - 1))([0, 800])
    array([  1., 800.])
    """
    quick, loss = in_floats(symbols, expr), _cancellation(expr) if relative else 0
    tame = cache(lambda: in_floats(symbols, sp.bottom_up(expr, _tamed)))
    loss_at = in_floats(symbols, loss) if loss else lambda *_: 0
    slow = sp.lambdify(
        symbols, expr, [{"exp": _bounded_exp}, "mpmath"], dummify=True, docstring_limit=0
    )

    def limit(point: Array) -> float:
        for nudge in ("0", "1e-30", "-1e-30"):
            with mpmath.workdps(200), suppress(ArithmeticError, ValueError):
                value = slow(*(mpmath.mpf(x) + mpmath.mpf(nudge) for x in point))
                if mpmath.im(value) == 0 and not mpmath.isnan(value):
                    return float(mpmath.re(value))
        return np.nan

    def function(*values: ArrayLike) -> Array:
        result = quick(*values)
        if not np.isfinite(result).all():
            result = np.where(np.isfinite(result), result, tame()(*values))
        lost = ~np.isfinite(result) | (loss_at(*values) > 1e6)
        if lost.any():
            points = np.stack(np.broadcast_arrays(*values), axis=-1).astype(float)
            lost &= np.isfinite(points).all(axis=-1)
            distinct, back = np.unique(points[lost], axis=0, return_inverse=True)
            result[lost] = np.array([limit(point) for point in distinct])[back.ravel()]
        return result

    return function
