"""Checks for chapter 5: rank deficiency and estimability."""

from typing import Any

import numpy as np
import sympy
from scipy.linalg import null_space

from ...data import load
from ...linear import lm
from .. import Check, Choice, Condition, Expression, Function, Number, as_numbers

ROUNDING = "any combination of rows will do, and rounding error defeats `==`, so use `np.allclose`."
DROPPED = "A plain `dropna()` also drops nine birds whose sex is unknown. Keep them."
SMALL_CASES: list[tuple[list[list[float]], list[float]]] = [
    ([[1, 2]], [0, 1]),
    ([[1, 2]], [2, 4]),
    ([[1, 0, 0]], [0, 1, 0]),
    ([[1, 0, 0]], [0, 0, 1]),
    ([[1, 0], [0, 1]], [1, 1]),
    ([[0.1, 0.7]], [0.3, 2.1]),
    ([[1, 1, 0], [1, 0, 1]], [0, 1, -1]),
]


def exercise_1() -> Check:
    return Choice(
        "a, c, e",
        slips=[
            ("a, b, c, e", "One of these moves. A step along v lowers all three effects at once."),
            ("a, c, d, e", "One of these can change. Take 10 from each effect, or add 10."),
            ("c, e", "There is more. Which of the five are worked out from the fitted values?"),
            ("a, e", "There is more. Write each combination as c′β, and work out c′v."),
            ("a, c", "There is more. The effects all move, but do their differences?"),
        ],
        lesson="Whatever depends only on the fitted values is the same for every solution.",
    )


def exercise_2() -> Check:
    fit = lm("weight ~ group", load("plantgrowth"), coding="full")
    X, start = fit.X.to_numpy(), np.asarray(fit.solutions.subject_to([[0, 1, 0, 0]]))

    def objection(answer: Any) -> str:
        beta = as_numbers(answer, shape=(4,))
        if not np.allclose(X @ beta, fit.fitted, rtol=0, atol=0.011):  # Two decimals will do.
            rss = np.sum((fit.y - X @ beta) ** 2)
            return f"That gives a sum of squares of {rss:.3f}, and the least is {fit.rss:.3f}."
        if beta[3] <= -5 + 1e-9:
            return ""
        way = "Walk the other way" if beta[3] > start[3] else "Walk farther"
        return f"That is a solution, but β₃ is above −5. {way}: raise β₀ and lower the effects."

    return Condition(
        start + 10 * np.array([1, -1, -1, -1]),
        objection=objection,
        slips=[
            ([*start[:3], -5], "You changed β₃ alone, which moves the fitted mean of treatment 2."),
            (start, "That is program A's solution. Now move along the null space."),
        ],
        lesson="Its RSS is as small as anyone's, which is why β₃ alone means nothing.",
    )


def exercise_3() -> Check:
    x, ybar = sympy.symbols("x ybar", real=True)
    intercept, slope = sympy.Matrix([[1, x]]).pinv() * ybar
    return Expression(
        slope,
        slips=[
            (intercept, "That is the intercept of the shortest solution. Now find its slope."),
            (ybar / x, "That makes the intercept zero. Minimise the sum of both squares."),
            (0, "That makes the slope zero, but leaves the intercept as large as ȳ."),
        ],
        lesson="It is not zero, although the data say nothing whatever about the slope.",
    )


class _Estimability(Function):
    """Tries a test of estimability on cases small enough to do by hand, before the random ones."""

    def fault(self, answer: Any) -> str:
        fault = super().fault(answer)
        for rows, entries in SMALL_CASES:
            X, c = np.array(rows, dtype=float), np.array(entries, dtype=float)
            right = self.solution(X, c)
            if bool(answer(X, c)) != right:
                case = f"For `X = {rows}` and `c = {entries}` the answer is {right}"
                advice = ROUNDING if right else "c must be at right angles to every null vector."
                return f"{case}, but your function says {not right}. Remember: {advice}"
        return fault and f"{fault} Remember: {ROUNDING}"


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        n, p, rank = rng.integers(2, 8), rng.integers(3, 7), rng.integers(1, 5)
        X = (rng.integers(1, 6, (n, rank)) @ rng.integers(-3, 4, (rank, p))).astype(float)
        c, combination = rng.normal(size=p), rng.integers(-2, 3, n) @ X
        last = np.linalg.svd(X)[2][-1]
        return X, rng.choice([X[0], combination, c, c - c.mean(), c - (c @ last) * last])

    return _Estimability(
        lambda X, c: np.allclose(c @ null_space(X), 0),
        inputs=inputs,
        trials=40,
        slips=[
            (
                lambda X, c: np.linalg.matrix_rank(X) == X.shape[1],
                "You tested for full rank. Some functions are estimable without it.",
            ),
            (
                lambda X, c: (
                    np.linalg.matrix_rank(X) == X.shape[1]
                    or np.isclose(np.linalg.svd(X)[2][-1] @ c, 0)
                ),
                "You tested one null vector, and there may be several. "
                "Try `X = [[1, 0, 0]]` with `c = [0, 1, 0]`, which is not estimable.",
            ),
            (
                lambda X, c: np.isclose(c.sum(), 0),
                "Summing to zero is a rule for group effects. In general the rule depends on X.",
            ),
            (
                lambda X, c: any(np.allclose(row, c) for row in X),
                "You tested whether c′ is a row of X. Any combination of rows will do.",
            ),
        ],
        lesson="Your test never looks at y: what is estimable is settled by the design alone.",
    )


