"""Sorting the terms of log f into T(y)η + (terms in the parameter) + (the rest).

For the Poisson, log f = y log λ − λ − log y!: T = y and η = log λ. If the terms that
hold both y and the parameter are not one such product, the sorting fails.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import sympy as sp

from ..floats import in_floats
from .algebra import TooHard, factored, multiplied_out, opened, positive, tidy
from .density import Density


@dataclass(frozen=True)
class Separated:
    """log f = Σ logs = Σ terms = statistic·eta + in_parameter + rest."""

    logs: list[sp.Expr]
    terms: list[sp.Expr]
    statistic: sp.Expr
    eta: sp.Expr
    in_parameter: sp.Expr
    rest: sp.Expr


def in_order(terms: Iterable[sp.Expr], density: Density) -> list[sp.Expr]:
    """Terms in y and the parameter, then in the parameter alone, then in y, then constants."""
    y, m = density.y, density.parameter
    return sorted(terms, key=lambda t: (not t.has(m), not t.has(y), sp.count_ops(t), str(t)))


def terms_in_order(total: sp.Expr, density: Density) -> list[sp.Expr]:
    """The terms of a sum, in that order."""
    return in_order(sp.Add.make_args(total), density)


def logarithm(density: Density) -> list[sp.Expr]:
    """The terms of log f: one for each factor, with square roots and numbers taken together."""
    terms, plain = [], sp.S.Zero
    for factor in sp.Mul.make_args(density.f):
        base, power = factor.as_base_exp()
        if base is sp.E:
            terms += sp.Add.make_args(power)
        elif power.is_Rational and not base.has(density.parameter) and power.q == 2:
            plain += power * sp.log(base)
        elif factor.is_number:
            plain += sp.log(abs(factor))
        else:
            terms.append(power * sp.log(positive(base, density.probe)))
    terms += sp.Add.make_args(tidy(plain, density.probe))
    return in_order((term for term in terms if term != 0), density)


def _sorted(logs: list[sp.Expr], density: Density, when: Callable[[sp.Expr], bool]) -> Separated:
    y, m, probe = density.y, density.parameter, density.probe
    terms = []
    for log in logs:
        terms += multiplied_out(opened(log, probe, when), when) if log.has(m) else [log]
    terms = terms_in_order(sp.Add(*terms), density)
    slopes: dict[sp.Expr, sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for term in terms:
        if term.has(y) and term.has(m):
            slope, function = term.as_independent(y, as_Add=False)
            slopes[function] += slope
    if not slopes or any(function.has(m) for function in slopes):
        raise TooHard("its terms do not come apart into a function of y and one of the parameter")
    eta = slopes[min(slopes, key=lambda function: (sp.count_ops(function), str(function)))]
    if len(slopes) > 1:
        eta = sp.Add(*(t for t in multiplied_out(eta, lambda part: part.has(m)) if t.has(m)))
    ratios = {u: factored(v.diff(m) / eta.diff(m), probe) for u, v in slopes.items()}
    left_over = sp.Add(*(u * tidy(v - ratios[u] * eta, probe) for u, v in slopes.items()))
    if sp.Tuple(left_over, *ratios.values()).has(m, sp.nan, sp.zoo):
        raise TooHard("more than one function of y is multiplied by the parameter")
    statistic = sp.Add(*(ratio * function for function, ratio in ratios.items()))
    return Separated(
        logs,
        terms,
        tidy(statistic, probe) if len(slopes) > 1 else statistic,
        tidy(eta, probe),
        sp.Add(*(term for term in terms if term.has(m) and not term.has(y))),
        sp.Add(left_over, *(term for term in terms if not term.has(m))),
    )


def _looks_linear(statistic: sp.Expr, density: Density) -> bool:
    ys = np.array(density.points, dtype=float)
    values = in_floats([density.y, *density.example], statistic)(ys, *density.example.values())
    slopes = np.diff(values) / np.diff(ys)
    return len(ys) < 3 or bool(np.allclose(slopes, slopes[0], rtol=1e-12, atol=0))


def _on_two_points(density: Density) -> Separated:
    """On two points every function is linear: f(y) = f(1)^y f(0)^(1 − y)."""
    y, ends = density.y, (density.support.high, density.support.low)
    logs = [(y - v) / (u - v) * sp.log(density.f.subs(y, u)) for u, v in (ends, ends[::-1])]
    return _sorted(logs, density, lambda part: part.has(y))


def separate(density: Density) -> Separated:
    """log f sorted, with T = y if that is possible. Raises `TooHard` if it will not sort."""
    y, m, support, logs = density.y, density.parameter, density.support, logarithm(density)
    two_points = not support.values and support.high - support.low == support.step
    try:
        found = _sorted(logs, density, lambda part: part.has(y))
    except TooHard:
        if two_points:
            return _on_two_points(density)
        raise
    if found.statistic == y:
        return found
    if two_points:
        return _on_two_points(density)
    if _looks_linear(found.statistic, density):
        raise TooHard(f"{found.statistic} seems to be linear in {y} on the support; write it so")
    try:  # Leave a bracket such as (y − k)² closed, if the terms sort without opening it.
        return _sorted(logs, density, lambda part: part.has(y) and part.has(m))
    except TooHard:
        return found
