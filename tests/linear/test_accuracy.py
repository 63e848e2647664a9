"""Hard problems, against the exact solution for the same floating-point numbers."""

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose

import lmteach as lt

STEPS = np.arange(21.0)
NOISE = np.random.default_rng(0).normal(size=21)


@pytest.mark.parametrize(
    ("x", "degree", "noise"),
    [(STEPS, 5, 1e7), (2000 + STEPS, 3, 1), (-9 + STEPS / 3.5, 10, 1), (1.7e9 + STEPS, 1, 1)],
    ids=["large residuals", "years cubed", "tenth degree", "timestamps"],
)
def test_last_digits(x, degree, noise):
    X, y = x[:, None] ** np.arange(degree + 1), STEPS**2 + noise * NOISE
    A, b = (sympy.Matrix(M).applyfunc(sympy.Rational) for M in (X, y))
    inverse = (A.T * A).to_DM().to_field().inv().to_Matrix()
    beta = inverse * (A.T * b)
    sigma2 = (b - A * beta).dot(b - A * beta) / (20 - degree)
    fit = lt.lm(X=X, y=y)
    # Refinement stops at the square of plain QR's error, which at the tenth degree is about 1e-6.
    assert_allclose(fit.coef, np.array(beta, float).ravel(), 1e-11 if degree == 10 else 1e-13)
    assert_allclose(fit.se**2, np.array(sigma2 * inverse.diagonal(), float).ravel(), 1e-13)
    assert_allclose(fit.leverage, np.array((A * inverse * A.T).diagonal(), float).ravel(), 1e-13)


def test_a_large_mean_does_not_swamp_the_anova():
    y, g = np.tile([1.0, 2, 3, 2, 3, 4], 500), np.tile(list("aaabbb"), 500)
    assert_allclose(lt.lm("y ~ g", {"y": y + 2.0**40, "g": g}).anova()["ss"], [750, 2000], 1e-13)


def test_near_dependence_is_named_and_kept():
    fit = lt.lm("y ~ t + I(t^2) + I(t^3) + z", {"y": NOISE, "t": 2000 + STEPS, "z": STEPS % 2})
    assert fit.rank == 5
    assert "Intercept, t, I(t^2) and I(t^3) are nearly dependent" in fit.notes[0]
