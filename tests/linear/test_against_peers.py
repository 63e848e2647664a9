"""Expected values are R 4.2's, or statsmodels' on problems that it gets right."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.linalg import fractional_matrix_power

import lmteach as lt


def test_inference_and_diagnostics():
    hills = lt.load("hills")
    fit, peer = lt.lm("time ~ dist + climb", hills), smf.ols("time ~ dist + climb", hills).fit()
    influence, new = peer.get_influence(), peer.get_prediction(hills.head()).summary_frame(0.1)
    test, peer_test = fit.test(["dist = 6", "climb"]), peer.f_test("dist = 6, climb = 0")
    for ours, theirs in [
        (fit.coef, peer.params),
        (fit.cov, peer.cov_params()),
        (fit.p_values, peer.pvalues),
        (fit.conf_int(0.9), peer.conf_int(0.1)),
        ([fit.r_squared, fit.loglik], [peer.rsquared, peer.llf]),
        (fit.leverage, influence.hat_matrix_diag),
        (fit.standardized_residuals, influence.resid_studentized_internal),
        (fit.studentized_residuals, influence.resid_studentized_external),
        (fit.cooks_distance, influence.cooks_distance[0]),
        (fit.intervals(hills.head(), level=0.9), new.iloc[:, [0, 2, 3]]),
        (fit.intervals(hills.head(), "prediction", 0.9), new.iloc[:, [0, 4, 5]]),
        ([test.statistic, test.p_value], [peer_test.fvalue, peer_test.pvalue]),
    ]:
        assert_allclose(ours, theirs)


def test_weights():
    hills = lt.load("hills")
    fit = lt.lm("time ~ dist + climb", hills, weights="1 / dist^2")
    assert_allclose(fit.coef, [3.6271497, 5.93959945, 0.00383738629])
    assert_allclose(fit.se, [6.26765574, 1.7149584, 0.00482343818])
    assert_allclose(
        [fit.r_squared, fit.adjusted_r_squared, fit.loglik, fit.aic],
        [0.45838943, 0.424538769, -157.933678, 323.867357],
    )
    new = {"dist": 10, "climb": 2000}
    assert_allclose(fit.intervals(new, "prediction"), [[70.6979168, -6.57438161, 147.970215]])
    with pytest.raises(lt.LmteachError, match="weights="):
        lt.lm("time ~ dist", hills, weights=hills.dist.to_numpy()).intervals(new, "prediction")


def test_known_covariance():
    lake, i = lt.load("lake_huron"), np.arange(98)
    G = 0.8 ** np.abs(i[:, None] - i)
    fit = lt.lm("value ~ time", lake, G=G)
    peer = sm.GLS(lake.value, fit.X, G).fit()
    assert_allclose([*fit.coef, *fit.se, fit.loglik], [*peer.params, *peer.bse, peer.llf])
    assert_allclose(fit.residuals, peer.resid, atol=1e-9)
    root = fractional_matrix_power(G, -0.5)
    Z, U = fit.whitened()
    assert_allclose(np.c_[Z, U], root @ np.c_[fit.y, fit.X])
    assert_allclose(fit.cooks_distance, sm.OLS(Z, U).fit().get_influence().cooks_distance[0], 1e-6)
    for bad in (np.triu(G), np.ones_like(G), G[1:, 1:], G * np.nan):
        with pytest.raises(lt.LmteachError, match="G"):
            lt.lm("value ~ time", lake, G=bad)


@pytest.mark.parametrize("coding", ["baseline", "sum", "full"])
def test_anova_does_not_depend_on_the_coding(coding):
    fit = lt.lm("body_mass_g ~ species * sex", lt.load("penguins"), coding=coding)
    assert fit.anova()["df"].to_dict() == {
        "species": 2,
        "sex": 1,
        "species:sex": 2,
        "Residual": 327,
    }
    assert_allclose(fit.anova()["ss"], [145190219.1, 37090261.8, 1676556.7, 31302628.3])
    assert_allclose(fit.anova(2)["ss"][:2], [143401584.0, 37090261.8])
    assert_allclose(fit.anova(3)["ss"][:2], [143001221.5, 29851220.4])


def test_compare():
    cement = lt.load("cement")
    small, large = lt.lm("y ~ I(x1 + x2) + offset(x3)", cement), lt.lm("y ~ .", cement)
    test = lt.compare(small, large)
    peer = smf.ols("y ~ x1 + x2 + x3 + x4", cement).fit().f_test("x1 = x2, x3 = 1, x4 = 0")
    assert_allclose([test.statistic, test.df, test.p_value], [peer.fvalue, 3, peer.pvalue])
    for first, second, words in [
        (large, small, "came first"),
        (large, large, "same model"),
        (small, lt.lm("y ~ x3 + x4", cement), "not nested"),
        (small, lt.lm("y ~ .", cement[1:]), "13 and one 12"),
        (small, lt.lm("log(y) ~ .", cement), "different responses"),
        (small, lt.lm("y ~ x1 + x2 + x3", cement, weights="x4"), "weights"),
        (small, lt.lm("y ~ .", cement, G=np.diag(cement.x4)), "different G"),
    ]:
        with pytest.raises(lt.LmteachError, match=words):
            lt.compare(first, second)


def test_simulation_is_refitting():
    fit = lt.lm("dist ~ speed", lt.load("cars"))
    runs = fit.simulate(4000, seed=1)
    y = fit.fitted + np.sqrt(fit.sigma2) * np.random.default_rng(1).standard_normal((2, 50))[1]
    peer = sm.OLS(y, fit.X).fit()
    assert_allclose([*runs.coef.loc[1], *runs.se.loc[1]], [*peer.params, *peer.bse])
    assert_allclose(runs.coverage(), 0.95, atol=0.012)


@pytest.mark.parametrize("centre", [0, 1e5])
def test_a_long_weighted_fit_is_statsmodels(centre):
    rng = np.random.default_rng(0)
    X, w = np.c_[np.ones(9_000), rng.normal(centre, size=(9_000, 2))], rng.gamma(2, size=9_000)
    y = X.sum(axis=1) + rng.normal(size=9_000) / np.sqrt(w)
    fit, peer = lt.lm(X=X, y=y, weights=w), sm.WLS(y, X, w).fit(method="qr")
    assert_allclose(fit.coef, peer.params, rtol=1e-5)
    assert_allclose(fit.se, peer.bse, rtol=1e-5)
    assert_allclose(fit.residuals, peer.resid, atol=1e-6)
    assert_allclose(fit.leverage, np.sum(np.linalg.qr(peer.model.wexog).Q ** 2, axis=1), rtol=1e-6)
    assert fit.r_squared == pytest.approx(peer.rsquared)