def exercise_6a() -> Check:
    penguins = load("penguins")
    fit = lm("body_mass_g ~ species * island", penguins)
    return Number(
        fit.df_residual,
        slips=[
            (fit.n - fit.X.shape[1], "You subtracted the number of columns, not the rank."),
            (len(penguins) - fit.rank, "You counted the two birds that were not weighed."),
            (
                len(penguins) - fit.X.shape[1],
                "Leave out the two birds that were not weighed, and subtract the rank, not p.",
            ),
            (len(penguins.dropna()) - fit.rank, DROPPED),
            (fit.rank, "That is the rank. Take it from the number of birds."),
        ],
        lesson="Only five of the nine combinations were observed, so the rank is 5.",
    )


def exercise_6b() -> Check:
    penguins = load("penguins")
    overall = penguins.groupby("species", observed=True)["body_mass_g"].mean()
    cell, complete = (
        birds.groupby(["species", "island"], observed=True)["body_mass_g"].mean()
        for birds in (penguins, penguins.dropna())
    )
    return Number(
        cell["Gentoo", "Biscoe"] - cell["Adelie", "Biscoe"],
        slips=[
            (
                overall["Gentoo"] - overall["Adelie"],
                "You used the Adelies of all three islands. Compare birds on the same island.",
            ),
            (complete["Gentoo", "Biscoe"] - complete["Adelie", "Biscoe"], DROPPED),
            (cell["Gentoo", "Biscoe"], "That is the Gentoos' mean. Subtract the Adelies'."),
        ],
        lesson="A difference between two observed cells is always estimable.",
    )


def exercise_7() -> Check:
    economy = load("longley")
    year, rise = economy["Year"].to_numpy(dtype=float), lm("Year ~ GNP", economy).rss
    return Number(
        rise,
        slips=[
            (year @ year, "That holds the other two coefficients still. Let them adjust."),
            (lm("Year ~ 1", economy).rss, "That lets only the intercept adjust. Free GNP too."),
            (
                lm("Employed ~ Year + GNP", economy).rss + rise,
                "That is the new value of S. Subtract the RSS, to get the rise.",
            ),
            (lm("GNP ~ Year", economy).rss, "It is the column of years that has to be imitated."),
        ],
        lesson="Without GNP in the model the same move would cost 340, over 100 times as much.",
    )


def exercise_8a() -> Check:
    return Choice(
        "a, d",
        slips=[
            ("a, b, d", "Doubling a row of X doubles its leading 1 too. Is that the new row?"),
            ("a, c, d", "If that blend were in the row space, a kept-back sample would be too."),
            ("a", "There is more. A combination of rows may use any number of them."),
            ("d", "There is more. Which of the others is a combination of fitted rows?"),
        ],
        lesson="Even with p > n, some questions have an answer: those in the row space.",
    )


def exercise_8b() -> Check:
    gasoline = load("gasoline_nir")
    rows = lm("octane ~ .", gasoline[:50]).rows(gasoline).to_numpy()
    octane = gasoline["octane"].to_numpy()
    shortest = np.linalg.lstsq(rows[:50], np.column_stack([octane[:50], octane[:50][::-1]]))[0]
    misses = octane[50:, None] - rows[50:] @ shortest
    sense, nonsense = np.sqrt(np.mean(misses**2, axis=0))
    return Number(
        nonsense,
        slips=[
            (
                sense,
                "That is for the true order. Reverse the 50 responses with `.to_numpy()[::-1]`: "
                "pandas puts a reversed column back in order when you store it in a table.",
            ),
            (
                np.abs(misses[:, 1]).mean(),
                "That is the mean size of the errors. Square them first.",
            ),
            (nonsense**2, "That is the mean squared error. Take its square root."),
            (nonsense * np.sqrt(10), "Average the ten squared errors before taking the root."),
        ],
        lesson="The RSS was zero both times. Only the samples kept back tell sense from nonsense.",
    )
