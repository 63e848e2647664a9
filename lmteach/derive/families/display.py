"""Expressions arranged as books print them. Each keeps its value."""

from typing import Any

import sympy as sp

from ..notation import Typed, add, latex, over, times

exp, _t = sp.Function("exp"), sp.Dummy()
EXP = {exp: sp.Lambda(_t, sp.exp(_t))}  # exp(·) is easier to read than e to a fraction


class Written(sp.Symbol):
    """A name such as ∂ℓ or ∂θᵢ, which `where` gives a meaning."""

    def _sympystr(self, _: object) -> str:
        return self.name

    def _latex(self, _: object) -> str:
        return latex(Typed(self.name.replace("ℓ", "!"))).replace("!", r"\ell ")


class Beside(sp.Function):
    """A product whose factors stand side by side, and are not put over one denominator."""

    def doit(self, **hints: Any) -> sp.Expr:
        return sp.Mul(*(factor.doit(**hints) for factor in self.args))

    def _sympystr(self, printer: Any) -> str:
        return "*".join(printer.parenthesize(factor, 45) for factor in self.args)

    def _latex(self, printer: Any) -> str:
        return r"\, ".join(printer.parenthesize(factor, 45) for factor in self.args)


def as_written(density: sp.Expr, y: sp.Symbol) -> sp.Expr:
    """A density as a constant, with one square root, then its powers, then exp(·)."""
    roots, constant, powers, last = [], sp.S.One, [], []
    for factor in sp.Mul.make_args(density):
        base, power = factor.as_base_exp()
        if base is sp.E and not power.is_number:
            last.append(factor if sp.denom(power) == 1 else exp(power))
        elif power.is_Rational and power.q == 2:
            roots.append(factor)
        elif power.is_number or (power.could_extract_minus_sign() and not power.is_Add):
            constant *= factor
        else:
            powers.append(factor)
    number, rest = constant.as_coeff_Mul()
    if len(roots) > 1 and number > 0:
        square, constant = sp.Mul(number**2, *(root**2 for root in roots)), rest
        flip = sp.numer(square) == 1
        root = sp.sqrt(1 / square if flip else square, evaluate=False)
        roots = [over(1, root) if flip else root]
    else:
        roots, constant = [], sp.Mul(constant, *roots)
    powers.sort(key=lambda k: (k.base.is_Add, not k.exp.has(y), sp.count_ops(k), str(k)))
    if isinstance(density, sp.Piecewise) or not (roots or powers or last):
        return density
    factors = [factor for factor in (*roots, constant, *powers, *last) if factor != 1]
    # Powers over y! are more usual than 1/y! beside them.
    alone = (1 / constant).func == sp.factorial and not roots
    return density if alone or len(factors) == 1 else Beside(*factors)


def one_root(expr: Any) -> Any:
    """(−2θ)^(−1/2) in place of SymPy's −√2 √(−θ)/(2θ); anything else as it is."""
    if expr is None or not expr.is_Mul or len(expr.free_symbols) != 1:
        return expr
    (x,), (square, power) = expr.free_symbols, (expr**2).as_coeff_Mul()
    base, k = power.as_base_exp()
    if base != x or not k.is_odd:
        return expr
    scale = sp.real_root(square ** sp.sign(k), abs(k))
    if not scale.is_Rational:
        return expr
    root = sp.Pow(scale * x, abs(k) / 2, evaluate=False)
    return times(sp.sign(expr.subs(x, 1 / scale)), root if k > 0 else over(1, root))


def doubled(deviance: sp.Expr) -> sp.Expr:
    """A deviance as 2(logarithms + the rest)."""
    halves = [term / 2 for term in sp.Add.make_args(deviance)]
    halves.sort(key=lambda term: (not term.has(sp.log), len(str(term)), str(term)))
    return times(2, add(*halves)) if len(halves) > 1 else deviance
