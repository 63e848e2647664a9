"""Moving the origin of x changes no top coefficient, however the terms of Xβ then cancel."""

import numpy as np
import pytest

import lmteach as lt
from tests.generalized.responses import response

FAMILIES = ["poisson", "negative_binomial", "binomial", "gamma", "beta", "multinomial"]
DESIGNS = {"timestamps": ("y ~ x", 1e10, 6), "years": ("y ~ x + I(x^2) + I(x^3)", 2000, 20)}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("family", FAMILIES)
def test_a_far_origin_gives_the_fit_of_a_near_one(family, design):
    formula, origin, span = DESIGNS[design]
    for seed in range(15):
        rng = np.random.default_rng(seed)
        x = rng.integers(span, size=60)
        y, weights = response(family, rng, np.exp(2 * x / span - 1)).values()
        near, far = (
            lt.glm(formula, {"x": x + a, "y": y}, family=family, weights=weights)
            for a in (0, origin)
        )
        gap = (far.coef - near.coef) / near.se
        assert np.abs(gap.to_numpy()[-1]).max() < 1e-3
        assert far.se.to_numpy()[-1] == pytest.approx(near.se.to_numpy()[-1], rel=1e-3)
        assert far.deviance == pytest.approx(near.deviance, rel=1e-5)
