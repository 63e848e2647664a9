"""Long tables take a shortcut, and must arrive where IRLS alone does."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.othermod.betareg import BetaModel

import lmteach as lt
from lmteach.generalized.shortcut import secant_steps

pytestmark = pytest.mark.filterwarnings("error")
LOG = sm.families.links.Log()
PEERS = {
    "poisson": sm.families.Poisson(),
    "binomial": sm.families.Binomial(),
    "gamma": sm.families.Gamma(LOG),
}


def draw(family, n, seed, p=4, rare=300):
    """The last column is a level of a few rows, which a sample might miss."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(n), rng.normal(size=(n, p - 2)), rng.permutation(n) < rare])
    eta = X @ rng.normal(size=p) / np.sqrt(2 * p)
    m = np.exp(eta)
    return X, {
        "poisson": rng.poisson(m),
        "binomial": rng.binomial(1, m / (1 + m)),
        "gamma": rng.gamma(3, m / 3),
        "negative_binomial": rng.poisson(m * rng.gamma(2, 0.5, n)),
        "beta": rng.beta(30 * m / (1 + m), 30 / (1 + m)),
        "multinomial": (np.outer(eta, [0, 1, -1]) + rng.gumbel(size=(n, 3))).argmax(axis=1),
    }[family]


def fitted(family, X, y, **options):
    return lt.glm(X=X, y=y, family=family, link="log" if family == "gamma" else None, **options)


@pytest.mark.parametrize("family", PEERS)
@pytest.mark.parametrize("n", [4_000, 25_000])
@pytest.mark.parametrize("centre", [0, 2_000])
def test_the_fit_is_statsmodels(family, n, centre):
    X, y = draw(family, n, n + centre)
    X[:, 1] += centre
    rng = np.random.default_rng(1)
    weights, offset = rng.integers(1, 4, n), rng.normal(size=n) / 5
    fit = fitted(family, X, y, weights=weights, offset=offset)
    peer = sm.GLM(y, X, PEERS[family], var_weights=weights, offset=offset)
    peer = peer.fit(tol=1e-8, tol_criterion="params")
    assert fit._solution.by_shortcut
    assert_allclose((fit.coef - peer.params) / peer.bse, 0, atol=1e-5)
    assert_allclose(fit.se, peer.bse, rtol=1e-5)
    assert fit.deviance == pytest.approx(peer.deviance, rel=1e-11)


@pytest.mark.parametrize("family", PEERS)
@pytest.mark.parametrize("rare", [12, 30, 90])
def test_a_level_that_the_sample_hardly_sees_is_estimated_as_well(family, rare):
    X, y = draw(family, 20_000, rare, rare=rare)
    peer = sm.GLM(y, X, PEERS[family]).fit(tol=1e-8, tol_criterion="params")
    assert_allclose((fitted(family, X, y).coef - peer.params) / peer.bse, 0, atol=1e-5)


def test_a_multinomial_fit_is_statsmodels():
    X, y = draw("multinomial", 17_000, 2)
    fit, peer = fitted("multinomial", X, y), sm.MNLogit(y, X).fit(disp=0)
    assert fit._solution.by_shortcut
    assert_allclose(fit.coef, peer.params, atol=1e-7)
    assert_allclose(fit.se, peer.bse, rtol=1e-5)


def test_a_beta_fit_is_where_statsmodels_score_is_zero():
    X, y = draw("beta", 17_000, 3)
    fit, peer = fitted("beta", X, y), BetaModel(y, X)
    estimates = np.append(fit.coef, np.log(fit.precision))
    assert fit._solution.by_shortcut
    assert_allclose(peer.score(estimates), 0, atol=1e-4)
    assert fit.loglik == pytest.approx(peer.loglike(estimates))


