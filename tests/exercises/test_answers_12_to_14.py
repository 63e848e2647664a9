"""Answers to chapters 12 to 14, written as a student would write them."""

import numpy as np
import pytest
from scipy.special import xlogy

import lmteach as lt
from lmteach.exercises import check


def test_unit_deviances_are_told_to_be_summed():
    verdict = check("12.4", lambda y, mu: 2 * (xlogy(y, y / mu) - y + mu))
    assert not verdict and "their sum" in verdict.message


def test_the_observed_count_is_not_taken_for_the_expected_one():
    assert check("12.6a", 108.7)
    assert "how many there were" in check("12.6a", 109).message


def test_irls_weighted_by_the_variance_function_is_named():
    def irls(X, y, power):
        mu = y
        for _ in range(25):
            z, W = np.log(mu) + (y - mu) / mu, np.diag(mu**power)
            beta = np.linalg.solve(X.T @ W @ X, X.T @ W @ z)
            mu = np.exp(X @ beta)
        return beta

    assert "weighted by V(μ)" in check("13.3", irls).message


@pytest.mark.parametrize("age", [14.35, 13.0 + np.log(9) / 1.632, (2.197 + 21.226) / 1.632])
def test_an_age_worked_from_the_printed_figures_is_right(age):
    assert check("14.5", age)


def test_the_age_under_the_probit_link_is_wrong():
    assert not check("14.5", (1.2816 + 11.819) / 0.9078)


def test_a_wald_limit_under_separation_points_to_the_profile():
    fit = lt.glm("HG ~ NV + PI + EH", lt.load("endometrial"), family="binomial")
    assert "profile" in check("14.6a", fit.ratios().loc["NV", "lower"]).message
