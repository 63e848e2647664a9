"""Fitting with a derived family."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import lmteach as lt
from lmteach.derive import exponential_family

rng = np.random.default_rng(3)
X = np.column_stack([np.ones(80), rng.uniform(-1, 1, 80)])
TRUNCATED = "m^y / (y! (e^m - 1))"


def family(density, support, m):
    return exponential_family(density, support=support, example={"m": m}).family()


def truncated_poisson(y, theta):
    return stats.poisson.logpmf(y, np.exp(theta)) - np.log(-np.expm1(-np.exp(theta)))


def borel(y, theta):
    m = -special.lambertw(-np.exp(np.minimum(theta, -1))).real
    return (y - 1) * np.log(m * y) - m * y - special.gammaln(y + 1)


@pytest.mark.parametrize(
    ("density", "log_f"),
    [
        (TRUNCATED, truncated_poisson),
        ("-m^y / (y log(1 - m))", lambda y, theta: stats.logser.logpmf(y, np.exp(theta))),
        ("exp(-m y) (m y)^(y - 1) / y!", borel),
    ],
)
def test_a_family_that_needs_a_root_finds_the_maximum_likelihood(density, log_f):
    y = 1.0 + np.random.default_rng(1).poisson(np.exp(0.3 + 0.3 * X[:, 1]))
    fit = lt.glm(X=X, y=y, family=family(density, "1, 2, ...", 0.5))
    best = optimize.minimize(
        lambda beta: -log_f(y, X @ beta).sum(),
        [-1.5, 0],
        method="Nelder-Mead",
        options={"xatol": 1e-8, "fatol": 1e-12},
    )
    assert fit.coef.to_numpy() == pytest.approx(best.x, abs=1e-6)
    assert fit.loglik == pytest.approx(-best.fun)


def test_the_example_does_not_leak_into_a_fit():
    y = stats.gamma.rvs(4, scale=np.exp(X[:, 1]), random_state=1)
    expected = lt.glm(X=X, y=y, family="gamma", link="log")
    for example in {"r": 0.1, "k": 0.5}, {"r": 7, "k": 30}:
        ef = exponential_family(
            "r^k y^(k-1) e^(-r y)/Gamma(k)", parameter="r", support="(0, oo)", example=example
        )
        fit = lt.glm(X=X, y=y, family=ef.family(), link="log")
        assert [*fit.coef, *fit.se, fit.aic] == pytest.approx(
            [*expected.coef, *expected.se, expected.aic]
        )


def test_a_mean_may_cross_to_the_side_that_the_example_did_not_show():
    tilted = family("m exp(-m y) / (1 - exp(-m))", "(0, 1)", 2)
    law = stats.truncexpon(5, scale=1 / 5)
    means = np.array([law.mean(), 0.5, 1 - law.mean()])
    assert tilted.mean_range == (0, 1)
    assert tilted.variance(means) == pytest.approx([law.var(), 1 / 12, law.var()])
    assert tilted.log_density(0.9, means[2:], 1) == pytest.approx(law.logpdf(0.1))


def test_means_beside_the_edge_and_far_from_it():
    truncated = family(TRUNCATED, "1, 2, ...", 1.5)
    y, mu = np.array([1, 1, 5000, 3]), np.array([1 + 1e-6, 2000, 4900, 3])
    assert truncated.variance(mu)[:3] == pytest.approx([1e-6, 2000, 4900], rel=1e-5)
    assert truncated.log_density(y, mu, 1)[1:3] == pytest.approx(stats.poisson.logpmf(y, mu)[1:3])
    at_the_edge = -2 * stats.poisson.logpmf(1, 2000)
    assert truncated.unit_deviance(y, mu)[[0, 1, 3]] == pytest.approx(
        [2e-6, at_the_edge, 0], abs=1e-9
    )


def test_a_level_of_zeros_has_no_finite_estimate():
    table = {"g": list("aaabbb"), "y": [0, 0, 0, 2, 5, 1]}
    fit = lt.glm("y ~ g", table, family=exponential_family("geometric").family())
    assert fit.coef.isna().all()
    assert fit.fitted.to_numpy() == pytest.approx([0] * 3 + [8 / 3] * 3)


def test_a_dispersion_that_is_given_is_not_estimated():
    known = exponential_family("inverse_gaussian").family(lambda_=4)
    assert not known.estimates_dispersion
    assert known.variance(np.array([2.0])) == pytest.approx(2)
    assert known.log_density(3.0, 2.0, 1) == pytest.approx(stats.invgauss.logpdf(3, 0.5, scale=4))


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("negative_binomial", {}, r"value of k, as in family\(k=2\)"),
        ("binomial_proportion", {}, "value of n"),
        ("binomial", {"n": 2.5}, "not a density"),
        ("gamma", {"nu": -1}, "not a density"),
        ("poisson", {"k": 2}, "takes no value for k"),
        ("multinomial", {}, 'family="multinomial"'),
    ],
)
def test_refusals(name, values, words):
    with pytest.raises(lt.LmteachError, match=words):
        exponential_family(name).family(**values)


def test_a_response_outside_the_support_is_refused():
    with pytest.raises(lt.LmteachError, match=r"1, 2, 3, \.\.\."):
        lt.glm("y ~ 1", {"y": [0, 1, 2]}, family=family(TRUNCATED, "1, 2, ...", 1.5))