def test_a_beta_fit_whose_first_step_takes_a_mean_to_one_still_finds_the_top():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(300), rng.normal(size=300)])
    mu = 1 / (1 + np.exp(-4 * X[:, 1]))
    y = rng.beta(10 * mu, 10 * (1 - mu)).clip(1e-9, 1 - 1e-9)
    fit = lt.glm(X=X, y=y, family="beta", link="cloglog")
    peer = BetaModel(y, X, link=sm.families.links.CLogLog())
    top = np.append(fit.coef, np.log(fit.precision))
    assert fit.loglik == pytest.approx(peer.loglike(top), rel=1e-4)
    for nudge in np.r_[np.eye(3), -np.eye(3)] / 20:
        assert peer.loglike(top + nudge) < fit.loglik


@pytest.mark.parametrize("family", ["poisson", "binomial"])
@pytest.mark.parametrize("baseline", [False, True])
def test_a_level_of_zeros_is_still_found_to_run_off(family, baseline):
    X, y = draw(family, 17_000, 4)
    rare = X[:, -1] == 1
    y[rare], X[:, -1] = 0, ~rare if baseline else rare
    fit = fitted(family, X, y)
    assert fit.coef.isna().tolist() == [baseline, False, False, True]
    rest = sm.GLM(y[~rare], X[~rare, :-1], PEERS[family]).fit()
    assert_allclose(fit.coef[1:3], rest.params[1:], rtol=1e-6)


def test_dependent_columns_are_still_found():
    X, y = draw("poisson", 17_000, 5)
    fit = fitted("poisson", np.column_stack([X, X[:, 1] + 1]), y)
    assert fit._solution.by_shortcut
    assert fit.coef.isna().tolist() == [True, True, False, False, True]
    assert_allclose(fit.fitted, sm.GLM(y, X, PEERS["poisson"]).fit().mu, rtol=1e-6)


@pytest.mark.parametrize("family", PEERS)
def test_columns_that_are_dependent_only_in_the_sample_are_estimated(family):
    X, y = draw(family, 17_000, 5)
    X = np.column_stack([X, X[:, 1]])
    X[1:12, -1] += 1  # the sample takes the first row, and then one in about seventeen
    fit = fitted(family, X, y)
    peer = sm.GLM(y, X, PEERS[family]).fit(tol=1e-8, tol_criterion="params")
    assert fit._solution.by_shortcut
    assert_allclose((fit.coef - peer.params) / peer.bse, 0, atol=1e-5)


def test_a_profile_interval_ends_where_the_deviance_has_risen_enough():
    X, y = draw("poisson", 4_000, 8, p=3)
    fit = fitted("poisson", X, y)
    for end in fit.conf_int(method="profile").iloc[2]:
        held = sm.GLM(y, X[:, :2], PEERS["poisson"], offset=end * X[:, 2]).fit()
        assert held.deviance - fit.deviance == pytest.approx(3.841459)


def test_the_history_is_that_of_irls_alone():
    X, y = draw("poisson", 5_000, 6)
    fit = fitted("poisson", X, y)
    first, second, *_, last = fit.history
    assert_allclose(second.beta, sm.WLS(first.working_response, X, first.weights).fit().params)
    assert last.deviance == pytest.approx(fit.deviance, rel=1e-12)


@pytest.mark.parametrize(
    ("family", "n"),
    [
        *product(PEERS, [10_000]),
        *product([*PEERS, "negative_binomial", "beta", "multinomial"], [100_000]),
    ],
)
def test_a_fit_takes_at_most_twice_the_memory_of_X(family, n):
    X, y = draw(family, n, 7, p=10)
    fitted(family, X[::20, :2], y[::20])  # so that importing is not counted
    tracemalloc.start()
    fitted(family, X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * X.nbytes


@pytest.mark.parametrize("seed", range(5))
def test_secant_steps_reach_least_squares_from_the_information_of_a_tenth_of_the_rows(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(400, 4)), rng.normal(size=400)
    T = np.linalg.inv(np.linalg.qr(X[::10]).R) / np.sqrt(10)
    found = secant_steps(lambda beta: X.T @ (y - X @ beta), np.zeros(4), T, 1e-20)
    assert_allclose(found, np.linalg.lstsq(X, y)[0], atol=1e-9)
