"""E Y = b′(θ) and Var Y = a(φ)b″(θ), for every exponential family at once."""

from typing import Any

import sympy as sp

from ..checks import defined, is_zero, meaning, quoted
from ..derivation import Derivation
from ..notation import E, Var, add, over, times
from ..step import Check, Step
from .blackboard import a, b, b1, b2, general_form
from .display import Written


def mean_and_variance() -> Derivation:
    """The mean is the slope of b, and the variance is a(φ) times its curvature.

    >>> mean_and_variance()[-1].right
    a(phi)*b''(theta)
    """
    Y, theta, phi, first, second = sp.symbols("Y theta phi m_1 m_2")
    ell = Written("ℓ")
    score, bend = over(Written("∂ℓ"), Written("∂θ")), over(Written("∂²ℓ"), Written("∂θ²"))
    form = general_form(Y, theta, phi)
    where = {
        Written("∂ℓ"): form.doit().diff(theta),
        Written("∂²ℓ"): form.doit().diff(theta, 2),
        Written("∂θ"): 1,
        Written("∂θ²"): 1,
        b1(theta): b(theta).diff(theta),
        b2(theta): b(theta).diff(theta, 2),
    }

    def averaged(side: Any) -> sp.Expr:
        """E of a quadratic in Y is the same sum with its two moments for Y and Y²."""
        side = meaning(side, where).replace(Var, lambda z: E(z**2) - E(z) ** 2)
        return side.replace(E, lambda z: sp.expand(z).subs(Y**2, second).subs(Y, first))

    def step(left: Any, right: Any, reason: str, *vanishing: sp.Expr) -> Step:
        """A step that holds once the moments are solved for from the equations `vanishing` = 0."""
        equations = [averaged(expr) for expr in vanishing]
        known = sp.solve(equations, [first, second][: len(equations)]) if equations else {}
        check = Check("proved", lambda u, _, v: is_zero((averaged(u) - averaged(v)).subs(known)))
        return Step(left, right, reason, check)

    once, twice = E(score), E(add(bend, sp.Pow(score, 2, evaluate=False)))
    steps = [
        defined(ell, form, "the log of the density"),
        step(score, over(add(Y, -b1(theta)), a(phi)), "differentiate"),
        step(bend, -b2(theta) / a(phi), "differentiate again"),
        quoted(0, once, "exp(ℓ) has mass 1 for every θ: differentiate under the integral"),
        step(once, over(add(E(Y), -b1(theta)), a(phi)), "E is linear"),
        step(E(Y), b1(theta), "solve for the mean", once),
        quoted(0, twice, "differentiate the mass a second time"),
        step(
            twice,
            add(over(Var(Y), a(phi) ** 2), -b2(theta) / a(phi)),
            "Y − b′(θ) is Y less its mean",
            once,
        ),
        step(Var(Y), times(a(phi), b2(theta)), "solve for the variance", once, twice),
    ]
    return Derivation(
        "The mean and variance of an exponential family",
        steps,
        ["the support is free of θ", "θ is inside its range", "a(φ) > 0"],
        "A variance is positive, so b is convex and the mean rises with θ: each mean has one θ.",
    )
