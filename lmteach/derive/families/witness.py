"""Evidence that a density is in no exponential family.

If log f = T(y)η(m) + B(m) + C(y), then the double difference D(y, m) of log f is
(T(y) − T(y₀))(η(m) − η(m₀)): a table of it has rank one. Four entries can show otherwise.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from ..checks import defined
from ..notation import add, over, plain, times
from ..step import Check, Step
from .blackboard import f, opening
from .density import Density, Point

D = sp.Function("D")


def _shown(x: sp.Expr) -> sp.Expr:
    """A decimal where that is exact."""
    decimal = f"{float(x):.12g}"
    return sp.Float(decimal) if not x.is_Integer and sp.Rational(decimal) == x else x


def _value(density: Density, y: sp.Expr, m: sp.Expr) -> sp.Expr:
    y, m = (sp.Rational(str(x)) if x.is_Float else x for x in (y, m))
    at = {**density.example, density.y: y, density.parameter: m}
    return replace(density.probe, at=at).value(density.f, 60)


def moving_support(density: Density, others: list[Point]) -> list[Step] | None:
    """A value of y that is possible at the example and impossible nearby, if there is one."""
    switches = density.f.atoms(sp.Piecewise, sp.Max, sp.Min, sp.sign, sp.Abs, sp.floor)
    if not any(switch.has(density.y) and switch.has(density.parameter) for switch in switches):
        return None
    m0, ys = density.example[density.parameter], np.array(density.points, dtype=float)
    check = Check(
        "numerical",
        lambda left, relation, _: _value(density, *left.args).is_zero == (relation == "="),
    )
    for at in others:
        m = at[density.parameter]
        for y, log_f in zip(density.points, density.log_f(ys, at), strict=True):
            if log_f == -np.inf and _value(density, y, m).is_zero:
                here, there = f(_shown(y), _shown(m0)), f(_shown(y), _shown(m))
                return [
                    replace(opening(density), left=f(density.y, density.parameter)),
                    Step(here, 0, f"possible at this {plain(density.parameter)}", check, "≠"),
                    Step(there, 0, "and impossible at this one", check),
                ]
    return None


def rank_two(density: Density, others: list[Point]) -> list[Step] | None:
    """Four values of D that no product of a function of y and one of m could give, if any."""
    y, m, points = density.y, density.parameter, density.points
    ys = np.array(points, dtype=float)
    table = np.array([density.log_f(ys, at) for at in (density.example, *others)])
    middle = len(points) // 2
    first, second = (table[1:] - table[0]) - (table[1:] - table[0])[:, [middle]]
    products = np.nan_to_num(np.outer(first, second), posinf=0, neginf=0)
    i, j = np.unravel_index(np.argmax(abs(products - products.T)), products.shape)
    y0, y1, y2 = (_shown(points[k]) for k in (middle, i, j))
    m0, m1, m2 = (_shown(at[m]) for at in (density.example, *others))

    def difference(y: sp.Expr, m: sp.Expr) -> sp.Expr:
        return sp.log(over(times(f(y, m), f(y0, m0)), times(f(y0, m), f(y, m0))), evaluate=False)

    def value(side: sp.Expr) -> sp.Expr:
        side = side.replace(D, difference).replace(f, lambda *point: _value(density, *point))
        return side.doit().evalf(50)

    def holds(left: Any, relation: str, right: Any) -> bool:
        left, right = value(left), value(right)
        if not (left.is_real and right.is_real):
            return False
        gap = abs(left - right)
        return bool(gap > 1e-30 if relation == "≠" else gap <= 1e-3 * abs(left) + 1e-30)

    sides = times(D(y1, m1), D(y2, m2)), times(D(y1, m2), D(y2, m1))
    if not holds(sides[0], "≠", sides[1]):
        return None
    check = Check("numerical", holds)
    alone = f"factors in {plain(y)} alone or {plain(m)} alone cancel"
    gap = sp.Float(f"{float(value(sides[0]) - value(sides[1])):.4g}", 4)
    return [
        replace(opening(density), left=f(y, m)),
        defined(D(y, m), difference(y, m), alone),
        Step(add(sides[0], times(-1, *sides[1].args)), gap, "evaluate", check, "≈"),
        Step(*sides, "so the two products differ", check, "≠"),
    ]
