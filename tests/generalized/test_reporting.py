"""What a fit says of itself is true of that fit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import lmteach as lt

D = pd.DataFrame({"g": list("aaabbbccc"), "y": [0, 0, 0, 1, 3, 2, 5, 2, 9], "n": [10, 11, 12] * 3})
pytestmark = pytest.mark.filterwarnings("error")


def test_profile_against_a_baseline_of_zero_counts():
    # Given their total, b's 6 counts are binomial, so the deviance rises by 12 log(1 + e^-β).
    limits = lt.glm("y ~ g", D[:6], "poisson").conf_int(method="profile")
    assert_allclose(limits.loc["g[b]"], [-np.log(np.expm1(stats.chi2.ppf(0.95, 1) / 12)), np.inf])


@pytest.mark.parametrize(
    ("response", "family", "weights", "shown"),
    [
        ("y / n", "poisson", "n", r"\text{Poisson}(n_i \mu_i)"),
        ("y / n", "quasibinomial", "n", r"(\phi / w_i) \mu_i"),
        ("y", "gaussian", "n", r"\phi / w_i"),
        ("cbind(y, n - y)", "quasibinomial", None, r"\text{proportion}_i"),
        ("cbind(y, n - y)", "binomial", None, r"\text{successes}_i &\sim \text{Binomial}(n_i"),
    ],
)
def test_the_equation_allows_for_weights_and_trials(response, family, weights, shown):
    assert shown in lt.glm(f"{response} ~ 1", D, family, weights=weights).equation().latex


def test_weights_that_cannot_be_the_trials_are_pointed_out():
    def notes(weights):
        return " ".join(lt.glm("y / n ~ 1", D, "binomial", weights=weights).notes)

    assert "whole number" in notes("n + 4")
    assert "whole number" not in notes("n")


def test_a_ratio_too_large_to_hold_is_infinite():
    assert lt.glm("y ~ I(n / 1e6)", D, "poisson").ratios()["upper"].iloc[0] == np.inf


def test_numeric_levels_are_shown_as_typed():
    assert "11: Intercept" in repr(lt.glm("n ~ 1", D, "multinomial"))


@pytest.mark.parametrize("family", [None, "poisson", "multinomial"])
def test_dollars_in_a_table_start_no_mathematics(family):
    data, formula = D.rename(columns={"y": "<b>$x_1$ & y"}), "n ~ `<b>$x_1$ & y`"
    fit = lt.glm(formula, data, family) if family else lt.lm(formula, data)
    for table in (fit.X.head(), fit.data, fit.anova(), fit.conf_int().round(2), fit.cov):
        assert table._repr_html_().startswith('<div class="mathjax_ignore')
        assert "&lt;b&gt;$x_1$ &amp; y" in table._repr_html_()


def test_a_fit_says_what_its_mean_is_the_mean_of():
    data = {"s": [1, 2, 4], "f": [3, 1, 1], "side": ["left", "right", "left"]}
    grouped = lt.glm("cbind(s, f) ~ 1", data, family="binomial")
    assert (grouped.trials.tolist(), grouped.mean_name) == ([4, 3, 5], "proportion of successes")
    assert lt.glm("side ~ 1", data, family="binomial").mean_name == "P(side = right)"
    counts = lt.glm("s ~ 1", data, family="poisson")
    assert (counts.trials.tolist(), counts.mean_name) == ([1, 1, 1], "s")
