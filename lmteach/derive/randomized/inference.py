"""Why the usual variances survive, though the randomized errors are correlated."""

from functools import cache

import sympy as sp

from ..checks import defined
from ..derivation import Derivation
from ..notation import E, Typed, TypedMatrix, Var, add, over, times
from .complete import CENTRING
from .listing import Trial, completely_randomized, knowing, lister
from .symbols import I, J, errors, n, sigma, t

c, Y, H = TypedMatrix("c", n, 1), TypedMatrix("Y", n, 1), TypedMatrix("H", n, n)
m1, m2, mean1, mean2, RSS = map(Typed, ["m₁", "m₂", "Ȳ₁", "Ȳ₂", "RSS"])
fixed, first, second = TypedMatrix("η", n, 1), TypedMatrix("a", 1, n), TypedMatrix("b", 1, n)
M = sp.MatAdd(I, -H)
MEANINGS = {Y: fixed + errors, RSS: times(Y.T, M, Y), mean1: first * Y, mean2: second * Y}

ADDITIVE = "Yᵢ is μ plus the effect of its treatment plus εᵢ"
RANDOMIZED = "the design is completely randomized, so that V(ε) = σ²(I − J/n)"


def _experiments() -> list[Trial]:
    """Small experiments with two or three treatments, replicated equally and unequally."""
    three, four, five = completely_randomized()
    found = []
    for trial, sizes in (three, (1, 2)), (four, (2, 2)), (five, (2, 1, 2)):
        X = sp.diag(*(sp.ones(size, 1) for size in sizes))
        means = (X.T * X).inv() * X.T
        contrast = sp.Matrix([a**2 for a in range(X.rows)])
        names = {
            fixed: X * sp.Matrix([10, 13, 19][: X.cols]),
            H: X * means,
            c: contrast - sp.ones(X.rows) * contrast / X.rows,
            first: means[0, :],
            second: means[1, :],
        }
        found.append(knowing(trial, MEANINGS | names | {t: X.cols, m1: sizes[0], m2: sizes[1]}))
    return found


@cache
def randomized_contrast() -> Derivation:
    """A contrast c′Y has the variance σ²c′c that independent errors would give it.

    >>> randomized_contrast()[3].checked
    'enumerated'
    """
    listed = lister(_experiments())
    usual = times(sigma**2, c.T, c)
    sandwich = times(sigma**2, c.T, CENTRING, c)
    opened = sp.MatAdd(usual, sp.MatMul(-1, sigma**2, c.T, J, c, 1 / n))
    steps = [
        listed(Var(times(c.T, Y)), sandwich, "only ε is random, and Var(c′ε) = c′V(ε)c"),
        listed(sandwich, opened, "multiply out"),
        listed(opened, usual, "each entry of Jc is Σcᵢ, which is 0"),
        listed(
            Var(add(mean1, -mean2)),
            times(sigma**2, add(1 / m1, 1 / m2)),
            "a contrast of two treatments’ means, on m₁ and m₂ units",
        ),
        listed(
            Var(mean1),
            times(sigma**2, add(1 / m1, -1 / n)),
            "one mean is no contrast, so the J term stays",
        ),
    ]
    return Derivation(
        "Contrasts keep their usual variance",
        steps,
        [ADDITIVE, RANDOMIZED, "Σcᵢ = 0"],
        "Every comparison of treatments has the variance that independent errors would give it.",
    )


@cache
def randomized_rss() -> Derivation:
    """The residual mean square is unbiased for σ² under complete randomization.

    >>> randomized_rss().result
    sigma**2
    """
    listed = lister(_experiments())
    in_errors = E(times(errors.T, M, errors))
    trace = times(sigma**2, sp.Trace(times(M, CENTRING)))
    opened = add(times(sigma**2, sp.Trace(M)), -times(over(sigma**2, n), sp.Trace(times(M, J))))
    kept = times(sigma**2, sp.Trace(M))
    steps = [
        defined(RSS, MEANINGS[RSS], "H replaces each response by its treatment’s mean"),
        listed(E(RSS), in_errors, "I − H removes μ and the treatment effects"),
        listed(in_errors, trace, "E(ε′Aε) = tr(AV(ε)), since E(ε) = 0"),
        listed(trace, opened, "multiply out"),
        listed(opened, kept, "H leaves a constant as it is, so HJ = J"),
        listed(kept, times(sigma**2, add(n, -t)), "the trace of H is t"),
        listed(E(over(RSS, add(n, -t))), sigma**2, "divide by the degrees of freedom"),
    ]
    return Derivation(
        "The residual mean square is still unbiased",
        steps,
        [ADDITIVE, RANDOMIZED, "there are t treatments"],
        "So the usual estimate of a contrast’s variance is right on average, with no normality.",
    )
