import random

import pytest
import sympy as sp

from lmteach import LmteachError
from lmteach.derive.parse import parse, parse_list

x, y, n, p, mu, lam, beta, gamma, N = sp.symbols("x y n p mu lambda beta gamma N")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("lambda + λ", 2 * lam),
        ("gamma * gamma(x)", gamma * sp.gamma(x)),
        ("beta(x - 1)^2 / beta(n, p)", beta * (x - 1) ** 2 / sp.beta(n, p)),
        ("N + S + E + I", sum(sp.symbols("N S E I"))),
        ("x^2 + x**2 + x²", 3 * x**2),
        ("-x^2", -(x**2)),
        ("2^3^2", 512),
        ("x^-1", 1 / x),
        ("2x(1 − p)", 2 * x * (1 - p)),
        ("choose(n, y) p^y / y!", sp.binomial(n, y) * p**y / sp.factorial(y)),
        ("e^(-|y - μ|)", sp.exp(-abs(y - mu))),
        ("0.1 + 2e-1", sp.Rational(3, 10)),
        ("β₁x", sp.Symbol("beta_1") * x),
        (0.1, sp.Rational(1, 10)),
    ],
)
def test_text_means_what_a_student_means(text, meant):
    assert parse(text) == meant


def test_the_callers_symbols_are_used():
    pi = sp.Symbol("pi", positive=True)
    assert parse_list("pi, π^2", [pi]) == [pi, pi**2]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "too soon"),
        ("(x + 1", "closing"),
        ("y = 2x", "out of place"),
        ("x.real", "out of place"),
        ("log x", "needs brackets"),
        ("lgo(x)", "not a known function"),
        ("exp(x, y)", "arguments"),
        ("1 000", "sign is missing"),
        ("x, y", "list"),
        ("1/0", "zero"),
        ("9^9^9", "up to 100"),
        ("1000!", "up to 100"),
        ("exp(1e9 log(2))", "up to 100"),
        ("floor(exp(exp(exp(50))))", "too large"),
        ("(" * 50 + "x" + ")" * 50, "deeply"),
        ("x+" * 300 + "x", "characters"),
        (None, "no formula"),
    ],
)
def test_bad_text_is_refused_with_the_cause(text, why):
    with pytest.raises(LmteachError, match=why):
        parse(text)


def test_arithmetic_agrees_with_python():
    chance = random.Random(4)

    def formula(depth):
        if depth == 0:
            return chance.choice(["x", "y", "2", "0.5"])
        shape = chance.choice(
            ["{} + {}", "{} - {}", "{} * {}", "-{} / (9 + ({})**2)", "({}) * ({})"]
        )
        return shape.format(formula(depth - 1), formula(depth - 1))

    for text in (formula(3) for _ in range(30)):
        assert float(parse(text).subs({x: 0.7, y: -1.3})) == pytest.approx(
            eval(text, {"x": 0.7, "y": -1.3})
        )
