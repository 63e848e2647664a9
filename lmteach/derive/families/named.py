"""The densities that have names. Only the density is stored; the rest is derived."""

from typing import NamedTuple


class Named(NamedTuple):
    title: str
    density: str
    parameter: str
    support: str
    example: dict[str, float]


COUNTS, POSITIVE = "0, 1, ...", "(0, oo)"

NAMED = {
    "normal": Named(
        "normal",
        "exp(-(y - mu)^2 / (2 sigma^2)) / sqrt(2 pi sigma^2)",
        "mu",
        "(-oo, oo)",
        {"mu": 1, "sigma": 2},
    ),
    "bernoulli": Named("Bernoulli", "p^y (1 - p)^(1 - y)", "p", "0, 1", {"p": 0.3}),
    "binomial": Named(
        "binomial", "C(n, y) p^y (1 - p)^(n - y)", "p", "0, 1, ..., n", {"n": 7, "p": 0.3}
    ),
    "binomial_proportion": Named(
        "binomial proportion",
        "C(n, n y) p^(n y) (1 - p)^(n - n y)",
        "p",
        "0, 1/n, ..., 1",
        {"n": 7, "p": 0.3},
    ),
    "poisson": Named("Poisson", "lambda^y e^-lambda / y!", "lambda", COUNTS, {"lambda": 2.5}),
    "geometric": Named("geometric", "p (1 - p)^y", "p", COUNTS, {"p": 0.3}),
    "negative_binomial": Named(
        "negative binomial",
        "Gamma(y + k) / (Gamma(k) y!) (k / (k + mu))^k (mu / (k + mu))^y",
        "mu",
        COUNTS,
        {"k": 2.5, "mu": 4},
    ),
    "exponential": Named("exponential", "lambda e^(-lambda y)", "lambda", POSITIVE, {"lambda": 2}),
    "gamma": Named(
        "Gamma",
        "(nu / mu)^nu y^(nu - 1) exp(-nu y / mu) / Gamma(nu)",
        "mu",
        POSITIVE,
        {"mu": 2, "nu": 3},
    ),
    "inverse_gaussian": Named(
        "inverse Gaussian",
        "sqrt(lambda / (2 pi y^3)) exp(-lambda (y - mu)^2 / (2 mu^2 y))",
        "mu",
        POSITIVE,
        {"lambda": 3, "mu": 2},
    ),
    "beta": Named(
        "Beta",
        "Gamma(phi) / (Gamma(mu phi) Gamma((1 - mu) phi)) "
        "y^(mu phi - 1) (1 - y)^((1 - mu) phi - 1)",
        "mu",
        "(0, 1)",
        {"mu": 0.4, "phi": 9},
    ),
}
NAMED["gaussian"] = NAMED["normal"]


def key(name: str) -> str:
    """A name as it is listed: 'Inverse Gaussian' is 'inverse_gaussian'."""
    return "_".join(name.lower().replace("-", " ").split())
