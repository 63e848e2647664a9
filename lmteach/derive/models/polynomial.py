"""The polynomial model that a Taylor expansion of a smooth mean function gives."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations_with_replacement
from numbers import Integral
from typing import Any

import numpy as np
import sympy as sp
from sympy.utilities.iterables import iterable

from ...errors import LmteachError
from ...text import counted, listed
from ..checks import defined, is_zero, proved
from ..derivation import Derivation
from ..notation import Typed, add, over, prose, times
from ..parse import parse, parse_names
from ..size import is_small
from ..step import Check, Step
from .equations import coefficients
from .probing import refuse_large, values

MOST_DEGREE, MOST_TERMS = 6, 21
MOST_NODES = 1500  # in any one derivative
DERIVATIVES_SHOWN = 6
_KINKED = (sp.Abs, sp.Max, sp.Min, sp.sign, sp.floor, sp.ceiling, sp.Piecewise, sp.Heaviside)

Order = tuple[sp.Symbol, ...]  # the variables to differentiate by: (x, x, z) is ∂³/∂x²∂z


@dataclass(frozen=True, repr=False, kw_only=True)
class Taylor(Derivation):
    """The approximating `polynomial`, which is the general `row` times the `coefficients`."""

    polynomial: sp.Expr
    row: list[sp.Expr]
    coefficients: list[sp.Expr]


def _variables(function: sp.Expr | None, variables: Any) -> list[sp.Symbol]:
    held = {} if function is None else {s.name: s for s in function.atoms(sp.Symbol)}
    if variables is not None:
        names = parse_names(variables)
    elif len(held) <= 1:
        names = list(held) or ["x"]
    else:
        names = sorted(name for name in held if re.fullmatch(r"x_?\d*", name))
    if not names or (held and not set(names) <= set(held)):
        choice = listed(sorted(held)) or "the symbols"
        raise LmteachError(f'Say which of {choice} to expand in, as in variables="x".')
    return [held.get(name, sp.Symbol(name)) for name in names]


def _point(about: Any, xs: list[sp.Symbol], known: Any) -> dict[sp.Symbol, sp.Expr]:
    if isinstance(about, Mapping):
        by_name = {name: value for key, value in about.items() for name in parse_names(key)}
        about = [by_name[x.name] for x in xs if x.name in by_name]
    given = list(about) if iterable(about) else [about] * len(xs)
    point = [parse(value, known) for value in given]
    if len(point) != len(xs) or sp.Tuple(*point).has(*xs):
        raise LmteachError(f"`about` needs a fixed value for each of {listed(xs)}.")
    if any(a.is_number and not (a.is_real and abs(a) <= 1e12) for a in point):
        raise LmteachError("`about` must be a real number no larger than 10¹², or a symbol.")
    return dict(zip(xs, point, strict=True))


def _refuse_huge(part: sp.Expr, point: Mapping[sp.Symbol, sp.Expr]) -> None:
    """Try floats first, since exact arithmetic on a tower of powers would never end."""
    if all(value.is_number for value in point.values()):
        at = np.array([[float(value)] for value in point.values()])
        powers = [p for p in part.atoms(sp.Pow) if p.free_symbols <= set(point)]
        sizes = [p.exp for p in powers if p.free_symbols] + [
            call.args[0]
            for call in part.atoms(sp.gamma, sp.factorial, sp.loggamma, sp.exp, sp.binomial)
            if call.free_symbols <= set(point)
        ]
        if sizes and not (abs(values(sizes, list(point), at)) < 1000).all():
            raise LmteachError(f"{prose(part)} is too large, or undefined, at that point.")


def _derivatives(
    g: sp.Expr, orders: list[Order], point: Mapping[sp.Symbol, sp.Expr]
) -> dict[Order, sp.Expr]:
    """The value of each derivative at the point."""
    if kinks := [part for part in g.atoms(*_KINKED) if part.has(*point)]:
        raise LmteachError(
            f"{prose(min(kinks, key=str))} has a corner or a jump, and Taylor's theorem needs a "
            "smooth function. Write out the smooth piece that applies near the point."
        )
    _refuse_huge(g, point)
    found: dict[Order, sp.Expr] = {(): g}
    for order in orders[1:]:
        if sum(1 for _ in sp.preorder_traversal(found[order[:-1]])) > MOST_NODES:
            raise LmteachError(f"The derivatives grow too long; use degree={len(order) - 1}.")
        found[order] = found[order[:-1]].diff(order[-1])
    at = {order: derivative.subs(point) for order, derivative in found.items()}
    for order, value in at.items():
        if value.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I) or value.is_extended_real is False:
            where = listed(f"{prose(x)} = {prose(a)}" for x, a in point.items())
            what = f"A derivative of {prose(g)}" if order else prose(g)
            raise LmteachError(f"{what} has no real value at {where}. Choose another `about`.")
        if not is_small(value):
            raise LmteachError(
                "The derivatives at that point are too long to show. Lower the degree, or put "
                "numbers in place of some symbols."
            )
    return {order: sp.factor(value) for order, value in at.items()}


def _name(order: Order, point: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
    """g″(a) for one variable, and g₁₂(a) for several."""
    if len(point) == 1:
        return sp.Function("g" + "′" * len(order))(*point.values())
    marks = "".join(chr(ord("₁") + list(point).index(x)) for x in order)
    return Typed(f"g{marks}(a)")


def taylor(
    function: Any = None, variables: Any = None, about: Any = None, degree: int = 2
) -> Taylor:
    """The polynomial model that approximates a mean function g near a point.

    With no `function`, g is any smooth function. `about` is 0 for a given g, and otherwise a.

    >>> taylor("log(x)", about=1).coefficients
    [-3/2, 2, -1/2]
    >>> taylor(variables="x1, x2").row
    [1, x1, x2, x1**2, x1*x2, x2**2]
    """
    g = None if function is None else parse(function)
    xs = _variables(g, variables)
    if not (isinstance(degree, Integral) and 0 <= degree <= MOST_DEGREE):
        raise LmteachError(
            f"degree must be a whole number from 0 to {MOST_DEGREE}, not {degree!r}."
        )
    if (count := math.comb(len(xs) + degree, degree)) > MOST_TERMS or len(xs) > 9:
        raise LmteachError(
            f"That polynomial has {count:,} terms; the most is {MOST_TERMS}, in 9 variables. "
            "Lower the degree, or use fewer variables."
        )
    if about is None:
        letters = ["a"] if len(xs) == 1 else [f"a_{k + 1}" for k in range(len(xs))]
        about = letters if g is None else 0
    point, name = _point(about, xs, g.free_symbols if g is not None else ()), sp.Function("g")(*xs)
    orders = [o for k in range(degree + 1) for o in combinations_with_replacement(xs, k)]
    names = {order: _name(order, point) for order in orders}
    if g is None:
        at, steps = names, []
    else:
        refuse_large([g])
        at, steps = _derivatives(g, orders, point), [defined(name, g, "the mean function")]
        if len(orders) <= DERIVATIVES_SHOWN:
            where = {names[order]: value for order, value in at.items()}
            for order in orders:
                by = ", then ".join(map(prose, order))
                reason = f"differentiate by {by}" if order else "the value"
                steps.append(proved(names[order], at[order], reason, where=where))

    def agrees(_: Any, relation: str, right: sp.Expr) -> bool:
        slopes = {o: (right.doit().diff(*o) if o else right).subs(point) for o in orders}
        return relation == "≈" and all(is_zero(slopes[o] - at[o]) for o in orders)

    series = add(*[_term(order, at[order], point) for order in orders])
    reason = "Taylor's polynomial: it matches g and its derivatives at the point"
    steps.append(Step(name, series, reason, Check("proved", agrees), "≈"))
    stand_ins = {order: sp.Dummy() for order in orders}
    shape = sp.Poly(sp.Add(*[_term(o, stand_ins[o], point) for o in orders]).doit(), *xs)
    back, row = {stand_ins[o]: at[o] for o in orders}, [sp.Mul(*order) for order in orders]
    numbers = [shape.coeff_monomial(term).xreplace(back) for term in row]
    labels = coefficients(len(row), "gamma" if "beta" in str(series) else "beta")
    named = dict(zip(labels, numbers, strict=True))
    model = add(
        *[times(label, *sp.Mul.make_args(term)) for label, term in zip(labels, row, strict=True)]
    )
    steps.append(proved(series, model, "multiply out, and name the coefficients", where=named))
    centre = f"a = {prose(sp.Tuple(*point.values()))}" if len(xs) > 1 else prose(point[xs[0]])
    return Taylor(
        f"A polynomial model of degree {degree}",
        steps,
        [f"g is smooth near {centre}"],
        f"Near that point the mean is close to a linear model with {counted(len(row), 'parameter')}"
        f" and general row {prose(sp.Tuple(*row))}. What is left out is bias, and it may be large "
        "farther away.",
        polynomial=series.doit(),
        row=row,
        coefficients=numbers,
    )


def _term(order: Order, value: sp.Expr, point: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
    """A derivative over its factorials, times the powers of x − a."""
    if value == 0:
        return value
    divisor = math.prod(math.factorial(order.count(x)) for x in point)
    powers = [
        sp.Pow(add(x, -a), k, evaluate=False) if k > 1 else add(x, -a)
        for x, a in point.items()
        if (k := order.count(x))
    ]
    number, rest = value.as_coeff_Mul()
    number /= divisor
    return over(times(sp.numer(number), *sp.Mul.make_args(rest), *powers), sp.denom(number))
