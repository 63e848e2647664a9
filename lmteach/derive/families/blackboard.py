"""The lines that a lecturer would write to put a density in exponential form."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import sympy as sp

from ..checks import defined, meaning, numerical
from ..notation import add, over, plain, prose, times
from ..size import is_small
from ..step import Check, Step, StepError
from .algebra import factored
from .density import Density, Point
from .display import EXP, as_written, doubled, one_root
from .parts import Parts, fresh
from .separate import Separated, terms_in_order

f, T, a, b, c, d, g, V = map(sp.Function, "fTabcdgV")
b1, b2 = sp.Function("b'"), sp.Function("b''")


def checked(left: Any, right: Any, reason: str, at: Sequence[Point], where: Mapping) -> Step:
    """A step proved by algebra where that is quick, and otherwise checked at the points."""

    def cancels(left: Any, relation: str, right: Any) -> bool:
        gap = meaning(left, where) - meaning(right, where)
        return relation == "=" and is_small(gap) and sp.cancel(gap) == 0

    sides = sp.Tuple(*(meaning(sp.sympify(side), where) for side in (left, right)))
    if sides[0].atoms(sp.log) == sides[1].atoms(sp.log):  # Cancelling knows no law of logarithms.
        with suppress(StepError):
            return Step(left, right, reason, Check("proved", cancels))
    return numerical(left, right, reason, at=at, where=where)


def opening(density: Density) -> Step:
    """The line that states the density."""
    words = "the probability of" if density.support.discrete else "the density at"
    relation = "=" if density.support.discrete else "in"
    reason = f"{words} {plain(density.y)} {relation} {density.support.written(prose, '…')}"
    return defined(f(density.y), as_written(density.f, density.y), reason.replace("oo", "∞"))


def general_form(y: sp.Expr, theta: sp.Expr, phi: sp.Expr) -> sp.Expr:
    """(yθ − b(θ))/a(φ) + c(y, φ)."""
    return add(over(add(times(y, theta), -b(theta)), a(phi)), c(y, phi))


def _moves(density: Density, found: Separated, parts: Parts) -> list[tuple[sp.Expr, str]]:
    """The forms that log f passes through, each with the move that makes it."""
    y, m = density.y, density.parameter

    def terms(total: sp.Expr) -> list[sp.Expr]:
        return terms_in_order(total, density)

    mixed = times(y, found.eta) if found.statistic == y else times(found.eta, found.statistic)
    gathered = add(mixed, *terms(found.in_parameter), *terms(found.rest))
    different: dict[frozenset[sp.Expr], tuple[sp.Expr, str]] = {}
    for right, reason in (
        (add(*found.logs), "take logarithms"),
        (add(*found.terms), "multiply out"),
        (gathered, f"gather the terms that hold both {plain(y)} and {plain(m)}"),
    ):  # A move that only reorders the terms gets no line.
        different.setdefault(frozenset(sp.Add.make_args(right.doit())), (right, reason))
    lines, reasons = list(different.values()), []
    kernel = [times(found.statistic, parts.theta), *terms(-parts.b)]
    if parts.a != 1:
        kernel = [over(add(*kernel), parts.a)]
        reasons.append(f"write the terms in {plain(m)} over {prose(parts.a)}")
    if parts.constant != 0:
        reasons.append("move a constant to the last terms")
    if reasons:
        lines.append((add(*kernel, *terms(parts.c)), ", and ".join(reasons)))
    return lines


def rearrangement(density: Density, found: Separated, parts: Parts, at: list[Point]) -> list[Step]:
    """From f(y) to (yθ − b(θ))/a(φ) + c(y, φ), and then each of those by name."""
    y, m, theta = density.y, density.parameter, parts.theta_symbol
    canonical = found.statistic == y
    phi = fresh("phi", density) if "phi" in (m.name, y.name) else sp.Symbol("phi")
    names = {theta: parts.theta, b(theta): parts.b, a(phi): parts.a, T(y): found.statistic}
    c_name = c(y, phi) if canonical else c(y)
    where = {**EXP, **names, c_name: parts.c, f(y): as_written(density.f, density.y)}

    general = add(times(theta, T(y)), -b(theta), c_name)
    if canonical:
        general = general_form(y, theta, phi)
    lines = [
        *_moves(density, found, parts),
        (general, "the exponential form, with the parts below"),
    ]
    steps, left = [opening(density)], sp.log(f(y))
    for right, reason in lines:
        steps.append(checked(left, right, reason, at, where))
        left = right

    if not canonical:
        steps.append(defined(T(y), found.statistic, "the statistic"))
    if theta != parts.theta:
        steps.append(defined(theta, parts.theta, "the natural parameter"))
    if parts.parameter_in_theta is not None and parts.theta != m:
        solved = one_root(parts.parameter_in_theta)
        steps.append(checked(m, solved, f"solve for {plain(m)}", at, where))
    steps.append(defined(b(theta), parts.b, "the cumulant function"))
    if parts.b_in_theta not in (None, parts.b):
        steps.append(checked(parts.b, one_root(parts.b_in_theta), f"in {plain(theta)}", at, where))
    if canonical:
        steps.append(defined(a(phi), parts.a, "the dispersion"))
    return [*steps, defined(c_name, add(*terms_in_order(parts.c, density)), f"free of {plain(m)}")]


def consequences(density: Density, found: Separated, parts: Parts, at: list[Point]) -> list[Step]:
    """The mean and variance from b, and then the variance function, link and unit deviance."""
    y, m, theta, mu = density.y, density.parameter, parts.theta_symbol, parts.mu_symbol
    probe, of = density.probe.naming(theta, parts.theta), plain(y if found.statistic == y else T(y))
    slope = parts.b.diff(m) / parts.theta.diff(m)
    where = {theta: parts.theta, mu: parts.mean, b1(theta): slope}
    where[b2(theta)] = slope.diff(m) / parts.theta.diff(m)
    steps = []

    def chain(left: sp.Expr, *lines: tuple[sp.Expr | None, str]) -> None:
        """A line for each right side that exists; of two equal ones, the later reason is kept."""
        for right, reason in {right: why for right, why in lines if right is not None}.items():
            steps.append(checked(left, right, reason, at, where))
            left = right

    first = second = None
    how = f"by the chain rule through {plain(m)}: "
    if parts.b_in_theta is not None:
        first, how = factored(parts.b_in_theta.diff(theta), probe), ""
        second = factored(first.diff(theta), probe)
    name = f", called {plain(mu)}" if found.statistic == y and parts.mean != mu else ""
    chain(
        b1(theta), (one_root(first), "differentiate"), (parts.mean, f"{how}the mean of {of}{name}")
    )
    again = (one_root(second), "differentiate again")
    if parts.in_mean is None and parts.a == 1:
        chain(b2(theta), again, (parts.variance, f"{how}the variance of {of}"))
        return steps
    if parts.in_mean is not None:
        function = f"the variance function, V({plain(mu)})"
        chain(b2(theta), again, (parts.in_mean.variance_function, how + function))
    dispersion = a(sp.Symbol("phi"))
    where[dispersion] = parts.a
    chain(times(dispersion, b2(theta)), (parts.variance, f"the variance of {of}"))
    if parts.in_mean is None:
        return steps

    where[g(mu)] = parts.theta
    chain(g(mu), (parts.in_mean.link, f"the canonical link: {plain(theta)} in terms of the mean"))
    fit = y * parts.theta - parts.b
    where[d(y, mu)] = 2 * (fit.subs(m, parts.in_mean.parameter.subs(mu, y)) - fit)
    # A mean stands in for y here, since the deviance at an end of the support is a limit.
    means = [density.probe.value(parts.mean.xreplace({m: sp.N(p[m], 100)}), 100) for p in at]
    at = [{**point, y: mean} for point, mean in zip(at, [*means[1:], means[0]], strict=True)]
    loss = f"the unit deviance: 2a(φ) × (log f at mean {plain(y)} − log f at mean {plain(mu)})"
    chain(d(y, mu), (doubled(parts.in_mean.unit_deviance), loss))
    return steps
