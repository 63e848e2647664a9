"""Checks for chapter 17: Gamma and Beta regression."""

from typing import Any

import numpy as np

from ...data import load
from ...generalized import glm
from ...linear import lm
from .. import Check, Choice, Expression, Function, Number


def exercise_1() -> Check:
    return Choice(
        "a, d",
        slips=[
            ("a, b, d", "One of these is a count out of a known total, which is binomial."),
            ("a, c, d", "One of these can be exactly 0, where logit y is infinite."),
            ("a, d, e", "One of these is a ratio but no proportion: it can be above 1."),
            ("a", "There is more. Which other is a part of a whole, and never none or all of it?"),
            ("d", "There is more. Which other is a part of a whole, and never none or all of it?"),
        ],
        lesson="The Beta is for continuous fractions that never reach 0 or 1.",
    )


def exercise_2() -> Check:
    return Expression(
        "exp(v / 2)",
        slips=[
            ("exp(m + v / 2)", "That is E(Y). Divide it by the geometric mean."),
            ("exp(v^2 / 2)", "v is the variance, so the multiplier of Z is √v."),
            ("1", "The mean of an exponential is not the exponential of the mean."),
        ],
        lesson="The more log Y varies, the further the geometric mean falls below the mean.",
    )


def exercise_3() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        X = np.column_stack([np.ones(5), rng.permutation(5)])
        return X, rng.uniform(1, 9, 5).round(1), rng.uniform(0.1, 0.6, 2).round(1)

    def step(X: Any, y: Any, beta: Any, power: int = 0) -> Any:
        """A pass with weights μ to the given power."""
        mu = np.exp(X @ beta)
        return lm(X=X, y=X @ beta + (y - mu) / mu, weights=mu**power).coef.to_numpy()

    def times_mean(X: Any, y: Any, beta: Any) -> Any:
        mu = np.exp(X @ beta)
        return lm(X=X, y=X @ beta + (y - mu) * mu).coef.to_numpy()

    return Function(
        step,
        inputs=inputs,
        slips=[
            (
                lambda X, y, beta: lm(X=X, y=np.log(y)).coef.to_numpy(),
                "You regressed log y on X. The working response is η + (y − μ)g′(μ).",
            ),
            (
                lambda X, y, beta: step(X, y, beta, power=1),
                "Weights of μ belong to the Poisson. Here V(μ) = μ².",
            ),
            (
                lambda X, y, beta: step(X, y, beta, power=2),
                "Weights of μ² belong to the inverse link. Here g′(μ) = 1/μ.",
            ),
            (times_mean, "You multiplied y − μ by μ. The link is g(μ) = log μ, so g′(μ) = 1/μ."),
            (
                lambda X, y, beta: step(X, y, beta) - beta,
                "That is the change in β. Add the present β to it.",
            ),
        ],
        lesson="The weights are all 1, so each pass is ordinary least squares.",
    )


def exercise_4() -> Check:
    def power(terms: str, link: str) -> float:
        return glm(f"Volume ~ {terms}", load("trees"), "gamma", link).coef["log(Girth)"]

    right = power("log(Girth) + log(Height)", "log")
    return Number(
        1.1**right,
        slips=[
            (right, "That is the power of girth. What does it do to a factor of 1.1?"),
            (
                1 + right / 10,
                "That is the approximation for small changes. Raise 1.1 to the power.",
            ),
            (
                np.exp(right / 10),
                "A rise of 10% adds log 1.1 to log(Girth), which is not quite 0.1.",
            ),
            (100 * (1.1**right - 1), "That is the rise in per cent. Give the factor."),
            (np.exp(right), "That is for a rise of 1 in log(Girth). Here it rises by log 1.1."),
            (1.1 ** power("log(Girth)", "log"), "Hold height fixed, by adding `log(Height)`."),
            (
                1.1 ** power("log(Girth) + log(Height)", "inverse"),
                'The default link is the inverse. Powers need `link="log"`.',
            ),
        ],
        lesson="Volume goes nearly as the square of girth, as it would for a cone.",
    )


def exercise_5a() -> Check:
    oil = load("gasoline_yield")
    logit, probit = (glm("yield ~ batch + temp", oil, "beta", link) for link in ("logit", "probit"))
    return Number(
        probit.loglik - logit.loglik,
        slips=[
            (logit.aic - probit.aic, "That is twice the rise, which is the fall in AIC."),
            (probit.loglik, "That is the probit's log-likelihood. Subtract the logit's."),
        ],
        lesson="The link is an assumption like any other, and the data can speak against it.",
    )
