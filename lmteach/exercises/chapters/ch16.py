"""Checks for chapter 16: Poisson and negative binomial regression."""

from typing import Any

import numpy as np

from ...data import load
from ...generalized import glm
from .. import Check, Choice, Expression, Function, Number


def exercise_1() -> Check:
    return Choice(
        "a, c",
        slips=[
            ("a, b, c", "φ multiplies variances. What does that do to a standard error?"),
            ("a, c, d", "k is not φ, nor 1/φ. Sketch φμ and μ + μ²/k against μ."),
            ("a, c, e", "A mean and a variance are not enough to give the probability of a count."),
            ("c", "There is more. Does φ appear in the equations for the coefficients?"),
            ("a", "There is more. A Wald statistic is an estimate over its standard error."),
        ],
        lesson="Quasi-Poisson changes only the uncertainty, by the factor √φ.",
    )


def exercise_2() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        return 1.0 + rng.poisson(5, 3), rng.integers(2, 40, 3).astype(float)

    def intercept(y: Any, t: Any) -> float:
        return glm(X=np.ones((len(y), 1)), y=y, offset=np.log(t), family="poisson").coef.iloc[0]

    return Function(
        lambda y, t: np.exp(intercept(y, t)),
        inputs=inputs,
        trials=8,
        slips=[
            (
                lambda y, t: np.mean(y / t),
                "You averaged the rates, so short exposures count too much.",
            ),
            (lambda y, t: np.mean(y), "That is the mean count. Bring in the exposures."),
            (intercept, "That is the intercept, the logarithm of the rate."),
        ],
        lesson="With an intercept and the log link, fitted counts add up to the observed ones.",
    )


def exercise_3a() -> Check:
    return Expression(
        "mu + v * mu^2",
        slips=[
            ("mu", "That is the first term. The conditional mean μU varies too."),
            ("v * mu^2", "That is the second term. Add the average Poisson variance."),
            ("mu + v * mu", "A constant comes out of a variance squared: Var(μU) = μ² Var(U)."),
            ("mu + mu^2 / v", "Here v is the variance of U, so it stands for 1/k and not for k."),
        ],
        lesson="The parabola needs no Gamma distribution; only the probabilities do.",
    )


def exercise_3b() -> Check:
    return Expression(
        "m * mu",
        slips=[
            ("m^2 * mu", "μ is the mean number of days, so the illnesses have mean μ/m."),
            ("mu / m", "That is the variance of the number of illnesses. Each costs m days."),
            ("mu", "The illnesses are Poisson, but the days are not: Var(mN) = m² Var(N)."),
        ],
        lesson="This is the quasi-Poisson variance, with φ = m.",
    )


def exercise_4() -> Check:
    fit = glm("Days ~ Eth + Sex + Age + Lrn", load("quine"), family="negative_binomial")
    k, mu = fit.k, fit.fitted.to_numpy()
    zero = (k / (k + mu)) ** k
    return Number(
        zero.sum(),
        digits=2,
        slips=[
            (zero.mean(), "That is the expected share of the children. How many is it?"),
            (np.exp(-mu).sum(), "exp(−μ) is the Poisson's probability of zero."),
            (
                fit.n * (k / (k + fit.y.mean())) ** k,
                "You gave every child the overall mean. Use each child's fitted mean.",
            ),
        ],
        lesson="Nine zeros are no surprise, although the Poisson fit expects none.",
    )


def exercise_5a() -> Check:
    def ratio(terms: str) -> float:
        return np.exp(glm(f"y ~ smoke + {terms}", load("doctors"), family="poisson").coef["smoke"])

    right = ratio("factor(age) + offset(log(n))")
    return Number(
        right,
        slips=[
            (np.log(right), "That is the coefficient. The rate ratio is its exponential."),
            (ratio("factor(age)"), "That compares numbers of deaths. Add `offset(log(n))`."),
            (
                ratio("factor(age) + log(n)"),
                "You estimated a coefficient for log(n). `offset(log(n))` holds it at 1.",
            ),
            (ratio("offset(log(n))"), "You left out age, and the smokers were older."),
            (ratio("age + offset(log(n))"), "You took age as a number. Write `factor(age)`."),
        ],
        lesson="The offset allows for the years at risk, and the factor for age.",
    )
