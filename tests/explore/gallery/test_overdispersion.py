import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lmteach as lt
from tests.explore.sweep import sweep

FORMULA = "Days ~ Eth + Sex + Age + Lrn"
SPREAD, EXCLUDE, LOGLIK = "Variance seen ÷ assumed", "Intervals that exclude 1", "Log-likelihood"
ESTIMATE = "Estimate it from the data"


def intervals(explorer):
    bars = explorer.scene.marks["ratios"][2]
    return np.column_stack([bars.x0, bars.x1])


def test_it_opens_on_the_poisson_fit():
    assert lt.explore.overdispersion().readouts == pytest.approx(
        {SPREAD: 13.167, EXCLUDE: 6, LOGLIK: -1142.59}, rel=1e-4
    )


@pytest.mark.parametrize("k", [0.02, 1.3, 40])
def test_each_k_gives_the_negative_binomial_fit(k):
    explorer = lt.explore.overdispersion().set(k=k)
    fit = lt.glm(FORMULA, lt.load("quine"), family="negative_binomial", k=k)
    counts = stats.nbinom(k, k / (k + fit.fitted))
    assert intervals(explorer) == pytest.approx(fit.conf_int().to_numpy()[1:])
    assert explorer.readouts == pytest.approx(
        {
            SPREAD: np.sum((fit.y - counts.mean()) ** 2 / counts.var()) / 139,
            EXCLUDE: np.sum(fit.p_values.iloc[1:] < 0.05),
            LOGLIK: counts.logpmf(fit.y).sum(),
        }
    )


def test_the_estimate_of_k_is_that_of_glm_nb_in_r():
    explorer = lt.explore.overdispersion().press(ESTIMATE)
    assert explorer.state.k == pytest.approx(1.2749, abs=1e-4)
    assert explorer.readouts[LOGLIK] == pytest.approx(-546.5755, abs=1e-3)


def test_the_estimate_of_phi_gives_the_quasi_poisson_fit_with_its_offset():
    formula = "incidents ~ type + factor(period) + offset(log(service))"
    ships = lt.load("ships").query("service > 0")
    explorer = lt.explore.overdispersion(formula, ships).set(quasi=True).press(ESTIMATE)
    fit = lt.glm(formula, ships, family="quasipoisson")
    assert intervals(explorer) == pytest.approx(fit.conf_int().to_numpy()[1:])
    assert explorer.readouts[SPREAD] == pytest.approx(1)
    assert explorer.readouts[LOGLIK] is None


@pytest.mark.parametrize("quasi", [False, True])
def test_the_curve_follows_the_hand(quasi):
    explorer = lt.explore.overdispersion().set(quasi=quasi).drag("curve", y=300)
    assert explorer.handles["curve"][1] == pytest.approx(300)


def test_a_large_table_is_sampled_and_keeps_its_rare_group():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"g": [*"ab" * 5000, "c"], "y": 1 + rng.poisson(3, 10001)})
    explorer = lt.explore.overdispersion("y ~ g", table)
    assert "1,000 of the 10,001" in explorer.note
    assert np.isfinite(intervals(explorer)).all()


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 1, 1], [2, 2, 2]),
        (list("aabb"), [0, 0, 3, 9]),
        ([1e-6, 2e-6, 3e-6, 4e-6], [1, 0, 5, 2]),
        ([1, 2, 3, 4, 5], [10**6, 5, 10**5, 0, 300]),
    ],
)
def test_it_survives_awkward_data(x, y):
    sweep(lt.explore.overdispersion("y ~ x", pd.DataFrame({"x": x, "y": y})))


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, 2], [3, 4], "no variance"),
        ([1, 2, 3], [0, 0, 0], "no variance|every"),
        ([1, 2, 3], [0.5, 1, 2], "a count"),
        (list("abcdefghijklmn") * 2, range(28), "room for 13"),
    ],
)
def test_unsuitable_data_are_refused(x, y, message):
    with pytest.raises(lt.LmteachError, match=message):
        lt.explore.overdispersion("y ~ x", pd.DataFrame({"x": x, "y": y}))
