"""The likelihood of a generalized linear model, in the terms that the IRLS loop needs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..design import Matrix, Vector
from ..errors import LmteachError
from ..linear.factorization import Factor, factorize
from .families import Family, binomial
from .links import Link


@dataclass(frozen=True, eq=False)
class Problem:
    """g(E y) = Xβ + offset, for y from a family, with prior weights."""

    X: Matrix
    y: Vector
    weights: Vector
    offset: Vector
    family: Family
    link: Link

    @cached_property
    def mean_range(self) -> tuple[float, float]:
        """The means that both the family and the link allow."""
        (a, b), (c, d) = self.family.mean_range, self.link.mean_range
        if max(a, c) >= min(b, d):
            raise LmteachError(f"No mean of {self.family} can be given by {self.link}.")
        return max(a, c), min(b, d)

    @cached_property
    def eta_ends(self) -> Vector:
        """The linear predictor at the lowest mean and at the highest."""
        return self.link.link(np.array(self.mean_range, dtype=float))

    @cached_property
    def ends(self) -> Vector:
        """For a y on an edge of the family's range, the η that fits it exactly; else NaN."""
        ends = np.broadcast_to(np.nan, len(self.y))
        for edge, eta in zip(self.mean_range, self.eta_ends, strict=True):
            if edge in self.family.mean_range and np.isfinite(edge):
                ends = np.where(self.y == edge, eta, ends)
        return ends

    @cached_property
    def start_means(self) -> Vector:
        """y itself, moved inside the range where it is on an edge or beyond."""
        low, high = self.mean_range
        inside = (self.y > low) & (self.y < high)
        if inside.all():
            return self.y
        nearest = np.minimum(self.y - low, high - self.y)[inside].min(initial=1.0)
        margin = min(nearest, high - low) / 4
        return np.clip(self.y, low + margin, high - margin)

    @cached_property
    def unit(self) -> float:
        if not self.family.estimates_dispersion:
            return 0.1 * float(self.weights.mean())
        mu = self.start_means
        return 1e-12 * float(self.weights @ (mu**2 / self.family.variance(mu)))

    def rows(self, which: Any) -> Self:
        """The same problem on some of its rows."""
        parts = {name: getattr(self, name)[which] for name in ("X", "y", "weights", "offset")}
        return replace(self, **parts)

    def holding(self, j: int, value: float) -> Self:
        """The same problem with coefficient j held at `value`."""
        others = np.arange(self.X.shape[1]) != j
        return replace(self, X=self.X * others, offset=self.offset + value * self.X[:, j])

    def at(self, beta: Vector) -> "GlmPoint":
        return GlmPoint(self, beta, self.X @ beta + self.offset)


@dataclass(frozen=True, eq=False)
class GlmPoint:
    problem: Problem
    beta: Vector
    eta: Vector

    def at(self, beta: Vector) -> "GlmPoint":
        return self.problem.at(beta)

    @property
    def unit(self) -> float:
        return self.problem.unit

    @cached_property
    def mirrored(self) -> tuple[Vector, Vector, Vector | float]:
        """y, μ and a sign of 1; but 1 − y, 1 − μ and −1 for a binomial μ so near 1 that its
        distance from 1 would be lost. The binomial looks the same from either end."""
        problem = self.problem
        y, mu = problem.y, problem.link.inverse(self.eta)
        if problem.family.variance is not binomial.variance or problem.link.complement is None:
            return y, mu, 1.0
        if not (near := mu > 0.9999).any():
            return y, mu, 1.0
        mu[near] = problem.link.complement(self.eta[near])
        return np.where(near, 1 - y, y), mu, np.where(near, -1.0, 1.0)

    @property
    def unit_deviances(self) -> Vector:
        y, mu, _ = self.mirrored
        return self.problem.weights * self.problem.family.unit_deviance(y, mu)

    @cached_property
    def deviance(self) -> float:
        low, high = np.sort(self.problem.eta_ends)
        inside = low < self.eta.min() and self.eta.max() < high
        return float(self.unit_deviances.sum()) if inside else np.inf

    @cached_property
    def _parts(self) -> tuple[Vector, Vector, Vector]:
        """y − μ, dμ/dη, and the prior weight times (dμ/dη) / V(μ)."""
        (y, mu, sign), problem = self.mirrored, self.problem
        slope = problem.link.derivative(self.eta)
        variance = np.maximum(problem.family.variance(mu), 1e-300)
        return sign * (y - mu), slope, problem.weights * slope / variance

    @property
    def weights(self) -> Vector:
        """W = w (dμ/dη)² / V(μ)."""
        _, slope, pull = self._parts
        return slope * pull

    @property
    def working_response(self) -> Vector:
        """z = η + (y − μ) dη/dμ, less the offset."""
        residuals, slope, _ = self._parts
        return self.eta - self.problem.offset + residuals / slope

    @property
    def score(self) -> Vector:
        """X′W(z − η), formed without dividing by a slope that may vanish."""
        residuals, _, pull = self._parts
        return (pull * residuals) @ self.problem.X

    @cached_property
    def information(self) -> Factor:
        return factorize(self.problem.X, self.weights)

    @property
    def observed_weights(self) -> Vector:
        """Each row's actual curvature: W less (y − μ) times a derivative, taken numerically."""
        room = np.abs(self.eta[:, None] - self.problem.eta_ends).min(axis=1)
        h = 1e-4 * np.where(np.isfinite(room), np.minimum(room, 1 + np.abs(self.eta)), 1)
        above, below = (replace(self, eta=self.eta + s * h)._parts[2] for s in (1, -1))
        return self.weights - self._parts[0] * (above - below) / (2 * h)

    def observed(self, T: Matrix) -> Matrix:
        Q = self.problem.X @ T
        return Q.T * self.observed_weights @ Q
