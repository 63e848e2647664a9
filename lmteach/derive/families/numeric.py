"""A derived family as the NumPy functions that `lt.glm` fits with."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from ...errors import LmteachError
from ...generalized.families import Family
from ...generalized.links import LINKS, Link
from ...text import listed, tex
from ..floats import Array, log_abs
from ..notation import latex
from .algebra import TooHard
from .curve import Curve
from .density import Density, Point, name_of, values_for
from .invert import inverse
from .parts import Parts
from .roots import Function
from .row import LINK_FORMULAE
from .row import mu as mu_i
from .support import Support

phi = sp.Dummy("phi", positive=True)


def _settled(density: Density, parts: Parts, given: Mapping[str, Any]) -> tuple[Point, Point]:
    """The values given, and the dispersion's symbol in terms of φ = a if it is to be estimated."""
    symbols = set(density.example) - {density.parameter}
    # `lambda` cannot be a keyword, so `lambda_` stands for it.
    given = {"lambda" if name == "lambda_" else name_of(name): v for name, v in given.items()}
    if unknown := sorted(set(given) - set(map(str, symbols))):
        raise LmteachError(
            f"family() takes no value for {listed(unknown)}. The model gives {density.parameter}; "
            f"the density's other symbols are: {listed(sorted(map(str, symbols))) or 'none'}."
        )
    values, closed = values_for(symbols, given), parts.in_mean
    shape = (closed.link, closed.unit_deviance) if closed else (parts.theta, parts.b)
    fixed = density.support.symbols | sp.Tuple(*shape).free_symbols | set(values)
    symbol = min(parts.a.free_symbols - fixed, key=str, default=None)
    in_phi = None if symbol is None else inverse(parts.a, symbol, phi, density.probe)
    dispersion = {} if in_phi is None else {symbol: in_phi}
    if missing := sorted(map(str, symbols - set(values) - set(dispersion))):
        call = ", ".join("lambda_=2" if name == "lambda" else f"{name}=2" for name in missing)
        raise LmteachError(
            f"A fit needs the value of {listed(missing)}, as in family({call}). "
            "The example only served to check the density."
        )
    return values, dispersion


def _checked_seed(density: Density, parts: Parts, values: Point) -> Point:
    """Valid values for every symbol, with those given; a refusal if they make no density."""
    at = {**density.example, **values}
    support = density.support.at(at)
    if parts.in_mean and values:  # The example's parameter may not suit the new values.
        ends = [end for end in (support.low, support.high) if end.is_finite] or [0]
        mean = sum(ends) / 2 if len(ends) == 2 else ends[0] + (1 if support.high is sp.oo else -1)
        probe = replace(density.probe, at={**at, parts.mu_symbol: mean})
        if (value := probe.value(parts.in_mean.parameter)).is_real:
            at[density.parameter] = value
    try:
        ys = density.mass_at(at).y
    except TooHard as error:
        raise LmteachError(f"These values cannot be checked: {error}.") from error
    near = ys[abs(ys - float(support.origin)) < 100 * float(support.step)]
    if log_abs(density.f).has(-sp.oo) or np.isneginf(density.log_f(near, at)).any():
        raise LmteachError(
            f"The density is 0 on part of {density.support}; to fit, give its exact support."
        )
    return at


def _canonical_link(curve: Curve) -> Link:
    """θ(μ); one of the named links where it is one."""
    parts, closed, (low, high) = curve.parts, curve.parts.in_mean, curve.mean_range
    formula = closed.link.xreplace({**curve.values, parts.mu_symbol: mu_i}) if closed else None
    for name, named in LINK_FORMULAE.items():
        if named == formula:
            return LINKS[name]
    ends = float(curve.support.low), float(curve.support.high)

    def link(mu: Array) -> Array:
        # A mean reaches a finite end of the support only as θ runs off to infinity.
        theta = curve.theta_at(curve.s_of(np.clip(mu, -1e150, 1e150)))
        at_end = np.isfinite(mu) & np.isin(mu, ends)
        return np.where(at_end, np.where(mu == ends[0], -np.inf, np.inf), theta)

    written = r"\theta(#)" if formula is None else latex(formula.subs(mu_i, sp.Symbol("#")))
    return Link("canonical", link, *curve.slopes_of_b(), (low, high), written)


def _cdf(support: Support, log_density: Function) -> Function | None:
    """F(y) on a support whose values are not 1 apart. The fit finds any other F for itself."""
    if not support.values and (support.step in (0, 1) or support.low.is_infinite):
        return None

    def cdf(y: Array, mu: Array, phi: Array) -> Array:
        step = float(support.step)
        values = support.values or np.arange(float(support.low), y.max() + step / 2, step)
        below = np.array(values, dtype=float)[:, None].clip(max=float(support.high))
        chances = np.exp(log_density(below, mu, phi))
        return np.where((below <= y) | np.isclose(below, y), chances, 0).sum(axis=0)

    return cdf


def numeric_family(name: str, density: Density, parts: Parts, given: Mapping[str, Any]) -> Family:
    """The family, with its canonical link as the default."""
    values, dispersion = _settled(density, parts, given)
    probe = replace(density.probe, at=_checked_seed(density, parts, values))
    curve = Curve(density, parts, probe, values, dispersion)
    support, s_of, y = curve.support, curve.s_of, density.y
    scale = sp.S.One if dispersion else parts.a  # An a that is known joins V.
    variance_at = curve.compiled(scale * curve.V, curve.s)
    if parts.in_mean:
        log_f = log_abs(density.f).xreplace({density.parameter: parts.in_mean.parameter})
        deviance_at = curve.compiled(parts.in_mean.unit_deviance / scale, y, curve.s)
    else:
        kernel = y * curve.theta - curve.b.replace(sp.log, log_abs)
        log_f = kernel / parts.a + parts.c.replace(sp.log, log_abs)
        kernel_at = curve.compiled(2 * kernel / scale, y, curve.s)

        def deviance_at(y: Array, s: Array) -> Array:
            return kernel_at(y, s_of(y)) - kernel_at(y, s)

    log_f_at = curve.compiled(log_f, y, curve.s, phi)
    edges = [float(support.low), float(support.high)] if support.discrete else []

    def log_density(y: Array, mu: Array, phi: Any) -> Array:
        return log_f_at(y, s_of(mu), phi)

    def unit_deviance(y: Array, mu: Array) -> Array:
        y, s = np.broadcast_arrays(np.asarray(y, dtype=float), s_of(mu))
        # With its mean at an end of the support, a distribution has all its mass there.
        edge, result = np.isin(y, edges), np.empty(y.shape)
        result[edge] = -2 * log_f_at(y[edge], s[edge], 1)
        result[~edge] = deviance_at(y[~edge], s[~edge])
        return np.maximum(result, 0)

    return Family(
        "user-defined" if name == "given" else f"derived {name}",
        link=_canonical_link(curve),
        variance=lambda mu: variance_at(s_of(mu)),
        unit_deviance=unit_deviance,
        log_density=log_density,
        mean_range=curve.mean_range,
        allows=support.contains,
        support=f"one of {support}" if support.discrete else f"inside {support}",
        estimates_dispersion=bool(dispersion),
        discrete=support.discrete,
        cdf=_cdf(support, log_density),
        tex=rf"{tex(f'the {name} density with mean ')} \mu_i",
    )
