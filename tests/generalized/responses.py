"""Seeded responses for every family."""

import numpy as np


def response(family, rng, m):
    """The y and weights of a fit whose means, or odds, grow with m."""
    n = len(m)
    trials = rng.integers(1, 6, n)
    y = {
        "gaussian": m * rng.normal(1, 0.2, n),
        "binomial": rng.binomial(trials, m / (1 + m)) / trials,
        "poisson": rng.poisson(2 * m),
        "negative_binomial": rng.poisson(4 * m * rng.gamma(2, 0.5, n)),
        "gamma": rng.gamma(3, m / 3),
        "inverse_gaussian": rng.wald(m**0.3, 20),
        "beta": rng.beta(30 * m / (1 + m), 30 / (1 + m)),
        "multinomial": (np.log(m)[:, None] * [0, 1, -1] + rng.gumbel(size=(n, 3))).argmax(axis=1),
    }[family]
    return {"y": y, "weights": trials if family == "binomial" else None}
