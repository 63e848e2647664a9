"""Families: how y varies about its mean μ. None knows of any link but its default's name.

In `log_density` and `cdf`, phi is the row's a(φ): the dispersion over its weight. So for a
binomial proportion of n trials it is 1/n, and y/phi is the count.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special
from scipy.special import gammaln, xlog1py, xlogy

from ..design import Vector
from .links import Link

Distribution = Callable[[Vector, Vector, Any], Vector]


@dataclass(frozen=True)
class Family:
    """An exponential dispersion family, with Var Y = a(φ) V(μ)."""

    name: str
    link: str | Link  # the default
    variance: Callable[[Vector], Vector]  # V(μ)
    unit_deviance: Callable[[Vector, Vector], Vector]  # d(y, μ)
    log_density: Distribution | None  # a quasi family has none
    mean_range: tuple[float, float]
    allows: Callable[[Vector], Vector]  # which values y can take
    support: str  # the same, in words
    estimates_dispersion: bool
    discrete: bool
    cdf: Distribution | None = None  # if None, it is found from the density
    tex: str = ""  # the distribution of Y_i

    def __repr__(self) -> str:
        return f"the {self.name} family"


def is_whole(y: Vector) -> Vector:
    exactly = y == np.rint(y)
    return exactly if exactly.all() else np.abs(y - np.rint(y)) <= 1e-9 * (1 + np.abs(y))


def _count_deviance(y: Vector, mu: Vector) -> Vector:
    """2(y log(y/μ) − (y − μ)), written in q = y/μ so that its rounding cancels, and 0 log 0 = 0."""
    q = np.fmax(y / mu, 1e-300)
    terms = q * np.log(q)
    q -= 1  # in place, as are the next steps, to spare memory
    terms -= q
    terms *= mu
    return 2 * terms


def _binomial_log_density(y: Vector, mu: Vector, phi: Any) -> Vector:
    n, s = 1 / phi, y / phi
    return -np.log1p(n) - special.betaln(s + 1, n - s + 1) + xlogy(s, mu) + xlog1py(n - s, -mu)


def _inverse_gaussian_cdf(y: Vector, mu: Vector, phi: Any) -> Vector:
    root = np.sqrt(phi * y)
    far = 2 / (phi * mu) + special.log_ndtr(-(y / mu + 1) / root)
    return special.ndtr((y / mu - 1) / root) + np.exp(far)


gaussian = Family(
    "gaussian",
    link="identity",
    variance=np.ones_like,
    unit_deviance=lambda y, mu: (y - mu) ** 2,
    log_density=lambda y, mu, phi: -((y - mu) ** 2 / phi + np.log(2 * np.pi * phi)) / 2,
    mean_range=(-np.inf, np.inf),
    allows=np.isfinite,
    support="any number",
    estimates_dispersion=True,
    discrete=False,
    cdf=lambda y, mu, phi: special.ndtr((y - mu) / np.sqrt(phi)),
    tex=r"N(\mu_i, \phi)",
)
binomial = Family(
    "binomial",
    link="logit",
    variance=lambda mu: mu * (1 - mu),
    unit_deviance=lambda y, mu: _count_deviance(y, mu) + _count_deviance(1 - y, 1 - mu),
    log_density=_binomial_log_density,
    mean_range=(0, 1),
    allows=lambda y: (y >= 0) & (y <= 1),
    support="0 or 1, or a proportion with its trials as weights; for counts out of a total, "
    "write cbind(successes, failures)",
    estimates_dispersion=False,
    discrete=True,
    cdf=lambda y, mu, phi: special.bdtr(np.round(y / phi), np.round(1 / phi).astype(int), mu),
    tex=r"\text{Binomial}(n_i, \mu_i)",
)
poisson = Family(
    "poisson",
    link="log",
    variance=np.positive,
    unit_deviance=_count_deviance,
    log_density=lambda y, mu, phi: xlogy(y / phi, mu / phi) - mu / phi - gammaln(y / phi + 1),
    mean_range=(0, np.inf),
    allows=lambda y: (y >= 0) & is_whole(y),
    support="a count (0, 1, 2, ...); for a rate, model the count with offset(log(exposure))",
    estimates_dispersion=False,
    discrete=True,
    cdf=lambda y, mu, phi: special.pdtr(np.round(y / phi), mu / phi),
    tex=r"\text{Poisson}(\mu_i)",
)
gamma = Family(
    "gamma",
    link="inverse",
    variance=np.square,
    unit_deviance=lambda y, mu: 2 * ((y / mu - 1) - np.log(y / mu)),
    log_density=lambda y, mu, phi: (
        (np.log(y / (mu * phi)) - y / mu) / phi - np.log(y) - gammaln(1 / phi)
    ),
    mean_range=(0, np.inf),
    allows=lambda y: y > 0,
    support="above 0",
    estimates_dispersion=True,
    discrete=False,
    cdf=lambda y, mu, phi: special.gammainc(1 / phi, y / (mu * phi)),
    tex=r"\text{Gamma}(\text{mean } \mu_i, \text{ shape } 1 / \phi)",
)
inverse_gaussian = replace(
    gamma,
    name="inverse_gaussian",
    link="inverse_squared",
    variance=lambda mu: mu**3,
    unit_deviance=lambda y, mu: (y / mu - 1) ** 2 / y,
    log_density=lambda y, mu, phi: (
        -((y / mu - 1) ** 2 / (y * phi) + np.log(2 * np.pi * phi * y**3)) / 2
    ),
    cdf=_inverse_gaussian_cdf,
    tex=r"\text{InverseGaussian}(\mu_i, 1 / \phi)",
)
quasibinomial = replace(
    binomial,
    name="quasibinomial",
    log_density=None,
    cdf=None,
    estimates_dispersion=True,
    tex=r"\text{mean } \mu_i, \text{ variance } \phi \mu_i (1 - \mu_i) / n_i",
)
quasipoisson = replace(
    poisson,
    name="quasipoisson",
    log_density=None,
    cdf=None,
    allows=lambda y: y >= 0,
    support="0 or more",
    estimates_dispersion=True,
    tex=r"\text{mean } \mu_i, \text{ variance } \phi \mu_i",
)
FAMILIES = {
    family.name: family
    for family in (
        gaussian,
        binomial,
        poisson,
        gamma,
        inverse_gaussian,
        quasibinomial,
        quasipoisson,
    )
}


def negative_binomial(k: float) -> Family:
    """Counts with variance μ + μ²/k. As k grows this becomes the Poisson."""
    limit = replace(
        poisson,
        name="negative_binomial",
        tex=r"\text{NegativeBinomial}(\text{mean } \mu_i, \text{ variance } \mu_i + \mu_i^2 / k)",
    )
    if k == np.inf:
        return limit

    def log_density(y: Vector, mu: Vector, _: Any) -> Vector:
        ways = -np.log(y + k) - special.betaln(y + 1, k)
        return ways + xlogy(y, mu / (mu + k)) - k * np.log1p(mu / k)

    return replace(
        limit,
        variance=lambda mu: mu + mu**2 / k,
        unit_deviance=lambda y, mu: _count_deviance(y, mu) - _count_deviance(y + k, mu + k),
        log_density=log_density,
        cdf=lambda y, mu, _: special.betainc(k, y + 1, k / (mu + k)),
    )


def beta(precision: float) -> Family:
    """Proportions with variance μ(1 − μ)/(1 + precision). It is no exponential family in y, so
    its deviance is measured from the density at μ = y, which is not quite the highest."""

    def log_density(y: Vector, mu: Vector, _: Any = None) -> Vector:
        a, b = mu * precision, (1 - mu) * precision
        return (a - 1) * np.log(y) + (b - 1) * np.log1p(-y) - special.betaln(a, b)

    return Family(
        "beta",
        link="logit",
        variance=lambda mu: mu * (1 - mu),
        unit_deviance=lambda y, mu: 2 * np.abs(log_density(y, y) - log_density(y, mu)),
        log_density=log_density,
        mean_range=(0, 1),
        allows=lambda y: (y > 0) & (y < 1),
        support="strictly between 0 and 1",
        estimates_dispersion=False,
        discrete=False,
        cdf=lambda y, mu, _: special.betainc(mu * precision, (1 - mu) * precision, y),
        tex=r"\text{Beta}(\text{mean } \mu_i, \text{ precision } \phi)",
    )
