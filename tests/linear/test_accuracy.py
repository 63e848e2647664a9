"""Hard problems, against the exact solution for the same floating-point numbers."""

import tracemalloc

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


def long_table(seed, powers, n=6_000):
    """Whole numbers, so that X′X can be worked exactly: powers of a year, a factor, and counts."""
    rng = np.random.default_rng(seed)
    years = rng.integers(1990, 2025, (n, 1)) ** np.arange(powers + 1)
    levels = rng.integers(4, size=(n, 1)) == np.arange(1, 4)
    X = np.hstack([years, levels, rng.poisson(5, (n, 3))])
    return X, X[:, -4:].sum(axis=1) + X[:, 1] // 5 + rng.poisson(9, n), rng.integers(1, 4, n) ** 2


def solved_exactly(X, y, weights):
    A = np.column_stack([X, y]).astype(object)
    products = sympy.Matrix(A.T * weights @ A)
    inverse = products[:-1, :-1].to_DM().to_field().inv().to_Matrix()
    beta = inverse * products[:-1, -1]
    sigma2 = (products[-1, -1] - beta.dot(products[:-1, -1])) / (len(X) - len(beta))
    return np.array(beta, float).ravel(), np.array(sigma2 * inverse.diagonal(), float)[0] ** 0.5


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("powers", "error"), [(1, 1e-12), (2, 1e-14), (3, 1e-14)])
def test_a_long_table_of_raw_years_keeps_its_digits(seed, powers, error):
    X, y, weights = long_table(seed, powers)
    beta, se = solved_exactly(X, y, weights if seed else 1)
    fit = lt.lm(X=X, y=y, weights=weights if seed else None)
    assert_allclose((fit.coef - beta) / np.hypot(beta, se), 0, atol=error)
    assert_allclose(fit.se, se, rtol=error)


@pytest.mark.parametrize("seed", range(12))
def test_a_long_table_with_dependent_columns_estimates_the_rest(seed):
    X, y, _ = long_table(seed, 1 + seed % 2)
    rng = np.random.default_rng(seed)
    pairs = rng.choice(X.shape[1], (1 + seed % 3, 2), replace=False)
    extra = X[:, pairs].sum(axis=2) * 2.0 ** rng.integers(-30, 30, len(pairs))
    fit, (beta, se) = lt.lm(X=np.hstack([X, extra]), y=y), solved_exactly(X, y, 1)
    rest = np.setdiff1d(range(X.shape[1]), pairs)
    assert fit.rank == X.shape[1]
    assert np.flatnonzero(fit.coef.notna()).tolist() == rest.tolist()
    assert_allclose((fit.coef.iloc[rest] - beta[rest]) / se[rest], 0, atol=1e-7)
    assert_allclose(fit.se.iloc[rest], se[rest], rtol=1e-9)


@pytest.mark.parametrize(("gap", "rank"), [(1e-4, 9), (1e-8, 9), (1e-11, 9), (1e-15, 8), (0, 8)])
def test_a_long_table_has_the_same_tolerance(gap, rank):
    X, y, _ = long_table(0, 1)
    twin = X[:, -1] * (1 + gap * np.random.default_rng(0).normal(size=len(X)))
    assert lt.lm(X=np.column_stack([X, twin]), y=y).rank == rank


def test_a_column_too_small_to_square_is_not_taken_for_zero():
    X, y, _ = long_table(0, 1)
    with pytest.raises(lt.LmteachError, match="Change its units"):
        lt.lm(X=X * ([1] * 7 + [1e-170]), y=y)


def test_a_badly_conditioned_fit_takes_at_most_twice_the_memory_of_X():
    X, y, _ = long_table(0, 2, n=100_000)
    X = X.astype(float)
    tracemalloc.start()
    assert lt.lm(X=X, y=y).se.notna().all()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * X.nbytes
