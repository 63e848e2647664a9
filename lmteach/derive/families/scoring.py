"""The likelihood equations of a generalized linear model, and IRLS, for any family and link."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from ..checks import defined
from ..derivation import Derivation
from ..notation import add, over, times
from ..step import Check, Step
from .algebra import factored
from .blackboard import V, a, general_form
from .display import Written
from .row import (
    curvature,
    dbeta,
    deta,
    dl,
    dmu,
    dtheta,
    eta,
    g1,
    mu,
    phi,
    row_of,
    theta,
    w,
    x,
    x_k,
    y,
    z,
)

_ROWS = ("the rows are independent", "ηᵢ = xᵢ′β")


@dataclass(frozen=True, repr=False)
class Scoring(Derivation):
    """The derivation of IRLS, with the weight and working response that it finds."""

    weight: Any = None
    working_response: Any = None


def _scaled(multiplier: sp.Expr, *factors: sp.Expr) -> sp.Expr:
    """The product as one fraction, with its sign in front."""
    sign = -1 if multiplier.could_extract_minus_sign() else 1
    above, below = sp.fraction(sign * multiplier)
    return times(sign, over(times(*sp.Mul.make_args(above), *factors), below))


def likelihood_equations(family: Any = None, link: Any = None) -> Derivation:
    """Σ (yᵢ − μᵢ) xᵢⱼ / (a(φ) V(μᵢ) g′(μᵢ)) = 0, by the chain rule.

    `family` is a name or an `exponential_family`; `link` is a name or a formula in mu.

    >>> likelihood_equations("poisson", "log")[-2].right.doit()
    xᵢⱼ*(-mu_i + y_i)
    """
    row, residual = row_of(family, link), add(y, -mu)
    factors = over(dl, dtheta), over(dtheta, dmu), over(dmu, deta), over(deta, dbeta)
    general = over(times(residual, x), times(a(phi), V(mu), g1(mu)))
    multiplier = factored(1 / (row.a * row.V * row.slope), row.probe)
    score = _scaled(multiplier, residual, x)
    n = sp.Symbol("N" if "n" in map(str, row.probe.at) else "n")
    steps = [
        defined(Written("ℓᵢ"), general_form(y, theta, phi), "the log-likelihood of row i"),
        row.link,
        row.step(over(dl, dbeta), times(*factors), "the chain rule"),
        row.step(factors[0], over(residual, a(phi)), "b′(θ) = μ"),
        row.step(factors[1], over(1, V(mu)), "b″(θ) = V(μ)"),
        row.step(factors[2], over(1, g1(mu)), "η = g(μ)"),
        row.step(factors[3], x, "η is linear in β"),
        row.step(over(dl, dbeta), general, "the chain rule's four factors, multiplied"),
        *row.here(general, score),
        defined(sp.Sum(score, (sp.Symbol("i"), 1, n)), 0, "at a maximum, for each j"),
    ]
    conclusion = "The family enters only through its variance, and a common φ cancels."
    if row.canonical:
        conclusion = (
            "Here V(μ)g′(μ) is constant, as it is for a canonical link. As in least squares, the "
            "residuals are orthogonal to the columns of X, once weighted by 1/a(φ)."
        )
    return Derivation(f"{row.name}: the likelihood equations", steps, _ROWS, conclusion)


def _update() -> list[Step]:
    """Fisher scoring is a weighted least squares fit to z."""
    n, p = sp.symbols("n p", integer=True)
    X, W = sp.MatrixSymbol("X", n, p), sp.MatrixSymbol("W", n, n)
    beta, z = sp.MatrixSymbol("beta", p, 1), sp.MatrixSymbol("z", n, 1)
    inverse = sp.Inverse(times(X.T, W, X))
    residual = sp.MatAdd(z, -X * beta)
    scoring = sp.MatAdd(beta, times(inverse, X.T, W, residual))
    check = Check("proved", lambda u, _, v: (u - v).doit().expand().doit().is_ZeroMatrix)
    return [
        defined(
            sp.MatrixSymbol("beta_new", p, 1), scoring, "Fisher scoring: add information⁻¹ × score"
        ),
        Step(scoring, times(inverse, X.T, W, z), "multiply out, and cancel the inverse", check),
    ]


def irls(family: Any = None, link: Any = None) -> Scoring:
    """The weight w = 1/(a(φ)V(μ)g′(μ)²) and working response z = η + (y − μ)g′(μ) of IRLS.

    >>> irls("poisson", "log").weight
    mu_i
    """
    row, residual = row_of(family, link), add(y, -mu)
    general_z = add(eta, times(residual, g1(mu)))
    general_w = over(1, times(a(phi), V(mu), g1(mu) ** 2))
    weight = factored(1 / (row.a * row.V * row.slope**2), row.probe)
    working = add(eta, _scaled(row.slope, residual))
    steps = [
        row.link,
        defined(z, general_z, "the working response: the tangent to g at μ, taken at y"),
        *row.here(general_z, working),
        defined(w, general_w, "the weight: one over the variance of z"),
        *row.here(general_w, weight),
        row.step(over(dl, dbeta), times(x, w, add(z, -eta)), "so the score is X′W(z − Xβ)"),
        row.step(-curvature, times(x, w, x_k), "so the information is X′WX"),
        *_update(),
    ]
    conclusion = (
        "Each step is a weighted least squares fit of z on X, with W and z worked out again "
        "from the last β. A factor common to all the weights, such as φ, cancels."
    )
    hypotheses = (*_ROWS, "X has full column rank")
    return Scoring(f"{row.name}: IRLS", steps, hypotheses, conclusion, weight, working.doit())
