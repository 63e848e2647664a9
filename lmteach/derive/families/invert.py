"""Solving g(x) = t for x in the few ways that always end."""

import sympy as sp

from ..size import is_small
from .algebra import Probe, factored, multiplied_out, opened

_INVERSES = {
    sp.log: sp.exp,
    sp.tan: sp.atan,
    sp.atan: sp.tan,
    sp.tanh: sp.atanh,
    sp.atanh: sp.tanh,
    sp.sinh: sp.asinh,
    sp.erf: sp.erfinv,
    sp.erfc: sp.erfcinv,
}
Equation = tuple[sp.Expr, sp.Expr]


def _peeled(g: sp.Expr, t: sp.Expr, x: sp.Symbol, probe: Probe) -> Equation | None:
    """Undo the outermost operation, if only one of its operands involves x."""
    if g.is_Add or g.is_Mul:
        constant, rest = g.as_independent(x, as_Add=g.is_Add)
        if rest == g:
            return None
        return rest, t - constant if g.is_Add else t / constant
    if g.func in _INVERSES:
        return g.args[0], _INVERSES[g.func](t)
    base, power = g.as_base_exp()
    if not base.has(x):
        return power, sp.log(t) / sp.log(base)
    if power == -1:
        return base, 1 / t
    if power != 1 and not power.has(x) and (sign := probe.sign(base)):
        return base, sign * (sign**power * t) ** (1 / power)
    return None


def _exponentiated(g: sp.Expr, t: sp.Expr, x: sp.Symbol, probe: Probe) -> Equation | None:
    """A sum of logarithms with proportional coefficients is the logarithm of one product."""
    terms = multiplied_out(opened(g, probe), lambda part: part.has(x))
    t -= sp.Add(*(term for term in terms if not term.has(x)))
    pairs = [term.as_independent(x, as_Add=False) for term in terms if term.has(x)]
    if not pairs or not all(isinstance(log, sp.log) for _, log in pairs):
        return None
    unit = probe.sign(pairs[0][0]) * pairs[0][0]
    if not all((c / unit).is_Rational for c, _ in pairs):
        return None
    return sp.Mul(*(log.args[0] ** (c / unit) for c, log in pairs)), sp.exp(sp.expand(t / unit))


def _rooted(g: sp.Expr, t: sp.Expr, x: sp.Symbol, probe: Probe) -> Equation | None:
    """If g is a ratio of linear or quadratic polynomials in x, or in one function of x, solve."""
    if not is_small(g):
        return None
    above, below = sp.fraction(sp.cancel(g))
    unknowns = [u for u in sp.Poly(above + sp.Dummy() * below).gens if u.has(x)]
    if len(unknowns) != 1:
        return None
    u, z, level = unknowns[0], sp.Dummy(), sp.Dummy()
    equation = (above - level * below).subs(u, z)
    if equation.has(x) or not equation.is_polynomial(z):
        return None
    polynomial = sp.Poly(equation, z)
    if polynomial.degree() > 2 and len(polynomial.terms()) == 2 and polynomial.TC() != 0:
        return u ** polynomial.degree(), (-polynomial.TC() / polynomial.LC()).subs(level, t)
    if polynomial.degree() > 2:
        return None
    c, b, a = (polynomial.nth(j).subs(level, t) for j in range(3))
    if a == 0:
        return u, -c / b
    roots = [(-b + sign * sp.sqrt(sp.expand(b**2 - 4 * a * c))) / (2 * a) for sign in (1, -1)]
    return u, min(roots, key=lambda root: abs(complex(probe.value(root - u))))


def inverse(g: sp.Expr, x: sp.Symbol, name: sp.Symbol, probe: Probe) -> sp.Expr | None:
    """x in terms of `name` = g(x), on the probe's branch; None if there is no elementary way.

    >>> import numpy as np
    >>> p, y, theta = sp.symbols("p y theta")
    >>> inverse(sp.log(p / (1 - p)), p, theta, Probe({p: sp.S(1) / 3}, y, np.zeros(1)))
    exp(theta)/(exp(theta) + 1)
    """
    probe = probe.naming(name, g)
    for sine, cosine, tangent in (sp.sin, sp.cos, sp.tan), (sp.sinh, sp.cosh, sp.tanh):
        ratio = g.xreplace({s: tangent(*s.args) * cosine(*s.args) for s in g.atoms(sine)})
        g = g if ratio.has(cosine) else ratio
    equation: Equation | None = (g, name)
    for _ in range(12):
        if equation is None:
            return None
        g, t = equation
        if g == x:
            error = abs(complex(probe.value(t - x)))
            return factored(t, probe) if error <= 1e-15 * (1e-9 + abs(probe.value(x))) else None
        equation = (
            _peeled(g, t, x, probe) or _exponentiated(g, t, x, probe) or _rooted(g, t, x, probe)
        )
    return None
