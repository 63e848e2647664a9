"""Checks for chapter 8: standard errors, intervals and tests."""

from typing import Any

import numpy as np
import sympy

from ...data import load
from ...linear import compare, lm
from .. import Check, Choice, Expression, Function, Number

TREES = "log(Volume) ~ log(Girth) + log(Height)"


def exercise_1() -> Check:
    return Choice(
        "a, b, d",
        slips=[
            ("a, b, c, d", "One of these rests on the exact t distribution. What did that assume?"),
            ("a, b, d, e", "Gauss-Markov compares only estimators that are linear in Y."),
            ("a, b", "There is more. Did the proof of E(RSS) use the shape of the errors?"),
            ("a, d", "There is more. Look at what the derivation of V(β̂) assumed."),
            ("b, d", "There is more. What does β̂ need in order to be right on average?"),
        ],
        lesson="Means and variances need only means and variances. Exact probabilities need more.",
    )


def exercise_2() -> Check:
    n, groups, between, total = 20, 4, 90, 250
    residual, df = total - between, n - groups
    return Number(
        (between / (groups - 1)) / (residual / df),
        slips=[
            (
                (between / (groups - 1)) / (total / (n - 1)),
                "Divide by the residual mean square, not by the total's.",
            ),
            (between / residual, "Divide each sum of squares by its degrees of freedom first."),
            ((between / groups) / (residual / df), "Four diets add three to the rank, not four."),
            (
                (between / (groups - 1)) / (total / df),
                "250 is the total. Take the diets' share off.",
            ),
            (
                (between / (groups - 1)) / (residual / (n - 1)),
                "The residual has n − r degrees of freedom, and the rank is 4.",
            ),
        ],
        lesson="On 3 and 16 degrees of freedom that gives p = 0.06: some evidence, but not much.",
    )


def exercise_3() -> Check:
    sigma, m, h = sympy.symbols("sigma m h", real=True)
    return Expression(
        sigma**2 * (1 / m + h),
        slips=[
            (
                sigma**2 * (1 + h) / m,
                "All m cars share one fitted line: its error is not averaged.",
            ),
            (sigma**2 * (1 + h), "That is for one new car. Averaging m new errors shrinks them."),
            (sigma**2 * (1 / m - h), "The variances add, even though we take a difference."),
            (sigma * sympy.sqrt(1 / m + h), "That is the standard deviation. Square it."),
            (sigma**2 / m, "That is the new cars' own variance. The fitted value varies too."),
        ],
        lesson="With m = 1 this gives the prediction interval, and as m grows, the confidence one.",
    )


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        n, p = rng.integers(6, 10), rng.integers(2, 5)
        X = np.column_stack([np.ones(n), rng.normal(2, 1, (n, p - 1))])
        return X, rng.normal(0, 3, n), rng.normal(size=p)

    def se(X: np.ndarray, y: np.ndarray, c: np.ndarray) -> float:
        return lm(X=X, y=y).estimate(c).se

    return Function(
        se,
        inputs=inputs,
        slips=[
            (lambda X, y, c: se(X, y, c) ** 2, "That is the variance. Take its square root."),
            (
                lambda X, y, c: se(X, y, c) * np.sqrt(1 - X.shape[1] / len(y)),
                "You divided the RSS by n, not n − p.",
            ),
            (
                lambda X, y, c: se(X, y, c) * np.sqrt((len(y) - X.shape[1]) / (len(y) - 1)),
                "You divided the RSS by n − 1, not n − p.",
            ),
            (
                lambda X, y, c: np.linalg.norm(c * lm(X=X, y=y).se),
                "You used only the diagonal of (X′X)⁻¹, but the estimates are correlated.",
            ),
            (
                lambda X, y, c: np.sqrt(c @ np.linalg.solve(X.T @ X, c)),
                "You left out σ̂², so your answer does not depend on y.",
            ),
        ],
        lesson="The responses enter only through σ̂. The rest is known before any are measured.",
    )


def exercise_5a() -> Check:
    teeth = load("toothgrowth")
    small, large = lm("len ~ supp * dose", teeth), lm("len ~ supp * factor(dose)", teeth)
    test, extra = compare(small, large), small.rss - large.rss
    return Number(
        test.statistic,
        slips=[
            (test.p_value, "That is the p-value. The question asks for F."),
            (extra / test.df / small.sigma2, "Take σ̂² from the larger model."),
            (extra / large.sigma2, "Divide the fall in RSS by the rise in rank, which is 2."),
            (
                compare(lm("len ~ supp + dose", teeth), large).statistic,
                "Your two lines are parallel. Give each its own slope, with `supp * dose`.",
            ),
        ],
        lesson="With p below 0.001, straight lines will not do: growth levels off with dose.",
    )


def exercise_5b() -> Check:
    fit = lm("len ~ supp * factor(dose)", load("toothgrowth"))
    step = "factor(dose)[2] - factor(dose)[1]"
    gain = fit.estimate(step)
    acid = fit.estimate(f"{step} + supp[VC]:factor(dose)[2] - supp[VC]:factor(dose)[1]")
    return Number(
        gain.conf_int(),
        slips=[
            (fit.estimate("factor(dose)[2]").conf_int(), "That compares 2 mg with 0.5 mg, not 1."),
            (acid.conf_int(), "That is for ascorbic acid. Orange juice is the baseline."),
            (gain.value + 1.96 * gain.se * np.array([-1, 1]), "Use t on 54 df, not 1.96."),
            (-np.flip(gain.conf_int()), "Subtract the other way: 2 mg less 1 mg."),
        ],
        lesson="The gain may be almost nothing, or twice the estimate of 3.36.",
    )


def exercise_6a() -> Check:
    fit = lm(TREES, load("trees"))
    test = fit.test(["log(Girth) = 2", "log(Height) = 1"])
    return Number(
        test.p_value,
        digits=2,
        slips=[
            (test.statistic, "That is F. The question asks for its p-value."),
            (fit.test("log(Girth) = 2").p_value, "That tests β₁ alone. Test both together."),
            (fit.test("log(Height) = 1").p_value, "That tests β₂ alone. Test both together."),
        ],
        lesson="The data agree well with the powers 2 and 1.",
    )


def exercise_6b() -> Check:
    fit, tree = lm(TREES, load("trees")), {"Girth": [15], "Height": [80]}
    single, mean = (
        fit.intervals(tree, kind)[["lower", "upper"]].to_numpy()[0]
        for kind in ("prediction", "confidence")
    )
    return Number(
        np.exp(single),
        slips=[
            (single, "Those are limits for the logarithm. Apply `np.exp` to both."),
            (np.exp(mean), 'That leaves out the tree\'s own error. Ask for `kind="prediction"`.'),
            (mean, 'Ask for `kind="prediction"`, and then undo the logarithm with `np.exp`.'),
        ],
        lesson="Even with R² = 0.98, one tree's volume is known only to within about 17%.",
    )
