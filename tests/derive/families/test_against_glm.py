"""The hand-written families and links, against what is derived from the same densities."""

import numpy as np
import pytest
import sympy as sp

from lmteach.derive import exponential_family, irls
from lmteach.derive.families.row import LINK_FORMULAE
from lmteach.generalized import families
from lmteach.generalized.links import LINKS

rng = np.random.default_rng(0)
POSITIVE, UNIT = rng.gamma(2, 3, 40), rng.uniform(0.02, 0.98, 40)
COUNTS = np.r_[0, 0, 500, rng.poisson(4, 37)].astype(float)


@pytest.mark.parametrize(
    ("written", "name", "values", "y", "mu", "phi"),
    [
        (families.gaussian, "normal", {}, rng.normal(0, 9, 40), rng.normal(0, 9, 40), 2.5),
        (families.binomial, "bernoulli", {}, np.arange(40.0) % 2, UNIT, 1),
        (families.poisson, "poisson", {}, COUNTS, POSITIVE, 1),
        (families.negative_binomial(1.7), "negative_binomial", {"k": 1.7}, COUNTS, POSITIVE, 1),
        (families.negative_binomial(1), "geometric", {}, COUNTS, POSITIVE, 1),
        (families.gamma, "gamma", {}, POSITIVE[::-1], POSITIVE, 0.002),
        (families.inverse_gaussian, "inverse_gaussian", {}, POSITIVE[::-1], POSITIVE, 0.4),
    ],
)
def test_families(written, name, values, y, mu, phi):
    derived = exponential_family(name).family(**values)
    assert written.variance(mu) == pytest.approx(derived.variance(mu), rel=1e-10)
    assert written.unit_deviance(y, mu) == pytest.approx(derived.unit_deviance(y, mu), rel=1e-9)
    assert written.log_density(y, mu, phi) == pytest.approx(derived.log_density(y, mu, phi))
    for field in "mean_range", "estimates_dispersion", "discrete":
        assert getattr(written, field) == getattr(derived, field)
    odd = np.array([-1.0, 0, 1, 3])
    assert list(written.allows(odd)) == list(derived.allows(odd))


def test_a_binomial_proportion_has_dispersion_one_over_its_trials():
    derived, written = exponential_family("binomial_proportion").family(n=8), families.binomial
    y, mu = np.arange(9) / 8, UNIT[:9]
    assert written.variance(mu) / 8 == pytest.approx(derived.variance(mu))
    assert written.unit_deviance(y, mu) * 8 == pytest.approx(derived.unit_deviance(y, mu))
    assert written.log_density(y, mu, 1 / 8) == pytest.approx(derived.log_density(y, mu, 1))
    assert written.cdf(y, mu, 1 / 8) == pytest.approx(derived.cdf(y, mu, 1))


def test_the_beta_density():
    ef = exponential_family("beta")
    log_f = (ef.statistic * ef.theta - ef.b + ef.c).subs("phi", 6)
    expected = sp.lambdify(sp.symbols("y mu"), log_f)(UNIT[::-1], UNIT)
    assert families.beta(6).log_density(UNIT[::-1], UNIT, 1) == pytest.approx(expected)


@pytest.mark.parametrize("name", LINKS)
def test_links(name):
    link, mu = LINKS[name], sp.Symbol("mu_i")
    g, slope = (
        sp.lambdify(mu, k)(UNIT) for k in (LINK_FORMULAE[name], LINK_FORMULAE[name].diff(mu))
    )
    assert link.link(UNIT) == pytest.approx(g)
    assert link.inverse(g) == pytest.approx(UNIT)
    assert link.derivative(g) * slope == pytest.approx(1)


@pytest.mark.parametrize("name", [name for name in LINKS if name != "probit"])
def test_irls_weights(name):
    weight = irls("bernoulli", name).weight
    slope = LINKS[name].derivative(LINKS[name].link(UNIT))
    expected = slope**2 / families.binomial.variance(UNIT)
    assert sp.lambdify(sp.Symbol("mu_i"), weight)(UNIT) == pytest.approx(expected)
