"""Checks for chapter 15: multinomial responses, and what a baseline changes."""

from typing import Any

import numpy as np
import sympy
from scipy.special import softmax

from ...data import load
from ...generalized import glm
from .. import Check, Choice, Expression, Function, Number


def _alligators(terms: str) -> Any:
    return glm(f"foodchoice ~ {terms}", load("alligators"), family="multinomial", weights="freq")


def exercise_1() -> Check:
    return Choice(
        "a, c, e",
        slips=[
            ("a, b, c, e", "One of these changes. A coefficient compares with the baseline."),
            ("a, c, d, e", "One of these changes. Think of the two analysts' p-values."),
            ("c, e", "There is more. Which panels of the explorer stayed still?"),
            ("a, e", "There is more. What is a deviance worked out from?"),
            ("a, c", "There is more. The baseline cancels when two columns are subtracted."),
        ],
        lesson="Whatever can be worked out from the probabilities is free of the baseline.",
    )


def exercise_2() -> Check:
    fit = glm("partic ~ hincome + children", load("womenlf"), family="multinomial")
    part, full = fit.coef.loc["hincome", ["parttime", "fulltime"]]
    return Number(
        np.exp(10 * (full - part)),
        digits=2,
        slips=[
            (np.exp(10 * full), "That is full time against no paid work. Subtract part time."),
            (np.exp(full - part), "That is for one thousand dollars, and we asked about ten."),
            (np.exp(10 * (part - full)), "That is part time against full time. Turn it over."),
            (10 * np.exp(full - part), "Ten steps multiply the odds ten times over: use a power."),
            (10 * (full - part), "That is the change in the log-odds. Take its exponential."),
        ],
        lesson="Any two categories can be compared from one fit, whatever its baseline.",
    )


def exercise_3() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        n, p, others = rng.integers(2, 5), rng.integers(1, 4), rng.integers(1, 4)
        return rng.normal(size=(n, p)).round(1), rng.normal(size=(p, others)).round(1)

    def padded(X: Any, coef: Any, first: bool = True) -> Any:
        return np.pad(X @ coef, [(0, 0), (1, 0) if first else (0, 1)])

    def baseline_odds_of_zero(X: Any, coef: Any) -> Any:
        return np.pad(softmax(X @ coef, axis=1), [(0, 0), (1, 0)])

    return Function(
        lambda X, coef: softmax(padded(X, coef), axis=1),
        inputs=inputs,
        slips=[
            (
                lambda X, coef: softmax(X @ coef, axis=1),
                "You left out the baseline. It needs a column of its own, with η = 0.",
            ),
            (
                lambda X, coef: softmax(padded(X, coef, first=False), axis=1),
                "You put the baseline last. Put its column first.",
            ),
            (baseline_odds_of_zero, "The baseline has η = 0, so its odds are exp(0) = 1, not 0."),
            (
                lambda X, coef: softmax(padded(X, coef)),
                "Your whole table adds up to 1. Each row should: sum with `axis=1`.",
            ),
        ],
        lesson="With one column of coefficients, this is the inverse logit of chapter 14.",
    )


def exercise_4() -> Check:
    p1, p2, s1, s2 = sympy.symbols("p1 p2 s1 s2", real=True)
    return Expression(
        p1 * (s1 - p1 * s1 - p2 * s2),
        slips=[
            (s1 * p1 * (1 - p1), "That is the binomial answer. The denominator also holds η₂."),
            (s1 * p1, "You differentiated the numerator alone."),
            (s1 - p1 * s1 - p2 * s2, "That is the derivative of log p₁. Multiply it by p₁."),
        ],
        lesson="A probability rises when its slope is above the average slope, weighted by p.",
    )


def exercise_6a() -> Check:
    lake, both = _alligators("lake"), _alligators("lake + size")
    fall = lake.deviance - both.deviance
    return Number(
        (fall, 4),
        slips=[
            ((fall, 1), "Size has one column of X, but a coefficient for each food but one."),
            ((fall, 5), "The baseline's coefficient is fixed at zero, so it does not count."),
            (
                (0.0, 4),
                'Every row counted once, which makes all foods alike. Pass `weights="freq"`.',
            ),
        ],
        lesson="This one test asks whether size matters at all, and needs no baseline.",
    )


def exercise_6b() -> Check:
    where = {"lake": ["George", "George"], "size": ["<=2.3", ">2.3"]}
    small, large = _alligators("lake + size").predict(where)["Invertebrate"]
    return Number(
        (small, large),
        digits=2,
        slips=[
            ((large, small), "Give the small alligator first."),
            ((100 * small, 100 * large), "Those are percentages. Give them as probabilities."),
        ],
        lesson="In this lake, small alligators are three times as likely to live on invertebrates.",
    )
