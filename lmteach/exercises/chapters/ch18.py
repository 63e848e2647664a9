"""Checks for chapter 18: your own data."""

import numpy as np

from ...data import load
from ...generalized import glm
from .. import Check, Choice, Expression, Number


def exercise_1() -> Check:
    return Choice(
        "a, b, e",
        slips=[
            ("a, b", "There is more. Must the responses look normal, or only the errors?"),
            ("a, e", "There is more. What does an offset allow for?"),
            ("b, e", "There is more. Which family counts successes out of a fixed total?"),
            ("a, b, c, e", "Which values can a Gamma variable take?"),
            ("a, b, d, e", "Whole numbers need not be counts. Would other codes do as well?"),
        ],
        lesson="The family follows from what the response is, given the explanatory variables.",
    )


def exercise_2() -> Check:
    return Expression(
        "c^(b - 1)",
        slips=[
            ("c^b", "That is the factor for spending. The share divides it by income."),
            ("c^(1 - b)", "That is upside down: the share is spending over income."),
            ("b", "Spending is multiplied by c to the power b, not by c times b."),
        ],
        lesson="The share falls as income rises exactly when b is below 1.",
    )


def exercise_3() -> Check:
    mu, alpha = 10, 0.25
    return Number(
        mu + alpha * mu**2,
        slips=[
            (mu + mu**2 / alpha, "You took `alpha` for k. It is 1/k."),
            (alpha * mu**2, "That is the extra variance. Add the Poisson's own."),
            (alpha * mu, "`alpha` is not a dispersion that multiplies the mean."),
            (mu + alpha * mu, "The extra variance grows with the square of the mean."),
        ],
        lesson="Find a program's variance formula before you read its parameter.",
    )


def exercise_4() -> Check:
    return Expression(
        "1 - (1 - a)^m",
        ranges={"a": (0.01, 0.2), "m": (2, 20)},
        slips=[
            ("m * a", "That is the expected number of significant tests, which can exceed 1."),
            ("(1 - a)^m", "That is the probability that none is significant."),
            ("a^m", "That is the probability that all are significant. One is enough."),
            ("m * a * (1 - a)^(m - 1)", "That is for exactly one. Two or more would also do."),
            ("1 - a^m", "That is the probability that at least one is not significant."),
        ],
        lesson="A reader cannot judge a p-value without knowing how many were looked at.",
    )


def exercise_5() -> Check:
    households = load("food_expenditure").drop(index=[3, 21])  # their sizes are hidden in the file

    def slope(response: str, link: str, family: str = "gaussian") -> float:
        fit = glm(f"{response} ~ log(income) + persons", households, family, link)
        return fit.coef["log(income)"]

    right = slope("food", "log")
    return Number(
        2**right,
        slips=[
            (right, "That is the coefficient. Doubling income multiplies the mean by 2 to it."),
            (np.exp(right), "That is for an income 2.718 times as large, not twice."),
            (2 ** slope("log(food)", "identity"), "You logged the response. Use the log link."),
            (2 ** slope("food", "log", "gamma"), "That is the Gamma fit's. Change the family."),
        ],
        lesson="The conclusion does not depend on which of the two variances we assume.",
    )
