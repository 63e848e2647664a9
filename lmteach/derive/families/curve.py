"""θ, b and the mean of a family as NumPy functions of one number s.

s is the mean itself if the parameter has a closed form in it. Otherwise it is θ, or
failing that the parameter, and is found from the mean by a numerical root.
"""

from functools import cached_property

import numpy as np
import sympy as sp

from ..floats import Array
from .algebra import Probe, factored
from .density import Density, Point
from .limits import safely
from .parts import Parts
from .roots import Function, Inverse, along


class Curve:
    """`values` are the known symbols; `dispersion` gives the unknown one in terms of φ."""

    def __init__(
        self, density: Density, parts: Parts, probe: Probe, values: Point, dispersion: Point
    ) -> None:
        self.parts, self.values, self.dispersion = parts, values, dispersion
        self.support = density.support.at(values)
        self.probe = probe.naming(parts.theta_symbol, parts.theta)
        self.probe = self.probe.naming(parts.mu_symbol, parts.mean)
        self.s, self.theta, self.b, mean = density.parameter, parts.theta, parts.b, parts.mean
        if parts.in_mean:
            self.s, self.theta, mean = parts.mu_symbol, parts.in_mean.link, parts.mu_symbol
        elif parts.b_in_theta is not None:
            self.s, self.theta, self.b = parts.theta_symbol, parts.theta_symbol, parts.b_in_theta
            mean = factored(self.b.diff(self.s), self.probe)
        self.V = (
            parts.in_mean.variance_function
            if parts.in_mean
            else factored(mean.diff(self.s) / self.theta.diff(self.s), self.probe)
        )
        self.mean_at, self.theta_at = (self.compiled(k, self.s) for k in (mean, self.theta))
        self.s_of: Function = np.asarray
        if not parts.in_mean:
            slope = self.compiled(self.V * self.theta.diff(self.s), self.s)
            self.s_of = Inverse(self.mean_at, slope, self.grid)

    def compiled(self, expr: sp.Expr, *arguments: sp.Symbol) -> Function:
        """`expr` as a function of arrays for these symbols, the others having their values."""
        symbols, expr = [*arguments, *self.values], expr.xreplace(self.dispersion)
        function = safely(symbols, expr, relative=len(arguments) == 1)
        known = [float(value) for value in self.values.values()]
        return lambda *arrays: function(*arrays, *known)

    @cached_property
    def grid(self) -> Array:
        """Values of s over its whole range. The example only says where to start looking."""
        ends = float(self.support.low), float(self.support.high)
        return along(self.mean_at, self.theta_at, float(self.probe.value(self.s)), *ends)

    @cached_property
    def mean_range(self) -> tuple[float, float]:
        """From one end of the support to the other, unless the mean stops short of an end."""
        ends = np.array([self.support.low, self.support.high], dtype=float)
        if not self.parts.in_mean:
            reached = np.sort(self.mean_at(self.grid[[0, -1]]))
            short = (abs(reached - ends) > 1e-6 * (1 + abs(reached))) & (abs(reached) < 1e8)
            ends = np.where(short, reached, ends)
        return float(ends[0]), float(ends[1])

    def slopes_of_b(self) -> tuple[Function, Function]:
        """b′ and b″ as functions of θ: the inverse of the canonical link, and its derivative."""
        b, theta = self.parts.b_in_theta, self.parts.theta_symbol
        if b is not None:
            first = factored(b.diff(theta), self.probe)
            second = factored(first.diff(theta), self.probe)
            return self.compiled(first, theta), self.compiled(second, theta)
        slope, V_at = (self.compiled(k, self.s) for k in (self.theta.diff(self.s), self.V))
        s_of = Inverse(self.theta_at, slope, self.grid, clamp=False)
        return lambda eta: self.mean_at(s_of(eta)), lambda eta: V_at(s_of(eta))
