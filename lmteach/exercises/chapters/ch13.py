"""Checks for chapter 13: three components, one algorithm."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special, stats

from ...data import load
from ...generalized import glm
from ...linear import lm
from .. import Check, Choice, Expression, Function, Number

BY_POWER = ("gaussian", "poisson", "gamma", "inverse_gaussian")  # V(μ) = μ to the 0, 1, 2, 3


def exercise_1() -> Check:
    return Choice(
        "b, d",
        slips=[
            ("a, b, d", "One of these has the logarithm on the wrong side of the expectation."),
            ("b, c, d", "One of these transforms y. Is a logarithm of y ever taken?"),
            ("b, d, e", "One of these fails: the variance follows the mean, which follows x."),
            ("d", "There is more. Write down μ at x + 1 and at x, and divide."),
            ("b", "There is more. How is the Poisson's variance related to its mean?"),
        ],
        lesson="The link acts on the mean, and the family sets the variance.",
    )


def exercise_2() -> Check:
    return Expression(
        "mu / (1 - mu)",
        slips=[
            ("mu * (1 - mu)", "That is the weight under the canonical link. Here g′(μ) = 1/μ."),
            ("1 / (1 - mu)", "Square g′(μ): a variance scales by the square of a factor."),
            ("(1 - mu) / mu", "That is the variance of z. The weight is one over it."),
            ("1 / (mu * (1 - mu))", "That is one over the variance of y. We need that of z."),
            ("mu", "That is the Poisson's weight. Here V(μ) = μ(1 − μ)."),
        ],
        lesson="It grows without limit as μ nears 1, which makes this link hard to fit.",
    )


def _weighted_by(weight: Callable[[Any, int], Any], passes: int = 15) -> Callable[..., Any]:
    """IRLS under the log link, with whatever weights a student might choose."""

    def fit(X: Any, y: Any, power: int) -> Any:
        mu = y
        for _ in range(passes):
            beta = lm(X=X, y=np.log(mu) + (y - mu) / mu, weights=weight(mu, power)).coef.to_numpy()
            mu = np.exp(X @ beta)
        return beta

    return fit


def exercise_3() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        x = np.arange(6.0)
        y = np.round(np.exp(2 + 0.25 * x + rng.uniform(-0.25, 0.25, len(x))))
        return np.column_stack([np.ones(len(x)), x]), y, int(rng.integers(4))

    return Function(
        lambda X, y, power: glm(X=X, y=y, family=BY_POWER[power], link="log").coef.to_numpy(),
        inputs=inputs,
        trials=12,
        digits=5,
        slips=[
            (_weighted_by(lambda mu, _: mu), "Those are the Poisson's weights. Use `power`."),
            (_weighted_by(lambda mu, _: mu**0), "You left the weights out of the regression."),
            (
                _weighted_by(lambda mu, power: mu**-power),
                "You weighted by 1/V(μ). The variance of z has a factor g′(μ)² as well.",
            ),
            (
                _weighted_by(lambda mu, power: mu**power),
                "You weighted by V(μ), which suits only the Poisson. Use 1 / (V(μ) g′(μ)²).",
            ),
            (
                _weighted_by(lambda mu, power: mu ** (power - 2)),
                "You weighted by the variance of z. The weight is one over it.",
            ),
            (
                _weighted_by(lambda mu, power: mu ** (2 - power), 1),
                "That is the first pass. Work out μ, z and w again from the new β, and repeat.",
            ),
        ],
        lesson="Your loop matches `lt.glm` for four families, and it never saw a density.",
    )


def exercise_4a() -> Check:
    fit = glm("deaths ~ corps", load("horse_kicks"), family="poisson")
    fall, df = fit.null_deviance - fit.deviance, fit.rank - 1
    return Number(
        stats.chi2.sf(fall, df),
        slips=[
            (fall, "That is the statistic. Find the chance that χ² exceeds it."),
            (
                stats.chi2.cdf(fall, df),
                "That is the chance of a smaller fall. Take the other tail.",
            ),
            (stats.chi2.sf(fall, df + 1), "Fourteen means in place of one are 13 more parameters."),
            (
                stats.chi2.sf(fit.deviance, fit.df_residual),
                "You tested one model's deviance. Test the fall from the smaller model's.",
            ),
        ],
        digits=2,
        lesson="There is fair evidence that some corps were more dangerous than others.",
    )


def exercise_6() -> Check:
    deaths = load("horse_kicks").query("deaths > 0")["deaths"]
    mean = deaths.mean()
    rate = mean + special.lambertw(-mean * np.exp(-mean)).real  # solves λ / (1 − exp(−λ)) = mean
    return Number(
        rate,
        slips=[
            (mean, "That is the mean of the years on record. With the canonical link, η = log λ."),
            (np.log(rate), "That is θ̂, which is the logarithm of λ̂."),
        ],
        lesson="It is near the 0.70 of the full records, though it saw none of the 144 zeros.",
    )
