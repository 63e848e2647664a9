"""Checks for chapter 1: what a model claims."""

from typing import Any

import numpy as np
import sympy

from ...data import load
from ...linear import lm
from .. import Check, Choice, Expression, Function, Number


def exercise_1() -> Check:
    return Choice(
        "a, c, e",
        slips=[
            ("a, b, c, e", "Look again at (b). Pooling sons and daughters mixes two means."),
            ("a, c, d, e", "Look again at (d). It is the means that differ, and heights scatter."),
            ("c, e", "One is missing. Take the daughters alone: do they all have the same mean?"),
            ("a, e", "One is missing. Which parameter of the model does not depend on sex?"),
            ("a, c", "One is missing. What does the word “independent” rule out?"),
        ],
        lesson="The model makes claims about each child's distribution, and about independence.",
    )


def exercise_2() -> Check:
    children = load("galton_families")
    new = {"gender": ["female", "male"], "midparentHeight": [70, 70]}
    daughter, son = lm("childHeight ~ gender + midparentHeight", children).predict(new)
    _, any_son = lm("childHeight ~ gender", children).predict(new)
    wrong_means = {
        daughter: "That is for a daughter. Add the coefficient for a son.",
        any_son: "That is the mean of all the sons. The third model uses his parents' height too.",
    }
    return Number(
        (son, 68 - son),
        slips=[
            ((son, son - 68), "A residual is the observed value minus the fitted one."),
            ((68 - son, son), "Give the fitted mean first."),
            *[
                ((mean, 68 - mean), message)
                for exact, message in wrong_means.items()
                for mean in (exact, round(exact, 1))  # the chapter prints them to one decimal
            ],
        ],
        lesson="His residual is negative because he is shorter than his fitted mean.",
    )


def exercise_3() -> Check:
    sigma, w, d = sympy.symbols("sigma w d")
    mean, mean_square = w * d, (1 - w) * sigma**2 + w * (sigma**2 + d**2)
    return Expression(
        sympy.factor(mean_square - mean**2),
        slips=[
            (mean_square, "That is E(Y²). Take away the square of the mean."),
            (mean_square - mean, "You took away the mean. Take away its square."),
            (sigma**2 + d**2 / 4, "That is for groups of equal size. Weight them by 1 − w and w."),
            (w * (1 - w) * d**2, "That is the part due to the gap. Add the scatter within groups."),
            (sigma**2, "That is the variance within a group. The gap adds to it."),
        ],
        lesson="The gap adds most when w = 1/2, and nothing when there is only one group.",
    )


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        group = rng.permutation(np.arange(6) % rng.integers(2, 5))
        return rng.integers(0, 20, 6).astype(float), group

    def means(y: np.ndarray, group: np.ndarray) -> np.ndarray:
        return (np.bincount(group, y) / np.bincount(group))[group]

    return Function(
        lambda y, group: y - means(y, group),
        inputs=inputs,
        slips=[
            (
                lambda y, group: y - y.mean(),
                "You took away the overall mean. Use each group's own.",
            ),
            (lambda y, group: means(y, group) - y, "A residual is observed minus fitted."),
            (
                lambda y, group: y - means(y, np.minimum(group, 1)),
                "That works for two groups, but there may be more.",
            ),
            (
                lambda y, group: y - np.polyval(np.polyfit(group, y, 1), group),
                "You fitted a line to the numbers in `group`. They are labels, each with its mean.",
            ),
            (means, "Those are the fitted values. Take them away from y."),
            (
                lambda y, group: (y - means(y, group))[np.argsort(group, kind="stable")],
                "The values are right, but sorted by group. Keep them in the order of y.",
            ),
        ],
        lesson="Within each group your residuals add up to zero, which the errors need not do.",
    )


def exercise_5a() -> Check:
    fit = lm("flipper_length_mm ~ species", load("penguins"))
    return Number(
        (fit.y.std(), fit.residuals.std()),
        digits=2,
        slips=[
            ((fit.y.var(), fit.residuals.var()), "Those are variances. Take their square roots."),
            (
                (np.nan, fit.residuals.std()),
                "Two lengths are missing, which makes numpy's answer NaN. Use the fit's `.y`.",
            ),
            ((fit.residuals.std(), fit.y.std()), "Give the one for the flipper lengths first."),
            (
                (fit.y.std(), fit.fitted.std()),
                "The second is for the fitted values, not residuals.",
            ),
        ],
        lesson="Knowing the species halves the standard deviation.",
    )
