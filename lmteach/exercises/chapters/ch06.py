"""Checks for chapter 6: the hat matrix and leverage."""

from typing import Any

import numpy as np
import sympy

from ...data import load
from ...linear import lm
from .. import Check, Choice, Expression, Function, Number

FORMULA, GIANTS = "log_light ~ log_Te", [10, 19, 29, 33]


def exercise_1() -> Check:
    return Choice(
        "c, d",
        slips=[
            ("a, c, d", "One of these changes only y. Does y appear in H?"),
            ("b, c, d", "Shifting a column by a constant leaves the same fitted values in reach."),
            ("c, d, e", "The response is no part of X, whichever scale it is on."),
            ("c", "There is more. Is a straight line in log x a straight line in x?"),
            ("d", "There is more. Every row of X has a part in X′X."),
        ],
        lesson="Leverage changes only when the column space of X does.",
    )


def exercise_2() -> Check:
    x = np.array([0.0, 1, 2, 5])
    share = (x - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    return Number(
        lm("y ~ x", {"x": x, "y": [1, 0, 0, 1]}).leverage.to_numpy(),
        slips=[
            (share, "These add up to 1, not 2. You left out the 1/n that the intercept brings."),
            (1 / 4 + x**2 / (x @ x), "Measure each x from the mean, 2, and not from zero."),
            (1 / 4 + 3 * share, "Divide by the sum of the squared deviations, not the variance."),
        ],
        lesson="They add up to 2, and the point at the mean has the least possible, 1/n.",
    )


def exercise_3() -> Check:
    a, b, c = sympy.symbols("a b c", real=True)
    X, mean = sympy.Matrix([a, b, c]), (a + b + c) / 3
    centred = (a - mean) ** 2 / sum((x - mean) ** 2 for x in X)
    return Expression(
        (X * (X.T * X).inv() * X.T)[0, 0],
        slips=[
            (sympy.Rational(1, 3) + centred, "That is for a line with an intercept."),
            (sympy.Rational(1, 3) + a**2 / X.dot(X), "The 1/n comes from an intercept. Drop it."),
            (centred, "With no intercept nothing is centred. X is the one column (a, b, c)′."),
            (a / X.dot(X), "That is the weight of y₁ in the slope. The fitted value is a times β̂."),
        ],
        lesson="A point at x = 0 has no leverage at all: the line must pass through the origin.",
    )


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        n, p = rng.integers(5, 8), rng.integers(2, 4)
        X = rng.integers(-5, 6, (n, p)).astype(float)
        return (np.column_stack([X, X[:, 0]]) if rng.random() < 0.5 else X,)

    def by_qr(X: np.ndarray) -> np.ndarray:
        return np.sum(np.linalg.qr(X)[0] ** 2, axis=1)

    def every_direction(X: np.ndarray) -> np.ndarray:
        return np.sum(np.linalg.svd(X, full_matrices=False)[0] ** 2, axis=1)

    too_many = "Your leverages add up to the number of columns. They should add up to the rank."
    return Function(
        lambda X: lm(X=X, y=np.arange(len(X))).leverage.to_numpy(),
        inputs=inputs,
        slips=[
            (lambda X: X @ np.linalg.pinv(X), "That is the whole of H. Return its diagonal."),
            (by_qr, too_many),
            (every_direction, too_many),
        ],
        lesson="The coefficients may not be unique, but the fitted values are, and so H is too.",
    )


def exercise_6a() -> Check:
    fit = lm(FORMULA, load("stars_cyg"))
    row = fit.hat_row(int(fit.data["log_Te"].argmax()))
    return Number(
        -row[GIANTS].sum(),
        slips=[
            (row[GIANTS].sum(), "The giants go down by 1, so their weights enter with a minus."),
            *(
                (-weight, "All four giants move, so add up their four weights.")
                for weight in (row[GIANTS].mean(), *row[GIANTS])
            ),
            (-fit.leverage[GIANTS].sum(), "Those are the giants' own leverages. Use row 35 of H."),
        ],
        lesson="The weights are negative: as the cool end of the line falls, the hot end rises.",
    )


def exercise_6b() -> Check:
    stars = load("stars_cyg")
    everyone, rest = lm(FORMULA, stars).leverage, lm(FORMULA, stars.drop(GIANTS)).leverage
    return Number(
        rest.max(),
        slips=[
            (everyone.drop(GIANTS).max(), "That is from the fit to all 47. Refit without giants."),
            (everyone.max(), "That is a giant's. Drop the four rows, and fit again."),
            (rest.idxmax(), "That is the right star. Now give its leverage."),
        ],
        lesson="Star 6 now has more leverage than any giant had.",
    )
