"""SymPy expressions as NumPy functions that keep their accuracy."""

from collections.abc import Callable, Sequence

import mpmath
import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray
from sympy.codegen.cfunctions import expm1, log1p

Array = NDArray[np.float64]

_xlogy, _xlog1py = sp.Function("xlogy"), sp.Function("xlog1py")
_IN_GAMMAS = (sp.factorial, sp.binomial, sp.beta, sp.RisingFactorial, sp.FallingFactorial)
_NOT_IN_SCIPY = {
    "polylog": np.vectorize(lambda s, z: float(mpmath.re(mpmath.polylog(s, z))), otypes=[float])
}


def log_abs(f: sp.Expr) -> sp.Expr:
    """log |f| as a sum, so that no power, exponential or factorial in f is ever formed.

    >>> y = sp.Symbol("y")
    >>> log_abs(sp.exp(-y) / sp.factorial(y))
    -y - loggamma(y + 1)
    """
    if f.is_Mul:
        return sp.Add(*map(log_abs, f.args))
    if isinstance(f, sp.exp):
        return f.exp
    if f.is_Pow:
        return f.exp * log_abs(f.base)
    if isinstance(f, sp.gamma):
        return sp.loggamma(f.args[0])
    if isinstance(f, _IN_GAMMAS) and (gammas := f.rewrite(sp.gamma, piecewise=False)) != f:
        return log_abs(gammas)
    if isinstance(f, sp.Piecewise):
        return sp.Piecewise(*[(log_abs(piece), where) for piece, where in f.args])
    if f.is_number:
        return -sp.oo if f.is_zero else sp.log(abs(f)).evalf(20)
    return sp.log(sp.Abs(f, evaluate=False), evaluate=False)


def sign_of(f: sp.Expr) -> sp.Expr:
    """The sign of f, likewise from its factors."""
    if f.is_Mul:
        return sp.Mul(*map(sign_of, f.args))
    if f.is_Pow:
        return sign_of(f.base) ** f.exp
    if isinstance(f, _IN_GAMMAS) and (gammas := f.rewrite(sp.gamma, piecewise=False)) != f:
        return sign_of(gammas)
    if isinstance(f, sp.Piecewise):
        return sp.Piecewise(*[(sign_of(piece), where) for piece, where in f.args])
    return sp.S.One if isinstance(f, sp.exp) else sp.sign(f, evaluate=f.is_number)


def _careful(expr: sp.Expr) -> sp.Expr:
    """The same value through expm1, log1p and xlogy: accurate near 0, and 0 log 0 = 0."""
    if not isinstance(expr, sp.Add | sp.Mul | sp.Pow | sp.log | sp.Abs):
        return expr
    args = [_careful(arg) for arg in expr.args]
    if isinstance(expr, sp.log) and args[0].is_Add and args[0].as_coeff_Add()[0] == 1:
        return log1p(args[0] - 1)
    if expr.is_Add and len(args) == 2:
        one, other = expr.as_coeff_Add()
        if abs(one) == 1 and isinstance(-one * other, sp.exp):
            return -one * expm1((-one * other).exp)
    logs = [arg for arg in args if isinstance(arg, sp.log | log1p)]
    if expr.is_Mul and len(logs) == 1:
        args.remove(logs[0])
        return (_xlogy if isinstance(logs[0], sp.log) else _xlog1py)(sp.Mul(*args), *logs[0].args)
    return expr.func(*args, evaluate=False)


def in_floats(symbols: Sequence[sp.Symbol], expr: sp.Expr) -> Callable[..., Array]:
    """`expr` as a function of arrays, in double precision. What is not real is NaN.

    >>> y, mu = sp.symbols("y mu")
    >>> in_floats([y, mu], y * sp.log(y / mu))([0, 2], 2)
    array([0., 0.])
    """
    modules = [_NOT_IN_SCIPY, "scipy", "numpy"]
    compiled = sp.lambdify(symbols, _careful(expr), modules, dummify=True, docstring_limit=0)

    def function(*values: ArrayLike) -> Array:
        arrays = [np.asarray(value, dtype=float) for value in values]
        with np.errstate(all="ignore"):
            result = compiled(*arrays) + np.zeros(np.broadcast_shapes(*map(np.shape, arrays)))
        return np.where(np.imag(result) == 0, np.real(result), np.nan).astype(float)

    return function
