"""Wrong answers, written as a student writes them, are told what the slip was."""

import numpy as np

import lmteach as lt
from lmteach.exercises import check


def test_a_baseline_given_odds_of_zero():
    def probabilities(X, coef):
        odds = np.column_stack([np.zeros(len(X)), np.exp(X @ coef)])
        return odds / odds.sum(axis=1)[:, None]

    assert "exp(0) = 1" in check("15.3", probabilities).message


def test_percentages_for_probabilities():
    assert "percentages" in check("15.6b", (41.3, 14.0)).message


def test_exposure_as_an_ordinary_term():
    fit = lt.glm("y ~ factor(age) + smoke + log(n)", lt.load("doctors"), family="poisson")
    assert "holds it at 1" in check("16.5a", np.exp(fit.coef["smoke"])).message


def test_the_derivative_of_the_link_upside_down():
    def one_pass(X, y, beta):
        mu = np.exp(X @ beta)
        return np.linalg.lstsq(X, X @ beta + (y - mu) * mu)[0]

    assert "You multiplied" in check("17.3", one_pass).message
