"""What must hold on random designs of any rank."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lmteach as lt


@pytest.fixture(params=range(40))
def problem(request):
    rng = np.random.default_rng(request.param)
    n, p = rng.integers(2, 15), rng.integers(1, 9)
    rank = rng.integers(1, min(n, p) + 1)
    return rng.normal(size=(n, rank)) @ rng.normal(size=(rank, p)), rng.normal(size=n), rank, rng


def test_hat_matrix_is_the_projection(problem):
    X, y, rank, _ = problem
    fit = lt.lm(X=X, y=y)
    H = fit.hat_matrix.to_numpy()
    assert fit.rank == rank == round(np.trace(H))
    for same in (H.T, H @ H, X @ np.linalg.pinv(X, rtol=1e-10)):
        assert_allclose(same, H, atol=1e-10)
    assert_allclose(
        [fit.fitted, fit.leverage, fit.hat_row(1)], [H @ y, H.diagonal(), H[1]], atol=1e-10
    )


def test_every_solution_gives_one_fit(problem):
    X, y, rank, rng = problem
    fit, free = lt.lm(X=X, y=y), X.shape[1] - rank
    solutions, C = fit.solutions, rng.normal(size=(free, X.shape[1]))
    assert_allclose(solutions.minimum_norm, np.linalg.pinv(X, rtol=1e-10) @ y, atol=1e-9)
    assert_allclose(X @ solutions.at(rng.normal(size=free)), fit.fitted, atol=1e-9)
    assert fit.coef.isna().all() == (free > 0)
    if free:
        beta = solutions.subject_to(C)
        assert_allclose(np.r_[X @ beta, C @ beta], np.r_[fit.fitted, np.zeros(free)], atol=1e-8)
        assert not fit.is_estimable(C[0])


def test_row_order_and_column_scale_change_nothing_estimable(problem):
    X, y, rank, rng = problem
    order, scale = rng.permutation(len(y)), 10.0 ** rng.integers(-30, 30, X.shape[1])
    fit, other = lt.lm(X=X, y=y), lt.lm(X=(X * scale)[order], y=y[order])
    c = rng.normal(size=len(y)) @ X
    first, second = fit.estimate(c), other.estimate(c * scale)
    assert other.rank == rank
    assert_allclose([first.value, first.se], [second.value, second.se], 1e-8)
    assert_allclose(other.cooks_distance, fit.cooks_distance[order], 1e-6, 1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_coding_changes_nothing_estimable(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({k: rng.choice(list("uvw"), 20) for k in "ab"})  # often with empty cells
    data[["x", "y"]] = rng.normal(size=(20, 2))
    first, *others = (lt.lm("y ~ a * b + x", data, coding=c) for c in ("baseline", "sum", "full"))
    for fit in others:
        assert_allclose([fit.coef["x"], fit.se["x"]], [first.coef["x"], first.se["x"]])
        assert_allclose(fit.intervals(data), first.intervals(data))
        for kind in (1, 2):
            assert_allclose(fit.anova(kind), first.anova(kind))


@pytest.mark.parametrize("shift", [0, 1e6])  # by Cholesky, and by QR in blocks
def test_large_fits(shift):
    rng = np.random.default_rng(0)
    X, y = np.c_[np.ones(30_000), rng.normal(size=(30_000, 4)).round(3)], rng.normal(size=30_000)
    fit = lt.lm(X=X + shift * (np.arange(5) == 1), y=y)
    assert_allclose(fit.coef[1:], np.linalg.lstsq(X, y)[0][1:], 1e-7)
    assert_allclose(fit.leverage, (np.linalg.qr(X).Q ** 2).sum(axis=1), 1e-7)
    assert lt.lm(X=np.c_[X, X[:, 1] / 3 + shift], y=y).rank == 5


def test_the_offset_and_G_are_given_back_on_the_fitted_rows():
    data = {"x": [1, 2, None, 4, 6], "t": [5, 4, 3, 2, 1], "y": [1, 3, 2, 5, 4]}
    fit = lt.lm("y ~ x + offset(2 * t)", data, G=np.diag([1, 2, 3, 4, 5]))
    assert fit.offset.to_dict() == {0: 10, 1: 8, 3: 4, 4: 2}
    assert fit.G.sum().to_dict() == {0: 1, 1: 2, 3: 4, 4: 5}
    plain = lt.lm("y ~ x", data)
    assert plain.G is None
    assert plain.offset.tolist() == [0, 0, 0, 0]
