"""Checks for chapter 3: least squares and the normal equations."""

import numpy as np
import sympy

from ...data import load
from ...linear import lm
from .. import Check, Choice, Expression, Function, Number

FEET_A_SECOND = 5280 / 3600  # at one mile an hour
n, xbar, Sxx, t = sympy.symbols("n xbar Sxx t", positive=True)


def exercise_1() -> Check:
    return Choice(
        "a, b, d",
        slips=[
            ("a, b, c, d", "One large residual can balance many small ones of the other sign."),
            ("a, b, d, e", "Write y as ŷ + e. What is left when you multiply by e and add up?"),
            ("a, b", "There is more. What else is a combination of the columns of X?"),
        ],
        lesson="The residuals are at right angles to every combination of the columns of X.",
    )


def exercise_2a() -> Check:
    return Expression(
        t**2 * (Sxx + n * xbar**2),
        slips=[
            (t**2 * Sxx, "That would be right if x̄ were 0. Σx² is more than Sxx."),
            (t**2 * (Sxx + xbar**2), "Each of the n points adds x̄² to Σx²."),
            (t**2 * (Sxx - n * xbar**2), "Check a sign: Sxx is Σx² − n x̄², so Σx² is the larger."),
            (t * (Sxx + n * xbar**2), "Each fitted value moves by tx, and that must be squared."),
        ],
        lesson="The line pivots at x = 0, so the cost grows with the data's distance from there.",
    )


def exercise_2b() -> Check:
    return Expression(
        t**2 * Sxx,
        slips=[
            (t**2 * (Sxx + n * xbar**2), "You kept the old intercept. It is now free to move."),
            (t * Sxx, "Each fitted value moves by t(x − x̄), and that must be squared."),
            (0, "No intercept can undo a wrong slope, unless all the x are equal."),
        ],
        lesson="The more spread out the x are, the more a wrong slope costs.",
    )


def exercise_3() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        X = np.vander(rng.permutation(7)[:6], int(rng.integers(2, 4)), increasing=True)
        return X.astype(float), rng.integers(0, 20, 6).astype(float)

    return Function(
        lambda X, y: 1 - lm(X=X, y=y).rss / (len(y) * y.var()),
        inputs=inputs,
        slips=[
            (
                lambda X, y: lm(X=X, y=y).rss / (len(y) * y.var()),
                "That is the fraction left over. Take it from 1.",
            ),
            (
                lambda X, y: 1 - lm(X=X, y=y).rss / (y @ y),
                "You measured the total from zero. Measure it from the mean of y.",
            ),
            (
                lambda X, y: np.sqrt(lm(X=X, y=y).r_squared),
                "That is R, the correlation of y with the fitted values. Square it.",
            ),
            (
                lambda X, y: np.corrcoef(X[:, 1], y)[0, 1] ** 2,
                "The squared correlation with x serves only for a straight line.",
            ),
        ],
        lesson="The same few lines serve for every linear model with an intercept.",
    )


def exercise_4a() -> Check:
    cars = load("cars")
    fit = lm("dist ~ 0 + speed + I(speed^2)", cars)
    separately = [lm(f"dist ~ 0 + {term}", cars).coef.iloc[0] for term in fit.coef.index]
    return Number(
        fit.coef.to_numpy(),
        slips=[
            (
                lm("dist ~ speed + I(speed^2)", cars).coef.to_numpy()[1:],
                "You fitted an intercept too. Start the right side of the formula with `0 +`.",
            ),
            (separately, "You fitted each term alone. Solve for both together."),
        ],
        lesson="Its RSS of 10,831 beats the straight line's, with no more parameters.",
    )


def exercise_4b() -> Check:
    feet = lm("dist ~ 0 + speed + I(speed^2)", load("cars")).coef["speed"]
    with_intercept = lm("dist ~ speed + I(speed^2)", load("cars")).coef["speed"]
    return Number(
        feet / FEET_A_SECOND,
        digits=2,
        slips=[
            (feet, "That is in feet for each mile an hour. Convert the speed to feet a second."),
            (feet * FEET_A_SECOND, "Time is distance divided by speed, so divide by 22/15."),
            (with_intercept / FEET_A_SECOND, "Use β₁ from part (a), whose model has no intercept."),
        ],
        lesson="A little under a second is a believable time for a driver to react.",
    )


def exercise_5() -> Check:
    cars = load("cars")
    forward, backward = lm("dist ~ speed", cars), lm("speed ~ dist", cars)
    intercept, slope = forward.coef
    return Number(
        backward.predict({"dist": [100]}).iloc[0],
        slips=[
            (
                (100 - intercept) / slope,
                "You solved the old line for speed. It minimises misses in distance, not in speed.",
            ),
            (intercept + 100 * slope, "That is the distance at 100 mph. Make speed the response."),
        ],
        lesson="Least squares treats the response differently, so each direction has its own line.",
    )
