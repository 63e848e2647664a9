"""Checks for chapter 2: the general row, the design matrix and polynomial models."""

from typing import Any

import numpy as np
import sympy

from ...data import load
from ...linear import lm
from .. import Check, Choice, Expression, Function, Number


def exercise_1() -> Check:
    return Choice(
        "a, c, e",
        slips=[
            ("a, b, c, e", "Look again at (b). Can you fill in its column without knowing β₂?"),
            ("a, c, d, e", "Look again at (d). Its parameters are in the denominator."),
            ("c, e", "One is missing. A function of x alone is a column, however curved it is."),
            ("a, e", "One is missing. A product of two variables is a known number too."),
            ("a, c", "One is missing. Try multiplying out a bracket and renaming the parameters."),
        ],
        lesson="What matters is whether X can be written down before β is known.",
    )


def exercise_2() -> Check:
    q = 5
    products = q * (q - 1) // 2
    return Number(
        1 + 2 * q + products,
        slips=[
            (2 * q + products, "You left out the intercept."),
            (1 + q, "That is the flat surface. Add the squares and the products."),
            (1 + 2 * q, "You left out the products of pairs of variables."),
            (1 + q + products, "You left out the squares."),
            (1 + 2 * q + 2 * products, "You counted each product twice, but x₁x₂ is x₂x₁."),
        ],
        lesson="With ten variables it would be 66, so second-order models need a lot of runs.",
    )


def exercise_3() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        return rng.integers(0, 24, rng.integers(4, 7)).astype(float), int(rng.choice([7, 12, 24]))

    def cycle(angle: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones_like(angle), np.sin(angle), np.cos(angle)])

    def right(t: np.ndarray, period: float) -> np.ndarray:
        return cycle(2 * np.pi * t / period)

    return Function(
        right,
        inputs=inputs,
        slips=[
            (lambda t, period: right(t, period).T, "X needs a row for each time. Transpose yours."),
            (lambda t, period: right(t, period)[:, 1:], "You left out the column of ones."),
            (lambda t, period: right(t, period)[:, [0, 2, 1]], "Put the sine before the cosine."),
            (lambda t, period: cycle(t / period), "You left out the 2π, which makes a full turn."),
        ],
        lesson="With the period known, three columns give a wave of any level, size and timing.",
    )


def exercise_4() -> Check:
    x, a = sympy.symbols("x a", positive=True)
    g = sympy.log(x)
    terms = [g.diff(x, k).subs(x, a) * (x - a) ** k / sympy.factorial(k) for k in range(3)]

    def slope(polynomial: sympy.Expr) -> sympy.Expr:
        return sympy.expand(polynomial).coeff(x, 1)

    return Expression(
        slope(sum(terms)),
        slips=[
            (slope(terms[1]), "That is g′(a). Multiplying out (x − a)² gives another term in x."),
            (slope(terms[1] + 2 * terms[2]), "You left out the half in front of g″(a)."),
            (slope(terms[1] - terms[2]), "Check the sign of g″(a), and of the middle of (x − a)²."),
            (terms[2].expand().coeff(x, 2), "That is β₂. Collect the multiples of x, not of x²."),
        ],
        lesson="So β₁ is not the slope of the curve at a, and it changes when the window moves.",
    )


def exercise_5a() -> Check:
    trees, new = load("trees"), {"Girth": [15], "Height": [80]}

    def predicted(formula: str) -> float:
        return float(lm(formula, trees).predict(new).iloc[0])

    logged = "log(Volume) ~ log(Girth) + log(Height)"
    return Number(
        np.exp(predicted(logged)),
        slips=[
            (predicted(logged), "That is the logarithm of the volume. Undo it with `np.exp`."),
            (predicted("Volume ~ log(Girth) + log(Height)"), "Take the logarithm of Volume too."),
            (np.exp(predicted("log(Volume) ~ log(Girth)")), "You left out the height."),
            (
                np.exp(predicted("log(Volume) ~ Girth + Height")),
                "Take the logarithms of Girth and Height too.",
            ),
            (
                predicted("Volume ~ 0 + I(Girth^2 * Height)"),
                "That is close, and is what the cone gives. Let the data estimate the powers, "
                "and round only at the end.",
            ),
            (10 ** predicted(logged), "`log` is the natural logarithm. Undo it with `np.exp`."),
        ],
        lesson="On the scale of logarithms, the unknown powers became ordinary coefficients.",
    )
