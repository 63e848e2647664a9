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
from .separate import Separated, in_order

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


def _sum(expr: sp.Expr, density: Density) -> list[sp.Expr]:
    return in_order(list(sp.Add.make_args(expr)), density)


def rearrangement(density: Density, found: Separated, parts: Parts, at: list[Point]) -> list[Step]:
    """From f(y) to (yθ − b(θ))/a(φ) + c(y, φ), and then each of those by name."""
    y, m, theta = density.y, density.parameter, parts.theta_symbol
    canonical = found.statistic == y
    phi = fresh("phi", density) if m.name == "phi" or y.name == "phi" else sp.Symbol("phi")
    names = {theta: parts.theta, b(theta): parts.b, a(phi): parts.a, T(y): found.statistic}
    c_name = c(y, phi) if canonical else c(y)
    where = {**EXP, **names, c_name: parts.c, f(y): as_written(density.f, density.y)}

    in_parameter, minus_b = _sum(found.in_parameter, density), _sum(-parts.b, density)
    mixed = (y, found.eta) if canonical else (found.eta, found.statistic)
    gathered = add(times(*mixed), *in_parameter, *_sum(found.rest, density))
    top = [times(found.statistic, parts.theta), *minus_b]
    form = add(*(top if parts.a == 1 else [over(add(*top), parts.a)]), *_sum(parts.c, density))
    moves = [f"write the terms in {plain(m)} over {prose(parts.a)}"] * (parts.a != 1)
    moves += ["move a constant to the last terms"] * (parts.constant != 0)
    general = (
        add(over(add(times(y, theta), -b(theta)), a(phi)), c_name)
        if canonical
        else add(times(theta, T(y)), -b(theta), c_name)
    )
    lines = [
        (add(*found.logs), "take logarithms"),
        (add(*found.terms), "multiply out"),
        (gathered, f"gather the terms that hold both {plain(y)} and {plain(m)}"),
    ]
    different = {frozenset(sp.Add.make_args(line[0].doit())): line for line in reversed(lines)}
    lines = [line for line in lines if line in different.values()]
    lines += [(form, ", and ".join(moves))] * bool(moves)
    steps, left = [opening(density)], sp.log(f(y))
    for right, reason in [*lines, (general, "the exponential form, with the parts below")]:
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
    return [*steps, defined(c_name, add(*_sum(parts.c, density)), f"free of {plain(m)}")]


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
    name = f", called {plain(mu)}" * (found.statistic == y and parts.mean != mu)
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
    where[a(sp.Symbol("phi"))] = parts.a
    chain(times(a(sp.Symbol("phi")), b2(theta)), (parts.variance, f"the variance of {of}"))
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
