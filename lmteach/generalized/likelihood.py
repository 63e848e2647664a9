"""The likelihood of a generalized linear model, in the terms that the IRLS loop needs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..design import Matrix, Vector
from ..design.arrays import rows_of
from ..errors import LmteachError
from ..linear.factorization import Factor, factorize, weighted
from .families import Family, binomial, gamma, poisson
from .links import LINKS, Link

# Under its canonical link a family has dμ/dη = V(μ), so the two cancel from the score.
CANONICAL = [(poisson.variance, LINKS["log"]), (binomial.variance, LINKS["logit"])]
CONCAVE = [*CANONICAL, (gamma.variance, LINKS["log"]), (gamma.variance, LINKS["inverse"])]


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
    def is_canonical(self) -> bool:
        return (self.family.variance, self.link) in CANONICAL

    @property
    def may_have_several_peaks(self) -> bool:
        return self.family.estimates_dispersion and (self.family.variance, self.link) not in CONCAVE

    @cached_property
    def mean_range(self) -> tuple[float, float]:
        """The means that both the family and the link allow."""
        (a, b), (c, d) = self.family.mean_range, self.link.mean_range
        if max(a, c) >= min(b, d):
            raise LmteachError(f"No mean of {self.family} can be given by {self.link}.")
        return max(a, c), min(b, d)

    @cached_property
    @np.errstate(divide="ignore")
    def eta_ends(self) -> Vector:
        """The linear predictor at the lowest mean and at the highest."""
        return self.link.link(np.array(self.mean_range, dtype=float))

    @cached_property
    def eta_range(self) -> list[float]:
        return sorted(self.eta_ends.tolist())

    @property
    def ends(self) -> Vector:
        """For a y on an edge of the family's range, the η that fits it exactly; else NaN."""
        ends = np.broadcast_to(np.nan, len(self.y))
        for edge, eta in zip(self.mean_range, self.eta_ends, strict=True):
            if edge in self.family.mean_range and (on_it := self.y == edge).any():
                ends = np.where(on_it, eta, ends)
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
            return 0.1 * float(self.weights.sum()) / len(self.y)
        mu = self.start_means
        return 1e-12 * float(self.weights @ (mu**2 / self.family.variance(mu)))

    def rows(self, which: slice | Vector) -> Self:
        """The same problem on some of its rows."""
        parts = {name: getattr(self, name)[which] for name in ("y", "weights", "offset")}
        return replace(self, X=rows_of(self.X, which), **parts)

    def holding(self, j: int, value: float) -> Self:
        """The same problem with coefficient j held at `value`."""
        others = np.arange(self.X.shape[1]) != j
        return replace(self, X=self.X * others, offset=self.offset + value * self.X[:, j])

    def predictor(self, beta: Vector) -> Vector:
        """η = Xβ + offset."""
        eta = self.X @ beta
        eta += self.offset
        return eta

    def at(self, beta: Vector) -> "GlmPoint":
        return GlmPoint(self, beta, self.predictor(beta))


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

    @property
    def _in_range(self) -> bool:
        low, high = self.problem.eta_range
        above = low == -np.inf or low < self.eta.min()
        return bool(above and (high == np.inf or self.eta.max() < high))

    @cached_property
    def deviance(self) -> float:
        return float(self.unit_deviances.sum()) if self._in_range else np.inf

    @property
    def _residuals(self) -> Vector:
        y, mu, sign = self.mirrored
        return y - mu if y is self.problem.y else sign * (y - mu)

    @cached_property
    def _slope(self) -> Vector:
        """dμ/dη."""
        link = self.problem.link
        if link.derivative is link.inverse and self.mirrored[0] is self.problem.y:  # as exp is
            return self.mirrored[1]
        return link.derivative(self.eta)

    @cached_property
    def _pull(self) -> Vector:
        """w (dμ/dη) / V(μ): what a row's residual counts for in the score."""
        problem = self.problem
        if problem.is_canonical:
            return problem.weights
        variance = problem.family.variance(self.mirrored[1])
        return problem.weights * self._slope / (variance + 1e-300)

    @property
    def weights(self) -> Vector:
        """W = w (dμ/dη)² / V(μ)."""
        return self._slope * self._pull

    @property
    def working_response(self) -> Vector:
        """z = η + (y − μ) dη/dμ, less the offset."""
        return self.eta - self.problem.offset + self._residuals / self._slope

    @property
    def score(self) -> Vector:
        """X′W(z − η), formed without dividing by a slope that may vanish."""
        terms = self._residuals
        terms *= self._pull
        score = terms @ self.problem.X
        return score if self._in_range else np.nan * score

    def weighted_rows(self) -> Iterator[Matrix]:
        """The blocks of W^½ X."""
        return weighted(self.problem.X, self.weights)

    @cached_property
    def information(self) -> Factor:
        return factorize(self.problem.X, self.weights)

    @property
    def observed_weights(self) -> Vector:
        """Each row's actual curvature: W less (y − μ) times a derivative, taken numerically."""
        low, high = self.problem.eta_range
        room = np.minimum(self.eta - low, high - self.eta)
        h = 1e-4 * np.where(np.isfinite(room), np.minimum(room, 1 + np.abs(self.eta)), 1)
        above, below = (replace(self, eta=self.eta + s * h)._pull for s in (1, -1))
        return self.weights - self._residuals * (above - below) / (2 * h)

    def observed(self, T: Matrix) -> Matrix:
        Q = self.problem.X @ T
        return Q.T * self.observed_weights @ Q
