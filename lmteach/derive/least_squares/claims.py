"""What a model's claims imply about the responses, before anything is estimated."""

import sympy as sp

from ..checks import proved
from ..derivation import Derivation
from ..matrices import Board
from ..matrices.hypotheses import ERRORS
from ..notation import E, add, over


def pooled_variance() -> Derivation:
    """Two equally likely normal groups, pooled, have the variance σ² + (μ₁ − μ₂)²/4.

    >>> sp.expand(pooled_variance().result.subs({"mu_1": 69, "mu_2": 63}))
    sigma**2 + 9
    """
    Y, first, second, sigma, t = sp.symbols("Y mu_1 mu_2 sigma t")
    V = sp.Function("V")(Y)
    # The steps are checked against the moment generating function of the pooled Y.
    M = sum(sp.exp(mu * t + sigma**2 * t**2 / 2) for mu in (first, second)) / 2
    where = {
        E(Y): sp.diff(M, t).subs(t, 0),
        E(Y**2): sp.diff(M, t, 2).subs(t, 0),
        V: sp.diff(sp.log(M), t, 2).subs(t, 0),
    }
    squares = add(over(add(sigma**2, first**2), 2), over(add(sigma**2, second**2), 2))
    spread, result = add(E(Y**2), -(E(Y) ** 2)), add(sigma**2, over(add(first, -second) ** 2, 4))
    lines = [
        (E(Y), over(add(first, second), 2), "average over the two groups"),
        (E(Y**2), squares, "in each, E(Y²) is variance + mean²"),
        (V, spread, "the same fact, for the pooled Y"),
        (spread, result, "put in the first two lines, and simplify"),
    ]
    return Derivation(
        "The variance of two groups together",
        [proved(*line, where=where) for line in lines],
        ["Y is drawn from N(μ₁, σ²) or from N(μ₂, σ²), with equal chances"],
        "The first term is the scatter within a group, and the second comes from the gap.",
    )


def error_form() -> Derivation:
    """Y = Xβ + ε, with E(ε) = 0 and V(ε) = σ²I, has mean Xβ and variance σ²I.

    >>> error_form()[1]
    E(Xβ + ε) = Xβ   [Xβ is fixed, and E(ε) = 0]
    """
    board = Board(ERRORS)
    board.start("E(Y)").substitute("Y", "the model").expand("Xβ is fixed, and E(ε) = 0")
    board.start("V(Y)").substitute("Y", "the model")
    board.write("= V(ε)", "adding a fixed vector changes no variance or covariance")
    board.expand("the assumption about the errors")
    return board.done("From the errors to the responses", "No step needed a normal distribution.")
