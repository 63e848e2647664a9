"""Checks for chapter 12: the exponential family."""

from typing import Any

import numpy as np
from scipy import stats
from scipy.special import xlogy

from ...data import load
from ...generalized import glm
from .. import Check, Choice, Expression, Function, Number


def exercise_1() -> Check:
    return Choice(
        "a, c, e",
        slips=[
            ("a, b, c, e", "In one of these, the parameter decides which values are possible."),
            ("a, c, d, e", "In one of these, the parameter multiplies a function of y, not y."),
            ("c, e", "There is more. θ need not be the parameter as written; it may be −1/m."),
            ("a, e", "There is more. A power such as pʸ is exp(y log p)."),
            ("a, c", "There is more. A factor in y alone, however untidy, goes into c."),
        ],
        lesson="What counts is a fixed support, and y times a function of the parameter.",
    )


def exercise_2a() -> Check:
    return Expression(
        "log(p / (1 - p))",
        slips=[
            ("log(p)", "There is a second y, in the power of 1 − p. Gather both."),
            ("p / (1 - p)", "That is exp θ. θ multiplies y in the logarithm of the probability."),
            ("p", "That is the mean. θ is whatever multiplies y in log f."),
        ],
        lesson="This is the log odds, on which chapter 14 is built.",
    )


def exercise_2b() -> Check:
    return Expression(
        "log(1 + exp(theta))",
        slips=[
            ("-log(1 + exp(theta))", "That is log(1 − p). The form subtracts b, so change sign."),
            ("exp(theta) / (1 + exp(theta))", "That is p, or b′(θ). Put it into −log(1 − p)."),
            ("-log(1 - theta)", "You wrote θ for p. Solve your answer to (a) for p first."),
        ],
        lesson="Differentiate it, and you get p and then p(1 − p).",
    )


def exercise_3() -> Check:
    return Expression(
        "mu^3",
        slips=[
            ("phi * mu^3", "That is the variance of Y. The variance function leaves out a(φ)."),
            ("(-2 * theta)^(-3/2)", "That is b″(θ). Now write it in terms of the mean, b′(θ)."),
            ("mu^3 / 2", "Look at the chain rule: the derivative of −2θ is −2, both times."),
        ],
        ranges={"theta": (-2, -0.2)},
        lesson="This is the inverse Gaussian family, and you never needed its density.",
    )


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        return np.append(0.0, rng.integers(0, 6, 2)), rng.integers(1, 9, 3) / 2

    def deviance(y: Any, mu: Any) -> Any:
        return 2 * np.sum(stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, mu))

    return Function(
        deviance,
        inputs=inputs,
        slips=[
            (lambda y, mu: deviance(y, mu) / 2, "You left out the factor of 2."),
            (
                lambda y, mu: 2 * np.sum(xlogy(y, y / mu)),
                "You left out −(y − μ), which sums to zero only for some fitted means.",
            ),
            (
                lambda y, mu: deviance(y[y > 0], mu[y > 0]),
                "You dropped the zeros. Only y log(y/μ) vanishes there, and 2μ remains.",
            ),
            (
                lambda y, mu: 2 * (xlogy(y, y / mu) - y + mu),
                "Those are the unit deviances. The deviance is their sum.",
            ),
            (
                lambda y, mu: np.nan,
                "You got NaN, which is what numpy makes of 0 × log 0. Its limit is 0: see `xlogy`.",
            ),
        ],
        lesson="A count of 0 contributes 2μ, and needs no patching.",
    )


def exercise_6a() -> Check:
    kicks = load("horse_kicks")
    alike = kicks.loc[kicks["fisher"] == "yes", "deaths"]
    quiet = np.exp(-alike.mean())
    return Number(
        len(alike) * quiet,
        slips=[
            (quiet, "That is the probability. Multiply by the number of corps-years."),
            (
                len(alike) * np.exp(-kicks["deaths"].mean()),
                "You used the mean of all 14 corps. Estimate it again from these ten.",
            ),
            (len(kicks) * np.exp(-kicks["deaths"].mean()), "Keep only the ten corps."),
            (
                (alike == 0).sum(),
                "That is how many there were. Give the number expected, to one decimal place.",
            ),
        ],
        digits=4,
        lesson="There were 109.",
    )


def exercise_6b() -> Check:
    fit = glm("deaths ~ corps", load("horse_kicks"), family="poisson")
    fall = fit.null_deviance - fit.deviance
    return Number(
        fall,
        slips=[
            (fit.deviance, "That is the new deviance. Take it from the deviance with one mean."),
            (fall / 2, "That is the rise in the log-likelihood. The deviance falls twice as far."),
        ],
        lesson="Extra parameters always lower the deviance. Chapter 13 says how much to expect.",
    )
