import numpy as np
import pytest

import lmteach as lt
from lmteach.explore.gallery.whitening import X, lakes

SETTINGS = [(0.8, 0), (0.8, 0.8), (0.8, 0.6), (0, 0), (-0.6, 0), (0.9, -0.6), (-0.6, 0.9)]


def autoregression(rho):
    return rho ** abs(np.subtract.outer(range(98), range(98)))


@pytest.mark.parametrize(("rho", "assumed"), SETTINGS)
def test_the_lake_on_show_is_fitted_as_lm_fits_it(rho, assumed):
    explorer = lt.explore.whitening().set(rho=rho, assumed=assumed).press("Another lake")
    _, lake, trend = explorer.scene.marks["series"]
    fit = lt.lm(X=X, y=lake.y, G=autoregression(assumed))
    assert trend.y == pytest.approx(fit.fitted.to_numpy())
    (top,) = (m for m in explorer.scene.marks["ladder"] if 0 in getattr(m, "y0", []))
    assert (top.x0[0], top.x1[0]) == pytest.approx(fit.estimate([0, 1]).conf_int())


@pytest.mark.parametrize(("rho", "assumed"), SETTINGS)
def test_the_readouts_agree_with_the_matrix_formulas(rho, assumed):
    shown = lt.explore.whitening().set(rho=rho, assumed=assumed).readouts
    Y, G, precision = lakes(rho), autoregression(rho), np.linalg.inv(autoregression(assumed))
    bread = np.linalg.inv(X.T @ precision @ X)
    A = bread @ X.T @ precision
    slopes, e = A[1] @ Y, Y - X @ A @ Y
    variances = bread[1, 1] * np.sum(e * (precision @ e), axis=0) / 96
    assert shown["Mean slope"] == pytest.approx(slopes.mean())
    assert shown["Claimed SD"] == pytest.approx(variances.mean() ** 0.5)
    assert shown["True coverage"] == np.mean(abs(slopes) <= 1.984984 * variances**0.5)
    assert shown["SD of slopes"] == pytest.approx((A @ G @ A.T)[1, 1] ** 0.5, rel=0.06)

    W = np.linalg.inv(np.linalg.cholesky(autoregression(assumed)))
    left = W @ G @ W.T
    assert shown["Correlation left"] == pytest.approx(left[40, 41] / left[40, 40], abs=1e-9)


@pytest.mark.parametrize("rho", [-0.6, 0, 0.8, 0.9])
def test_assuming_the_truth_restores_the_coverage(rho):
    explorer = lt.explore.whitening().set(rho=rho).press("Assume the truth")
    assert explorer.readouts["True coverage"] == pytest.approx(0.95, abs=0.02)
    assert "is right" in explorer.comment


def test_the_comment_says_which_way_the_intervals_are_wrong():
    explorer = lt.explore.whitening()
    assert "too short" in explorer.comment and explorer.readouts["True coverage"] < 0.55
    explorer.set(rho=-0.4)
    assert "longer" in explorer.comment and explorer.readouts["True coverage"] > 0.98


def test_it_opens_at_the_correlation_asked_for():
    assert lt.explore.whitening(rho=0).readouts["True coverage"] == pytest.approx(0.95, abs=0.02)
    with pytest.raises(lt.LmteachError, match="rho cannot be 1"):
        lt.explore.whitening(rho=1)
