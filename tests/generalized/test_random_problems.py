"""Seeded problems across families and links, beside statsmodels wherever it finds a valid fit."""

import warnings

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import lmteach as lt
from lmteach.generalized import LINKS
from tests.generalized.responses import response

PAIRS = {
    "gaussian": ["identity", "log", "inverse"],
    "binomial": ["logit", "probit", "cloglog", "log"],
    "poisson": ["log", "sqrt", "identity"],
    "gamma": ["log", "inverse", "identity"],
    "inverse_gaussian": ["log", "inverse_squared", "identity"],
}
PEER_LINKS = {"inverse": "InversePower", "inverse_squared": "InverseSquared", "cloglog": "CLogLog"}


def draw(family, rng, n):
    X = np.c_[np.ones(n), rng.normal(size=(n, rng.integers(1, 4)))]
    m = np.exp(X @ rng.normal(size=X.shape[1]) * 0.4)
    return {"X": X, **response(family, rng, m)}


def peer_fit(family, link, X, y, weights):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        peer_link = getattr(sm.families.links, PEER_LINKS.get(link, link.title()))()
        peer_family = getattr(sm.families, family.title().replace("_", ""))(peer_link)
        try:
            return sm.GLM(y, X, peer_family, var_weights=weights).fit(
                tol=1e-10, tol_criterion="params"
            )
        except ValueError:
            return None


@pytest.mark.parametrize(("family", "link"), [(f, k) for f in PAIRS for k in PAIRS[f]])
def test_zero_score_valid_means_and_agreement(family, link):
    agreed = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        problem = draw(family, rng, rng.choice([12, 40, 150]))
        fit = lt.glm(family=family, link=link, **problem)
        mu, eta, (low, high) = fit.fitted, fit.linear_predictor, fit.family.mean_range
        assert mu.between(low, high).all()
        if fit.se.isna().any():
            assert "edge" in repr(fit) or "separation" in repr(fit)
            continue
        score = fit.weights * fit.residuals * fit.link.derivative(eta) / fit.family.variance(mu)
        assert_allclose(score @ fit.X * fit.se / fit.dispersion, 0, atol=1e-5)
        peer = peer_fit(family, link, **problem)
        if peer and peer.converged and peer.mu.min() > 0 and peer.mu.max() < high:
            if link == "sqrt" and (problem["X"] @ peer.params).min() < 0:
                continue
            assert_allclose((fit.coef - peer.params) / fit.se, 0, atol=1e-5)
            assert_allclose([*fit.se, fit.deviance], [*peer.bse, peer.deviance], 1e-5)
            agreed += 1
    assert agreed >= 5


@pytest.mark.parametrize(
    "family", ["binomial", "poisson", "negative_binomial", "gamma", "beta", "multinomial"]
)
def test_quantile_residuals_are_normal_under_the_model(family):
    link = "log" if family == "gamma" else None
    fit = lt.glm(family=family, link=link, **draw(family, np.random.default_rng(1), 2000))
    assert stats.kstest(fit.quantile_residuals(seed=1), "norm").pvalue > 0.05


@pytest.mark.parametrize("family", ["poisson", "negative_binomial", "beta", "multinomial"])
def test_a_repeated_column_changes_nothing_estimable(family):
    problem = draw(family, np.random.default_rng(2), 80)
    fit = lt.glm(family=family, **problem)
    X = np.c_[problem["X"], 2 * problem["X"][:, -1]]
    other = lt.glm(family=family, **problem | {"X": X})
    assert other.coef[-2:].isna().all(axis=None)
    assert_allclose(other.se[:-2], fit.se[:-1], 1e-6)
    assert_allclose(other.predict(X), fit.fitted, 1e-6)
    assert other.aic == pytest.approx(fit.aic)
    assert other.anova()["df"].iloc[-2] == 0
    wald, profile = fit.conf_int(), fit.conf_int(method="profile")
    assert_allclose(profile, wald, atol=0.15 * (wald.upper - wald.lower).max())


def test_a_large_fit_starts_from_a_sample():
    problem = draw("poisson", np.random.default_rng(3), 60_000)
    fit, peer = lt.glm(family="poisson", **problem), peer_fit("poisson", "log", **problem)
    assert_allclose([fit.coef, fit.se], [peer.params, peer.bse], 1e-7)


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
def test_links(link):
    mu = np.linspace(0.05, 0.95, 7)
    eta = link.link(mu)
    assert_allclose(link.inverse(eta), mu)
    assert_allclose(
        link.derivative(eta), (link.inverse(eta + 1e-6) - link.inverse(eta - 1e-6)) / 2e-6, 1e-5
    )
    if link.complement:
        assert_allclose(link.complement(eta), 1 - mu)


def test_history_is_iterated_weighted_least_squares():
    fit = lt.glm("breaks ~ tension", lt.load("warpbreaks"), "poisson", start=[3, 0, 0])
    first, second = fit.history[:2]
    assert_allclose(first.weights, np.exp(3))
    assert_allclose(sm.WLS(first.working_response, fit.X, first.weights).fit().params, second.beta)
    assert fit.history[-1].deviance == pytest.approx(fit.deviance)
