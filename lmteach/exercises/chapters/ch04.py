"""Checks for chapter 4: indicators and codings."""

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
            ("a, b, c, e", "One of these changes. Whose mean does the intercept describe?"),
            ("a, c, d, e", "One of these changes. What is each species being compared with?"),
            ("a, c", "There is more. Which of the others can be worked out from the fit?"),
        ],
        lesson="The fitted values are the same, and so is everything worked out from them.",
    )


def exercise_2() -> Check:
    plants = load("plantgrowth")
    means = plants.groupby("group", observed=True)["weight"].mean().to_numpy()
    return Number(
        lm("weight ~ group", plants, coding="sum").coef.to_numpy(),
        slips=[
            (
                [means.mean(), *(means[1:] - means.mean())],
                "You left out the control. Sum coding leaves out the last group.",
            ),
            (
                [means.mean(), *(means.mean() - means[:2])],
                "Subtract the other way round: each group's mean minus the average.",
            ),
            (
                [means.mean(), *means[:2]],
                "The intercept is right. Now measure the two group means from it.",
            ),
            (means, "Those are the group means. Now measure them from their average."),
            (
                [means[2], *(means[:2] - means[2])],
                "That is baseline coding from treatment 2. Measure from the average of the means.",
            ),
        ],
        lesson="The step to treatment 2 is minus the sum of the other two, 0.453.",
    )


def exercise_3() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        m = int(rng.integers(2, 5))
        return rng.permutation(np.append(np.arange(m), rng.integers(0, m, 2))), m

    def with_last_row(group: np.ndarray, m: int, entry: int) -> np.ndarray:
        rows = np.vstack([np.eye(m - 1), np.full(m - 1, entry)])
        return np.column_stack([np.ones(m), rows])[group]

    return Function(
        lambda group, m: with_last_row(group, m, -1),
        inputs=inputs,
        slips=[
            (
                lambda group, m: with_last_row(group, m, 0),
                "That makes the last group a baseline. Give it −1 in each column but the first.",
            ),
            (
                lambda group, m: with_last_row(group, m, -1)[:, 1:],
                "The column of ones is missing.",
            ),
        ],
        lesson="Any coding is a small table with a row for each group, looked up for each unit.",
    )


def exercise_4() -> Check:
    b0, b1, b2, b3, a = sympy.symbols("b0 b1 b2 b3 a", real=True)
    return Expression(
        b2 + a * b3,
        slips=[
            (b2, "That is the gap at z = 0. The lines are not parallel, so it differs at z = a."),
            (b2 - a * b3, "Check the sign: substitute z = (z − a) + a."),
            (b0 + a * b1, "That is the new intercept. Now collect the terms in x alone."),
        ],
        lesson="Unless the lines are parallel, a choice of origin can give it any value at all.",
    )


def exercise_5a() -> Check:
    teeth = load("toothgrowth")
    fit = lm("len ~ supp * factor(dose)", teeth)
    gap, _, change = fit.coef[fit.coef.index.str.contains("supp")]
    return Number(
        gap + change,
        slips=[
            (gap, "That is the difference at the baseline dose, 0.5 mg."),
            (change, "That is how much the difference changes. Add the one at the baseline dose."),
            (-gap - change, "Subtract the other way round: ascorbic acid minus orange juice."),
            (
                lm("len ~ supp + factor(dose)", teeth).coef["supp[VC]"],
                "That is the average over the three doses. Your model needs the interaction.",
            ),
        ],
        lesson="At 2 mg the two hardly differ, though the coefficient `supp[VC]` is −5.25.",
    )


def exercise_5b() -> Check:
    teeth = load("toothgrowth")
    lines, cells = lm("len ~ supp * dose", teeth), lm("len ~ supp * factor(dose)", teeth)
    return Number(
        lines.rss - cells.rss,
        slips=[
            (lines.rss, "That is the RSS of the two lines. Subtract that of the six means."),
            (
                lm("len ~ supp + dose", teeth).rss - cells.rss,
                "Your two lines are parallel. Write `*`, to give each its own slope.",
            ),
            (cells.rss - lines.rss, "Subtract the other way round: the lines fit less well."),
            (0.0, "The fits differ: two lines have four parameters, and the six means have six."),
        ],
        lesson="Treating dose as a number changes the model, and so it changes the fit.",
    )
