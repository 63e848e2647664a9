"""Checks for chapter 7: residuals and influence."""

from typing import Any

import numpy as np
import sympy

from ...data import load
from ...linear import LinearFit, lm
from .. import Check, Choice, Expression, Function, Number

FORBES = "log(pres) ~ bp"


def exercise_1() -> Check:
    return Choice(
        "a, b",
        slips=[
            ("a, b, c", "The residuals' variances are σ²(1 − hᵢᵢ), and leverages differ."),
            ("a, b, d", "Residuals i and j have covariance −σ²hᵢⱼ, even when the model is right."),
            ("a, b, e", "The errors have expectation zero, but nothing makes them add up to it."),
            ("a", "There is more. What does projection say about e and ŷ?"),
            ("b", "There is more. One column of X is all ones, and X′e = 0."),
        ],
        lesson="Both hold for a wrong model too, so neither is evidence that a model is right.",
    )


def exercise_2() -> Check:
    e, h, sigma, p = 3, 0.75, 2, 3
    r = e / (sigma * np.sqrt(1 - h))
    miss, cook = e / (1 - h), r**2 / p * h / (1 - h)
    return Number(
        (r, miss, cook),
        slips=[
            ((e / sigma, miss, cook * (1 - h)), "Divide e by √(1 − h) as well as by σ̂."),
            ((r, e * (1 - h), cook), "The fit without the row misses it by more. Divide by 1 − h."),
            (
                (e / (sigma * (1 - h)), miss, cook / (1 - h)),
                "For rᵢ, divide by the square root of 1 − h.",
            ),
            ((r, e / np.sqrt(1 - h), cook), "The miss is e / (1 − h), with no square root."),
            ((r, e / h, cook), "For the miss, divide e by 1 − h, not by h."),
            ((r, miss, cook / r), "Cook's distance has the square of rᵢ."),
            ((r, miss, cook * p), "Cook's distance has p in its denominator."),
        ],
        lesson="A residual of only 1.5σ̂ was hiding a miss of 6σ̂.",
    )


def exercise_3() -> Check:
    r, m = sympy.symbols("r m", real=True)
    return Expression(
        r * sympy.sqrt((m - 1) / (m - r**2)),
        ranges={"m": (5, 50), "r": (-2, 2)},
        slips=[
            (r * sympy.sqrt(m / (m - r**2)), "With one row fewer, divide the RSS by m − 1."),
            (r * sympy.sqrt((m - r**2) / (m - 1)), "Your ratio is upside down: tᵢ = rᵢσ̂ / σ̂₍ᵢ₎."),
            (r * (m - 1) / (m - r**2), "That uses the ratio of variances. Take its square root."),
            (
                abs(r) * sympy.sqrt((m - 1) / (m - r**2)),
                "That loses the sign, which tᵢ shares with rᵢ.",
            ),
        ],
        lesson="As rᵢ² approaches its ceiling of m, the studentized residual grows without limit.",
    )


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        n, p = rng.integers(6, 10), rng.integers(2, 5)
        return rng.normal(size=(n, p)).round(2), rng.normal(size=n).round(2)

    def cook(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return lm(X=X, y=y).cooks_distance.to_numpy()

    def with_own_variance(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        fit = lm(X=X, y=y)
        return cook(X, y) * np.asarray(fit.studentized_residuals / fit.standardized_residuals) ** 2

    return Function(
        cook,
        inputs=inputs,
        slips=[
            (lambda X, y: cook(X, y) * X.shape[1], "You did not divide by p."),
            (
                lambda X, y: cook(X, y) * len(X) / (len(X) - X.shape[1]),
                "For σ̂² you divided the RSS by n, not n − p.",
            ),
            (
                lambda X, y: cook(X, y) * (1 - lm(X=X, y=y).leverage.to_numpy()),
                "Yours are 1 − h times the right ones. Add up the changes in all n fitted values, "
                "including that of the row left out.",
            ),
            (with_own_variance, "Use one σ̂² for every row, from the fit to all the data."),
        ],
        lesson="Refitting n times and using the leverages give the same distances.",
    )


def _forbes() -> LinearFit:
    return lm(FORBES, load("forbes"))


def exercise_5a() -> Check:
    fit, unlogged = _forbes(), lm("pres ~ bp", load("forbes"))
    return Number(
        fit.studentized_residuals.max(),
        slips=[
            (fit.standardized_residuals.max(), "That is standardized: its σ̂ includes the outlier."),
            (fit.residuals.max(), "That is the raw residual. Ask for `studentized_residuals`."),
            (unlogged.studentized_residuals.max(), "That is for `pres`. Fit its logarithm."),
            (fit.studentized_residuals.idxmax(), "That is the right row. Now give its value."),
        ],
        lesson="The standardized residual is only 3.7, as this row makes up most of the RSS.",
    )


def exercise_5b() -> Check:
    fit, forbes = _forbes(), load("forbes")
    i = fit.studentized_residuals.idxmax()
    expected = lm(FORBES, forbes.drop(i)).predict(forbes.loc[[i]]).iloc[0]
    return Number(
        np.exp(expected),
        slips=[
            (expected, "That is the logarithm of the pressure. Undo it with `np.exp`."),
            (np.exp(fit.fitted[i]), "That fit was pulled up by the row itself. Leave the row out."),
            (forbes["pres"][i], "That is what Forbes recorded. What do the other rows predict?"),
        ],
        lesson="Forbes recorded 26.57, nearly 0.9 inches more.",
    )
