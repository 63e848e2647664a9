"""Checks for chapter 14: binomial responses, odds and separation."""

from typing import Any

import numpy as np
from scipy.special import logit

from ...data import load
from ...generalized import glm
from .. import Check, Choice, Expression, Function, Number


def exercise_1() -> Check:
    return Choice(
        "b, c, e",
        slips=[
            ("a, b, c, e", "A ratio of odds is not a ratio of probabilities. Try it on 0.5."),
            ("b, c, d, e", "Each year multiplies the odds again, so the factors do not add."),
            ("b, e", "There is more. What do two steps, each multiplying by 5.1, do together?"),
            ("b, c", "There is more. Where is the logistic curve steepest?"),
        ],
        lesson="Equal steps in x multiply the odds equally, and change the probability unequally.",
    )


def exercise_2() -> Check:
    return Expression(
        "r * p / (1 - p + r * p)",
        slips=[
            ("r * p", "You multiplied the probability by r. It is the odds that are multiplied."),
            ("r * p / (1 - p)", "Those are the new odds. Turn them back into a probability."),
            ("r * p / (1 + r * p)", "You took p for the old odds, which are p / (1 − p)."),
        ],
        lesson="For small p this is close to rp, so an odds ratio is then nearly a ratio of risks.",
    )


def exercise_3() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        x = np.array([1, 2, 3, rng.choice([2, 3, 4]), 5, 6], dtype=float)
        y = np.arange(6) >= 3 if rng.random() < 0.5 else np.arange(6) < 3
        order = rng.permutation(6)
        return x[order], y[order].astype(int)

    def below(x: Any, y: Any, ties: bool = True) -> bool:
        room = x[y == 1].min() - x[y == 0].max()
        return bool(room >= 0 if ties else room > 0)

    return Function(
        lambda x, y: below(x, y) or below(-x, y),
        inputs=inputs,
        trials=40,
        slips=[
            (below, "You looked only for 1s to the right of the 0s. They may be to the left."),
            (
                lambda x, y: below(x, y, ties=False) or below(-x, y, ties=False),
                "A 0 and a 1 that tie on the boundary do not stop the slope from running off.",
            ),
            (
                lambda x, y: below(x, y, ties=False),
                "Allow for a tie on the boundary, and for 1s that lie to the left of the 0s.",
            ),
        ],
        lesson="With several variables the boundary is a plane, which `lt.glm` searches for.",
    )


def exercise_5() -> Check:
    formula, girls = "cbind(Menarche, Total - Menarche) ~ Age", load("menarche")
    intercept, slope = glm(formula, girls, family="binomial").coef
    return Number(
        (logit(0.9) - intercept) / slope,
        slips=[
            (
                (0.9 - intercept) / slope,
                "You set η to 0.9. It is the log-odds of 0.9 that η gives.",
            ),
            ((logit(0.1) - intercept) / slope, "That is the age by which one girl in ten has."),
            (-intercept / slope, "That is the median age. Set η to the log-odds of 0.9, not to 0."),
            ((9 - intercept) / slope, "You set η to the odds, 9. Take their logarithm."),
        ],
        lesson="From a half to nine in ten takes log(9) / β₁, or about 16 months.",
    )


def exercise_6a() -> Check:
    patients = load("endometrial")
    full, alone = (
        glm(formula, patients, family="binomial").conf_int(method="profile").loc["NV", "lower"]
        for formula in ("HG ~ NV + PI + EH", "HG ~ NV")
    )
    return Number(
        np.exp(full),
        digits=2,
        slips=[
            (full, "That is the limit for the coefficient. Its exponential is the odds ratio."),
            (np.exp(alone), "You left out PI and EH. Keep all three in the model."),
            (np.nan, 'There is no estimate, and so no Wald interval. Use `method="profile"`.'),
        ],
        lesson="The data give the odds ratio a lower limit, and neither an estimate nor a top.",
    )
