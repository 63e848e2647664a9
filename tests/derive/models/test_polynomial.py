from dataclasses import replace

import pytest
import sympy as sp

from lmteach import LmteachError
from lmteach.derive import StepError, taylor
from lmteach.derive.parse import parse

x = sp.Symbol("x")


@pytest.mark.parametrize(
    ("function", "about", "degree"),
    [("exp(x)", 0, 6), ("log(x)", 0.5, 3), ("V*x/(K + x)", 1, 2), ("sin(x)", "c", 2), ("3", 0, 0)],
)
def test_the_polynomial_is_sympys_series(function, about, degree):
    found = taylor(function, about=about, degree=degree)
    series = sp.series(parse(function), x, parse(about), degree + 1).removeO()
    assert sp.cancel(found.polynomial - series) == 0
    assert sp.cancel(sp.Matrix(found.row).dot(found.coefficients) - series) == 0


def test_two_variables_give_a_response_surface():
    found = taylor("exp(x1 + 2 x2)")
    assert found.coefficients == [1, 1, 2, sp.Rational(1, 2), 2, 2]


@pytest.mark.parametrize("function", [None, "exp(x)"])
def test_a_slip_planted_in_any_step_is_caught(function):
    for step in (step for step in taylor(function) if step.checked != "definition"):
        with pytest.raises(StepError):
            replace(step, right=step.right + x**2)


@pytest.mark.parametrize(
    ("function", "options", "why"),
    [
        ("sqrt(x)", {}, "derivative.*no real value"),
        ("log(x)", {"about": -1}, "no real value"),
        ("|x|", {}, "corner"),
        ("a*t", {}, "Say which"),
        ("exp(x)", {"degree": 2.5}, "whole number"),
        ("exp(x)", {"about": "oo"}, "real number"),
        ("exp(x)", {"about": [1, 2]}, "fixed value"),
        ("x1*x2*x3", {"degree": 4}, "35 terms"),
        ("x^x^x^x", {"about": 9}, "too large"),
        ("(x + a + b + c)^100", {}, "too long"),
    ],
)
def test_what_has_no_readable_expansion_is_refused(function, options, why):
    with pytest.raises(LmteachError, match=why):
        taylor(function, **options)
