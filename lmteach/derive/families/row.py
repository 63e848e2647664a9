"""One row of a generalized linear model, in symbols: a family joined to a link.

One number fixes a row's θ, μ and η together, so each is held as a function of it.
∂μ/∂θ then means a ratio of two derivatives, and every use of the chain rule can be checked.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from ...errors import LmteachError
from ...text import listed
from ..checks import defined
from ..notation import E, over, times
from ..parse import parse
from ..size import is_small
from ..step import Step
from .algebra import Probe, factored
from .blackboard import V, a, checked, g
from .display import Written
from .named import key
from .recognise import exponential_family
from .result import ExponentialFamily

y, mu, eta, theta, w, z, phi = sp.symbols("y_i mu_i eta_i theta_i w_i z_i phi")
x, x_k = Written("xᵢⱼ"), Written("xᵢₖ")
g1, Phi, Phi1 = map(sp.Function, ["g'", "Phi", "Phi'"])
dl, dtheta, dmu, deta, dbeta = map(Written, ["∂ℓᵢ", "∂θᵢ", "∂μᵢ", "∂ηᵢ", "∂βⱼ"])
curvature = E(over(Written("∂²ℓᵢ"), times(dbeta, Written("∂βₖ"))))

LINK_FORMULAE = {
    "identity": mu,
    "log": sp.log(mu),
    "logit": sp.log(mu / (1 - mu)),
    "probit": sp.sqrt(2) * sp.erfinv(2 * mu - 1),
    "cloglog": sp.log(-sp.log(1 - mu)),
    "inverse": 1 / mu,
    "inverse_squared": 1 / mu**2,
    "sqrt": sp.sqrt(mu),
}


@dataclass(frozen=True)
class _Traced:
    """θ and μ as functions of one number s, with dθ/ds and db/ds."""

    name: str
    s: sp.Symbol
    theta: sp.Expr
    mean: sp.Expr
    dtheta: sp.Expr
    db: sp.Expr
    a: sp.Expr
    V: sp.Expr
    at: dict[sp.Symbol, sp.Expr]
    is_proportion: bool = True


@dataclass(frozen=True)
class Row:
    """a(φ), V(μ) and g′(μ) for a family and link, and what each displayed name means."""

    name: str
    a: sp.Expr
    V: sp.Expr
    slope: sp.Expr
    link: Step
    canonical: bool
    probe: Probe
    where: dict[Any, sp.Expr]

    def step(self, left: Any, right: Any, reason: str) -> Step:
        return checked(left, right, reason, [{**self.probe.at, y: 2, x: 3, x_k: 5}], self.where)

    def here(self, general: sp.Expr, known: sp.Expr) -> list[Step]:
        """The line that gives a general formula for this model, if that is news."""
        return (
            [] if known.doit() == general.doit() else [self.step(general, known, "in this model")]
        )


def _traced(family: Any) -> _Traced:
    if family is None:  # dμ/dθ = V and db/dθ = μ, as `mean_and_variance` shows.
        at = {mu: sp.Rational(3, 10)}
        return _Traced("Any family", mu, theta, mu, 1 / V(mu), mu / V(mu), a(phi), V(mu), at)
    if isinstance(family, str):  # As in lt.glm, a binomial response is the proportion.
        family = exponential_family("binomial_proportion" if key(family) == "binomial" else family)
    if not isinstance(family, ExponentialFamily):
        raise LmteachError("family must be a name, or what exponential_family returns.")
    density, parts = family.canonical()
    m, closed = density.parameter, parts.in_mean
    names = {k: sp.Symbol(f"{k.name}_i") for k in {m, *density.support.symbols}}
    names[parts.mu_symbol] = mu
    if closed:
        s, forms = mu, (closed.link, parts.mu_symbol, parts.b.subs(m, closed.parameter))
        variance = closed.variance_function
    else:
        s, forms, variance = names[m], (parts.theta, parts.mean, parts.b), parts.variance / parts.a
    natural, mean, b, scale, variance = (k.xreplace(names) for k in (*forms, parts.a, variance))
    at = {names.get(k, k): value for k, value in density.example.items()}
    at[mu] = density.probe.value(parts.mean, 100)
    rise, db = (factored(k.diff(s), Probe(at, y, np.zeros(1))) for k in (natural, b))
    support = density.support.at(density.example)
    unit = bool(support.low >= 0 and support.high <= 1)
    name = f"The {family.name} family"
    return _Traced(name, s, natural, mean, rise, db, scale, variance, at, unit)


def _link(link: Any) -> sp.Expr:
    if isinstance(link, str) and key(link) in LINK_FORMULAE:
        return LINK_FORMULAE[key(link)]
    found = parse(link)
    if [symbol.name for symbol in found.free_symbols] != ["mu"] or not is_small(found):
        raise LmteachError(
            f"The link {link!r} is neither a short formula in mu nor one of "
            f"{listed(['canonical', *LINK_FORMULAE], most=20)}."
        )
    return found.subs(*found.free_symbols, mu)


def row_of(family: Any, link: Any) -> Row:
    """The row for a family and a link. None is any family, or that family's canonical link."""
    traced = _traced(family)
    probe, dmean = Probe(traced.at, y, np.array([-1e9, 1e9])), traced.mean.diff(traced.s)
    if link == "canonical" or (link is None and family is not None):
        name, shown, slope, rise = "its canonical link", traced.theta, 1 / traced.V, traced.dtheta
    elif link is None:
        name, shown, slope, rise = "any link", g(mu), g1(mu), g1(mu)
    else:
        name = f"the {link} link" if key(str(link)) in LINK_FORMULAE else "this link"
        shown = _link(link)
        if key(str(link)) in ("logit", "probit", "cloglog") and not traced.is_proportion:
            raise LmteachError(
                f"The {link} link needs means between 0 and 1, and this family has others. "
                "Use another link, or the density of a proportion."
            )
        slope, rise = factored(shown.diff(mu), probe), shown.subs(mu, traced.mean).diff(traced.s)
        if slope == 0:
            raise LmteachError(f"The link {link!r} does not change with mu.")
    line = defined(eta, shown, "the link")
    if shown == LINK_FORMULAE["probit"]:
        line = defined(mu, Phi(eta), "the link; Φ is the normal distribution function")
        slope = 1 / Phi1(eta)

    score = (y * traced.dtheta - traced.db) / traced.a
    where = {
        **{dl: score, dtheta: traced.dtheta, dmu: dmean, deta: rise, dbeta: rise / x},
        **{a(phi): traced.a, V(mu): traced.V, g1(mu): rise / dmean, eta: shown, mu: traced.mean},
        Phi1(eta): sp.exp(-(eta**2) / 2) / sp.sqrt(2 * sp.pi),
        w: 1 / (a(phi) * V(mu) * g1(mu) ** 2),
        z: eta + (y - mu) * g1(mu),
        # The second derivative is linear in y, so its mean is its value at y = μ.
        curvature: x * x_k * ((score / rise).diff(traced.s) / rise).subs(y, traced.mean),
    }
    where = {name: value for name, value in where.items() if name != value}
    canonical = factored((traced.dtheta / rise).diff(traced.s), probe) == 0
    return Row(
        f"{traced.name} with {name}", traced.a, traced.V, slope, line, canonical, probe, where
    )
