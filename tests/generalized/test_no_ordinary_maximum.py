"""Separation, maxima on an edge, and responses that a family cannot produce."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

import lmteach as lt
from lmteach.generalized import irls

pytestmark = pytest.mark.filterwarnings("error")
X = [1.0, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_complete_separation(link):
    fit = lt.glm("y ~ x", {"x": X, "y": [0, 0, 0, 1, 1, 1]}, "binomial", link)
    assert fit.coef.isna().all() and (fit.deviance, fit.loglik) == (0, 0)
    assert fit.fitted.tolist() == [0, 0, 0, 1, 1, 1]
    with pytest.warns(lt.LmteachWarning):
        assert_allclose(fit.predict({"x": [0, 3.5, 4]}), [0, np.nan, 1])
    assert "no finite maximum" in repr(fit)


@pytest.mark.parametrize("seed", range(30))
def test_separation_in_one_variable_is_no_overlap(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 6, 8) * 10.0 ** rng.integers(-6, 6)
    y = x / x.max() + rng.normal(0, 0.3, 8) > 0.5
    overlap = 0 < y.sum() < 8 and x[y].min() < x[~y].max() and x[~y].min() < x[y].max()
    assert lt.glm("y ~ x", {"x": x, "y": y}, "binomial").coef.notna().all() == overlap


def test_the_slightest_overlap_is_finite():
    fit = lt.glm("y ~ x", {"x": [1, 2, 3 + 1e-5, 3, 4, 5], "y": [0, 0, 0, 1, 1, 1]}, "binomial")
    assert fit.coef["x"] > 10 and not fit.notes


def test_a_point_far_on_the_wrong_side_keeps_its_pull():
    x, n = np.array([-1.0, 1, 9]), np.array([1e4, 1e4, 1])
    fit = lt.glm("y ~ 0 + x", {"x": x, "y": [0.05, 0.95, 0]}, "binomial", "probit", weights=n)
    best = optimize.minimize_scalar(
        lambda b: -stats.norm.logcdf([b, -b, -9 * b]) @ [19_000, 1000, 1], (1, 2), tol=1e-12
    )
    assert fit.coef["x"] == pytest.approx(best.x)


@pytest.mark.parametrize("family", ["poisson", "quasipoisson", "negative_binomial"])
def test_a_level_of_zero_counts(family):
    fit = lt.glm("y ~ g", {"y": [1, 9, 0, 0, 3, 17], "g": list("aabbcc")}, family)
    assert_allclose(fit.coef, [np.log(5), np.nan, np.log(2)])
    assert fit.predict({"g": "b"}).item() == 0
    assert "g[b] would run off" in fit.notes[0]


def test_a_level_that_a_group_never_takes():
    data = {"y": list("uuvwuvvv"), "g": list("aaaabbbb")}
    fit = lt.glm("y ~ g", data, "multinomial")
    assert_allclose(fit.coef, [[np.log(0.5), np.log(0.5)], [np.log(6), np.nan]])
    assert_allclose(fit.predict({"g": ["a", "b"]}), [[0.5, 0.25, 0.25], [0.25, 0.75, 0]])
    assert "g[b] for w would run off" in fit.notes[0]


def test_a_maximum_on_the_edge():
    x, y = np.arange(5.0), np.array([0, 0, 3, 6, 11])
    fit = lt.glm("y ~ x", {"x": x, "y": y}, "poisson", "identity")
    assert_allclose(fit.coef, [0, y.sum() / x.sum()], atol=1e-8)  # the best line through zero
    assert fit.se.isna().all() and fit.p_values.isna().all()
    assert "on the edge" in fit.notes[0]
    with pytest.warns(lt.LmteachWarning, match="outside the range"):
        assert_allclose(fit.predict({"x": [-1, 1]}), [np.nan, 2])


def test_dispersion_either_way():
    few = lt.glm("y ~ x", {"x": X, "y": [3, 4, 4, 5, 5, 6]}, "negative_binomial")
    assert few.k == np.inf and "Poisson fit" in few.notes[0]
    data = {"y": [0, 1, 9, 2, 0, 14, 3, 1]}
    poisson, wider = (lt.glm("y ~ 1", data, f) for f in ("poisson", "negative_binomial"))
    assert "overdispersed" in poisson.notes[0]
    test = lt.compare(poisson, wider)
    assert test.p_value == pytest.approx(stats.chi2.sf(2 * (wider.loglik - poisson.loglik), 1) / 2)


def test_no_convergence_is_no_fit(monkeypatch):
    monkeypatch.setattr(irls, "MOST_PASSES", 1)
    with pytest.raises(lt.LmteachError, match="did not converge"):
        lt.glm("dist ~ speed", lt.load("cars"), "poisson")


def test_success_is_named():
    fit = lt.glm("y ~ 1", {"y": ["no", "yes", "yes"]}, "binomial")
    assert fit.fitted[0] == pytest.approx(2 / 3) and "y = yes" in repr(fit)


@pytest.mark.parametrize(
    ("family", "y", "words"),
    [
        ("binomial", [0, 1, 3], "cbind"),
        ("binomial", [0, 1, 0.5], "trials"),
        ("binomial", list("abc"), "multinomial"),
        ("poisson", [1, 2, 2.5], "row 2"),
        ("poisson", [1, -2, 2], "row 1"),
        ("gamma", [0, 1, 2], "above 0"),
        ("beta", [0.2, 0.5, 1], "strictly between"),
        ("multinomial", list("aaa"), "has 1"),
        ("logistic", [0, 1, 1], "no family 'logistic'"),
    ],
)
def test_refusals(family, y, words):
    with pytest.raises(lt.LmteachError, match=words):
        lt.glm("y ~ 1", {"y": y}, family)
