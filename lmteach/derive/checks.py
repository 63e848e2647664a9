"""Steps between scalars or explicit matrices, each made by the check that it passes.

`where` gives the meaning of the names that a step displays, such as {θ: log μ}.
A meaning may use other names, and a function's meaning is a `sympy.Lambda`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy as sp

from .notation import Cov, E, Var
from .step import Check, Step

Values = Mapping[Any, Any]

DIGITS = 50
TOLERANCE = sp.Float("1e-30")


def meaning(expression: Any, where: Values | None = None) -> Any:
    """The expression with its names replaced, and its derivatives and products carried out."""
    where = {name: sp.sympify(value, strict=True) for name, value in (where or {}).items()}
    functions = {f: value for f, value in where.items() if isinstance(value, sp.Lambda)}
    names = {name: value for name, value in where.items() if name not in functions}
    for _ in range(len(where) + 1):
        before = expression
        for function, value in functions.items():
            expression = expression.replace(function, value)
        expression = _replace(expression, names)
        if expression == before:
            break
    return expression.doit()


def _replace(expression: Any, names: Values) -> Any:
    """Substitute; a derivative with respect to a name is taken before the name is replaced."""

    def differentiate(derivative: sp.Derivative) -> sp.Expr:
        others = {k: v for k, v in names.items() if k not in derivative.variables}
        return sp.diff(meaning(derivative.expr, others), *derivative.variable_count)

    derivatives = [d for d in expression.atoms(sp.Derivative) if d not in names]
    ready = {d: differentiate(d).xreplace(names) for d in derivatives if names}
    return expression.xreplace({**ready, **names})


def differences(left: Any, right: Any) -> list[sp.Expr]:
    """left − right, entry by entry; NaN if the shapes differ."""
    sides = [sp.Matrix(s if s.is_Matrix or isinstance(s, sp.Tuple) else [s]) for s in (left, right)]
    return list(sides[0] - sides[1]) if sides[0].shape == sides[1].shape else [sp.nan]


def is_zero(expression: sp.Expr) -> bool:
    """Whether expanding and cancelling give 0. False means only that they do not."""
    if expression == 0:
        return True
    expanded = sp.expand(expression)
    return expanded == 0 or sp.expand(sp.numer(sp.together(expanded))) == 0


def _exactly(gap: sp.Expr, relation: str) -> bool:
    if relation == "≠":
        return sp.factor(gap).is_zero is False
    if relation in "≥≤":
        gap = gap if relation == "≥" else -gap
        return bool(gap.is_nonnegative or sp.factor(gap).is_nonnegative)
    return relation == "=" and is_zero(gap)


def proved(left: Any, right: Any, reason: str, *, where: Values | None = None, **more: Any) -> Step:
    """A step whose two sides differ by something that algebra reduces to zero.

    >>> x = sp.Symbol("x")
    >>> proved((x + 1) ** 2 - 1, x * (x + 2), "a difference of squares").checked
    'proved'
    """

    def holds(left: Any, relation: str, right: Any) -> bool:
        gaps = differences(meaning(left, where), meaning(right, where))
        return (any if relation == "≠" else all)(_exactly(gap, relation) for gap in gaps)

    return Step(left, right, reason, Check("proved", holds), **more)


def in_decimals(expression: sp.Expr, at: Values, digits: int) -> sp.Expr:
    """The value at a point. Were π or √2 left exact, `evalf` would start again at each level."""
    constants = {
        k: k for k in expression.atoms(sp.NumberSymbol, sp.Pow, sp.Function) if k.is_number
    }
    decimals = {name: sp.N(value, digits) for name, value in {**constants, **at}.items()}
    return expression.xreplace(decimals).evalf(digits)


def _nearly(gap: sp.Expr, relation: str, point: Values) -> bool:
    exact = {k: sp.nsimplify(v, rational=True) for k, v in point.items() if isinstance(v, float)}
    value = in_decimals(gap, {**point, **exact}, 2 * DIGITS)
    real, imaginary = value.as_real_imag()
    if not (real.is_Number and real.is_finite and imaginary.is_Number and imaginary.is_finite):
        return False
    low, high = real < -TOLERANCE, real > TOLERANCE
    verdict = {"=": not (low or high), "≥": not low, "≤": not high, "≠": low or high}
    return bool(abs(imaginary) < TOLERANCE and verdict.get(relation))


def numerical(
    left: Any,
    right: Any,
    reason: str,
    *,
    at: Sequence[Values],
    where: Values | None = None,
    **more: Any,
) -> Step:
    """A step that holds to 30 decimal places at each of the sample points `at`.

    >>> p = sp.Symbol("p")
    >>> logit = sp.log(p / (1 - p))
    >>> numerical(logit, sp.log(p) - sp.log(1 - p), "a quotient", at=[{p: 0.3}]).checked
    'numerical'
    """

    def holds(left: Any, relation: str, right: Any) -> bool:
        gaps = differences(meaning(left, where), meaning(right, where))
        return bool(at) and all(_nearly(gap, relation, point) for gap in gaps for point in at)

    return Step(left, right, reason, Check("numerical", holds), **more)


def enumerated(
    left: Any,
    right: Any,
    reason: str,
    *,
    outcomes: Iterable[Values],
    where: Values | None = None,
    **more: Any,
) -> Step:
    """A step that holds exactly when E, Var and Cov average over equally likely `outcomes`.

    What is left outside an average must hold in every outcome.

    >>> die = sp.Symbol("d")
    >>> faces = [{die: k} for k in range(1, 7)]
    >>> enumerated(Var(die), sp.Rational(35, 12), "six faces", outcomes=faces)
    Var(d) = 35/12   [six faces]
    """
    cases = [{name: sp.sympify(v, strict=True) for name, v in case.items()} for case in outcomes]

    def mean(z: sp.Expr) -> sp.Expr:
        return sp.expand(sp.Add(*[z.xreplace(case) for case in cases]) / len(cases))

    def averaged(side: Any) -> Any:
        side = meaning(side, where).replace(Var, lambda z: Cov(z, z))
        return side.replace(Cov, lambda a, b: E(a * b) - E(a) * E(b)).replace(E, mean)

    def holds(left: Any, relation: str, right: Any) -> bool:
        if not cases:
            return False
        gaps = differences(averaged(left), averaged(right))
        return all(_exactly(g, relation) for g in {g.xreplace(c) for g in gaps for c in cases})

    return Step(left, right, reason, Check("enumerated", holds), **more)


def defined(left: Any, right: Any, reason: str, **more: Any) -> Step:
    """A step that gives a name its meaning or states an assumption, and is marked so."""
    return Step(left, right, reason, Check("definition", lambda *_: True), **more)


def quoted(left: Any, right: Any, reason: str, **more: Any) -> Step:
    """A theorem that no check here can reach, and is marked so."""
    return Step(left, right, reason, Check("quoted", lambda *_: True), **more)
