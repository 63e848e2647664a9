import numpy as np
import pytest
from scipy import special, stats

import lmteach as lt
from lmteach.explore.gallery.cumulant import MEMBERS

LAWS = {
    "Poisson": lambda theta, n: (stats.poisson(np.exp(theta)), 1),
    "normal": lambda theta, n: (stats.norm(theta, n**-0.5), 1),
    "binomial": lambda theta, n: (stats.binom(n, special.expit(theta)), n),
    "Gamma": lambda theta, n: (stats.gamma(n, scale=-1 / (theta * n)), 1),
}


def test_it_opens_on_the_poisson_with_mean_seven_tenths():
    readouts = lt.explore.cumulant().readouts
    assert list(readouts.values()) == pytest.approx([np.log(0.7), *[0.7] * 5])


@pytest.mark.parametrize("family", LAWS)
@pytest.mark.parametrize("n", [1, 2, 20])
def test_both_routes_to_the_moments_agree_with_scipy(family, n):
    explorer = lt.explore.cumulant().set(family=family)
    if family != "Poisson":
        explorer.set(n=n)
    for theta in np.linspace(*MEMBERS[family].thetas, 5):
        readouts = explorer.drag("theta", x=theta).readouts
        law, trials = LAWS[family](theta, n)
        for name in "Slope b′", "Mean of y":
            assert readouts[name] == pytest.approx(law.mean() / trials, abs=1e-4)
        for name in "a(φ) × b″", "Variance of y":
            assert readouts[name] == pytest.approx(law.var() / trials**2, abs=1e-4)


@pytest.mark.parametrize("family", LAWS)
def test_the_readouts_are_the_derivatives_of_the_curve_that_is_drawn(family):
    explorer = lt.explore.cumulant().set(family=family)
    readouts, h = explorer.readouts, 1e-3
    low, middle, high = (
        explorer.drag("slope", x=readouts["θ"] + step).handles["theta"][1] for step in (-h, 0, h)
    )
    assert readouts["Slope b′"] == pytest.approx((high - low) / (2 * h), rel=1e-4)
    assert readouts["Curvature b″"] == pytest.approx((high - 2 * middle + low) / h**2, rel=1e-4)


def test_the_gamma_stays_where_theta_is_negative():
    assert lt.explore.cumulant().set(family="Gamma").drag("theta", x=5).readouts["θ"] < 0
