"""From log f = Tη + B + C to θ, b, a and c, by differentiation alone.

The score η′(T − E T) has mean zero, so E T = −B′/η′ and Var T = (E T)′/η′. Written in
the mean, the variance is a(φ)V(μ), and that says which factor of η is θ.
"""

from dataclasses import dataclass

import sympy as sp

from ..size import is_small
from .algebra import Probe, factored, multiplied_out, opened, tidy
from .density import Density
from .invert import inverse
from .separate import Separated


@dataclass(frozen=True)
class InMean:
    """The family in terms of its mean μ, where the parameter has a closed form in μ."""

    parameter: sp.Expr
    variance_function: sp.Expr
    link: sp.Expr
    unit_deviance: sp.Expr


@dataclass(frozen=True)
class Parts:
    """log f = (Tθ − b)/a + c in the density's own symbols, and the closed forms in θ and μ."""

    theta: sp.Expr
    b: sp.Expr
    a: sp.Expr
    c: sp.Expr
    constant: sp.Expr  # moved from b to c
    mean: sp.Expr
    variance: sp.Expr
    theta_symbol: sp.Symbol
    mu_symbol: sp.Symbol
    parameter_in_theta: sp.Expr | None
    b_in_theta: sp.Expr | None
    in_mean: InMean | None


def fresh(name: str, density: Density, meaning: sp.Expr | None = None) -> sp.Symbol:
    """The symbol of this name, with a tilde if the density uses the name for something else."""
    if isinstance(meaning, sp.Symbol) and meaning.name == name:
        return meaning
    taken = {symbol.name for symbol in (density.y, *density.example)}
    return fresh(name + "tilde", density) if name in taken else sp.Symbol(name)


def _dispersion(variance: sp.Expr, variable: sp.Symbol, fixed: set[sp.Symbol]) -> sp.Expr:
    """The factor of the variance that shares no symbol with the rest of it, or with `fixed`."""
    constant, rest = variance.as_independent(variable, as_Add=False)
    fixed = fixed | rest.free_symbols
    a = sp.Mul(*(k for k in sp.Mul.make_args(constant) if not k.free_symbols & fixed))
    is_power = rest == 1 or rest.as_base_exp()[0] == variable
    return a if a.free_symbols or is_power else sp.S.One


def _rewritten(expr: sp.Expr, m: sp.Symbol, value: sp.Expr, probe: Probe) -> sp.Expr:
    expr = factored(opened(expr.subs(m, value), probe), probe)
    if any(not power.exp.is_Integer for power in value.atoms(sp.Pow)) and is_small(expr):
        return min(expr, factored(sp.radsimp(expr, max_terms=2), probe), key=sp.count_ops)
    return expr


def find_parts(density: Density, separated: Separated) -> Parts:
    """θ, b, a, c and what follows from them."""
    y, m, probe, eta = density.y, density.parameter, density.probe, separated.eta
    canonical = separated.statistic == y
    in_parameter = opened(separated.in_parameter, probe)
    mean = factored(-in_parameter.diff(m) / eta.diff(m), probe)
    variance = factored(mean.diff(m) / eta.diff(m), probe)

    mu = fresh("mu", density, mean)
    probe = probe.naming(mu, mean)
    m_in_mu = inverse(mean, m, mu, probe) if canonical else None
    if not canonical or density.support.discrete:
        # Near the end of a lattice the variance is the mean times the spacing, so that is a.
        a = density.support.step if canonical else sp.S.One
    elif m_in_mu is None:
        a = _dispersion(variance, m, mean.free_symbols)
    else:
        a = _dispersion(_rewritten(variance, m, m_in_mu, probe), mu, density.support.symbols)
    a = probe.sign(a) * a

    theta, b = tidy(a * eta, probe), tidy(-a * in_parameter, probe)
    theta_symbol = fresh("theta", density, theta)
    probe = probe.naming(theta_symbol, theta)
    m_in_theta, b_in_theta = inverse(theta, m, theta_symbol, probe), None
    # b is fixed only up to a constant. Move that to c, so that b is a function of θ alone.
    name, value = (mu, m_in_mu) if m_in_theta is None else (theta_symbol, m_in_theta)
    constant = sp.S.Zero
    if value is not None:
        terms = multiplied_out(opened(b.subs(m, value), probe), lambda part: part.has(name))
        constant = sp.Add(*(term for term in terms if not term.has(name)))
        if m_in_theta is not None:
            b_in_theta = tidy(sp.Add(*terms) - constant, probe)
            b_in_theta = b_in_theta.replace(sp.gamma, lambda x: sp.gamma(factored(x, probe)))
    b, c = tidy(b - constant, probe), tidy(separated.rest - constant / a, probe, factor=False)

    in_mean = None
    if m_in_mu is not None:
        link, b_in_mu = (tidy(part.subs(m, m_in_mu), probe) for part in (theta, b))
        fit = y * link - b_in_mu
        deviance = tidy(fit.subs(mu, y) - fit, probe)
        in_mean = InMean(
            m_in_mu,
            _rewritten(variance / a, m, m_in_mu, probe),
            link,
            sp.Add(*(2 * term for term in sp.Add.make_args(deviance))),
        )
    return Parts(
        theta, b, a, c, constant, mean, variance, theta_symbol, mu, m_in_theta, b_in_theta, in_mean
    )
