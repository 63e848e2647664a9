"""The few moves that rearrange a density, each of bounded cost.

SymPy cannot know that p < 1, so signs are read from a `Probe`. Nothing here calls
`simplify`, `solve` or `integrate`, any of which can run for ever.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import sympy as sp

from ..checks import in_decimals
from ..floats import Array, in_floats, sign_of
from ..size import is_small


class TooHard(Exception):
    """The algebra would take too long, or is beyond these rules. It says which."""


@dataclass(frozen=True)
class Probe:
    """A valid value for each symbol, and many values `ys` for y."""

    at: Mapping[sp.Symbol, sp.Expr]
    y: sp.Symbol
    ys: Array

    def value(self, expr: sp.Expr, digits: int = 30) -> sp.Expr:
        if expr.has(sp.Derivative):  # such as that of ζ, which SymPy cannot evaluate
            return sp.nan
        return in_decimals(expr, self.at, digits)

    def naming(self, symbol: sp.Symbol, expr: sp.Expr) -> "Probe":
        """The probe that also knows `symbol`, which stands for `expr`."""
        return replace(self, at={**self.at, symbol: self.value(expr)})

    def sign(self, expr: sp.Expr) -> int:
        """1 if `expr` is never negative, −1 if it is never positive, and otherwise 0."""
        if not expr.has(self.y):
            value = self.value(expr)
            return int(sp.sign(value)) if value.is_comparable else 0
        values = in_floats([self.y, *self.at], sign_of(expr))(self.ys, *self.at.values())
        return int(np.any(values > 0)) - int(np.any(values < 0))


def _is_backwards(total: sp.Expr, probe: Probe) -> bool:
    """Whether the sum is negative, or is like μ − y."""
    sign = probe.sign(total)
    return sign < 0 or (sign == 0 and total.coeff(probe.y).could_extract_minus_sign())


def factored(expr: sp.Expr, probe: Probe) -> sp.Expr:
    """`expr` in factors that are positive: p(1 − p), where SymPy writes −p(p − 1)."""
    if not is_small(expr):
        return expr
    sign, factors = 1, []
    for factor in sp.Mul.make_args(sp.factor(sp.cancel(expr))):
        base, power = factor.as_base_exp()
        if base.is_Add and power.is_Integer and _is_backwards(base, probe):
            sign, factor = sign * (-1) ** (power % 2), (-base) ** power
        factors.append(factor)
    return sp.Mul(sign, *factors)


def positive(expr: sp.Expr, probe: Probe) -> sp.Expr:
    """|expr|, without the bars where the sign is known."""
    sign = probe.sign(expr)
    return sign * expr if sign else sp.Abs(expr)


def _powers(expr: sp.Expr, probe: Probe) -> list[tuple[sp.Expr, sp.Expr]]:
    """|expr| as a product of powers of positive bases."""
    if expr.is_Add:
        parts = factored(sp.factor_terms(expr), probe)
        expr = parts if parts.is_Mul or parts.is_Pow else expr
    if expr.is_Mul:
        return [pair for factor in expr.args for pair in _powers(factor, probe)]
    if isinstance(expr, sp.exp):
        return [(sp.E, expr.exp)]
    if expr.is_Pow and (expr.exp.is_odd or probe.sign(expr.base)):
        return [(base, power * expr.exp) for base, power in _powers(expr.base, probe)]
    if expr.is_Rational:
        return [(sp.Integer(abs(expr.p)), sp.S.One), (sp.Integer(expr.q), -sp.S.One)]
    return [(positive(expr, probe), sp.S.One)]


def opened(
    expr: sp.Expr, probe: Probe, when: Callable[[sp.Expr], bool] = lambda _: True
) -> sp.Expr:
    """Apply log(uv) = log u + log v and (uv)^k = u^k v^k to the parts that `when` picks."""

    def rule(part: sp.Expr) -> sp.Expr:
        if not isinstance(part, sp.log | sp.Abs | sp.Pow) or not when(part):
            return part
        if part.is_Pow and (part.exp.is_Integer or probe.sign(part.base) < 1):
            return part
        powers = _powers(part.args[0], probe)
        if isinstance(part, sp.log):
            return sp.Add(*(power * sp.log(base) for base, power in powers))
        exponent = part.exp if part.is_Pow else 1
        return sp.Mul(*(base ** (power * exponent) for base, power in powers))

    return sp.bottom_up(expr, rule)


def multiplied_out(expr: sp.Expr, when: Callable[[sp.Expr], bool]) -> list[sp.Expr]:
    """The terms of `expr`, opening the brackets that `when` picks, unless they are too many.

    >>> y, p = sp.symbols("y p")
    >>> multiplied_out((y - 1) * (1 - p), lambda part: part.has(y))
    [p - 1, y*(1 - p)]
    """
    if not when(expr):
        return [expr]
    if expr.is_Add:
        return [term for arg in expr.args for term in multiplied_out(arg, when)]
    base, power = expr.as_base_exp()
    if expr.is_Mul:
        brackets = [multiplied_out(arg, when) for arg in expr.args]
    elif base.is_Add and power.is_Integer and power > 0:
        brackets = [multiplied_out(base, when)] * min(power, 20)
    elif power != 1:
        return [sp.Mul(*(base**term for term in multiplied_out(power, when)))]
    else:
        return [expr]
    if math.prod(map(len, brackets)) > 500 or (not expr.is_Mul and power > 20):
        return [expr]
    return [sp.Mul(*choice) for choice in product(*brackets)]


def tidy(expr: sp.Expr, probe: Probe, factor: bool = True) -> sp.Expr:
    """`expr` as on a blackboard: like logarithms gathered into one, and the rest factored."""
    coefficients: dict[sp.Expr, sp.Expr] = defaultdict(lambda: sp.S.Zero)
    rest = sp.S.Zero
    for term in multiplied_out(opened(expr, probe), lambda part: part.has(sp.log)):
        logs = [part for part in sp.Mul.make_args(term) if isinstance(part, sp.log)]
        if len(logs) == 1:
            coefficients[logs[0].args[0]] += term / logs[0]
        else:
            rest += term
    coefficients = {arg: factored(c, probe) for arg, c in coefficients.items()}
    halves = any(c.is_Rational and c.q == 2 for c in coefficients.values())
    inside: dict[sp.Expr, sp.Expr] = defaultdict(lambda: sp.S.One)
    for arg, c in coefficients.items():
        if halves and c.is_Rational and c.q <= 2 and abs(c) < 10:
            inside[sp.S.Half] *= arg ** (2 * c)
        elif probe.sign(c) < 0:
            inside[-c] /= arg
        else:
            inside[c] *= arg
    logs = [
        -c * sp.log(1 / arg) if sp.numer(arg) in (1, -1) else c * sp.log(arg)
        for c, arg in inside.items()
    ]
    return sp.Add(*logs, factored(rest, probe) if factor else rest)
