"""Beta regression. The score is in logit y and not in y, and the precision φ does not factor out
of it, so this is no generalized linear model; but the same loop climbs in (β, log φ)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..design import Matrix, Model, Vector
from ..errors import LmteachError
from ..linear.factorization import Factor, factorize, factorize_blocks, triangle, weighted
from ..text import number
from . import families
from .irls import finished, irls
from .likelihood import GlmPoint, Problem
from .mean_fit import MeanFit
from .response import Response
from .shortcut import shortcut
from .solution import Solution
from .start import flat_fit, starting_point


def trigamma(x: Vector) -> Vector:
    """ψ′(x), by six steps of its recurrence and then its series: many times scipy's speed."""
    r = 1 / (x + 6)
    series = np.polyval([-691 / 2730, 5 / 66, -1 / 30, 1 / 42, -1 / 30, 1 / 6], r * r)
    return sum(1 / (x + k) ** 2 for k in range(6)) + r * (1 + r * (0.5 + r * series))


class BetaProblem(Problem):
    @cached_property
    def unit(self) -> float:
        return float(self.weights.sum())

    def at(self, beta: Vector) -> Any:
        return BetaPoint(self, beta, self.predictor(beta[:-1]), np.exp(beta[-1]))


@dataclass(frozen=True, eq=False)
class BetaPoint:
    problem: BetaProblem
    beta: Vector  # with log φ last
    eta: Vector
    phi: float

    def at(self, beta: Vector) -> "BetaPoint":
        return self.problem.at(beta)

    @property
    def unit(self) -> float:
        return self.problem.unit

    @cached_property
    def _shapes(self) -> tuple[Vector, Vector]:
        link = self.problem.link
        mu = link.inverse(self.eta)
        return mu * self.phi, (link.complement(self.eta) if link.complement else 1 - mu) * self.phi

    @cached_property
    def _logs(self) -> tuple[Vector, Vector]:
        return np.log(self.problem.y), np.log1p(-self.problem.y)

    @cached_property
    def deviance(self) -> float:
        """−2 log L."""
        (a, b), (log_y, log_rest) = self._shapes, self._logs
        constant = special.gammaln(self.phi) - special.gammaln(a) - special.gammaln(b)
        terms = constant + (a - 1) * log_y + (b - 1) * log_rest
        return -2 * float(self.problem.weights @ terms) if min(a.min(), b.min()) > 1e-50 else np.inf

    @cached_property
    def _parts(self) -> tuple[Vector, Vector, Vector]:
        """log y and log(1 − y) less their means, and the slope of a in η."""
        (a, b), (log_y, log_rest) = self._shapes, self._logs
        centre = special.digamma(self.phi)
        u, v = log_y - special.digamma(a) + centre, log_rest - special.digamma(b) + centre
        return u, v, self.phi * self.problem.link.derivative(self.eta)

    @cached_property
    def _trigammas(self) -> tuple[Vector, Vector]:
        return trigamma(self._shapes[0]), trigamma(self._shapes[1])

    @cached_property
    def weights(self) -> Vector:
        (_, _, slope), (s, t) = self._parts, self._trigammas
        return self.problem.weights * slope**2 * (s + t)

    @property
    def working_response(self) -> Vector:
        (u, v, slope), (s, t) = self._parts, self._trigammas
        return self.eta - self.problem.offset + (u - v) / (slope * (s + t))

    @property
    def score(self) -> Vector:
        (a, b), (u, v, slope), w = self._shapes, self._parts, self.problem.weights
        return np.append((w * slope * (u - v)) @ self.problem.X, w @ (a * u + b * v))

    def weighted_rows(self) -> Iterator[Matrix]:
        """log φ adds a column to the weighted regression, and one row for what that leaves."""
        (a, b), (s, t), slope, X = self._shapes, self._trigammas, self._parts[2], self.problem.X
        rows = np.zeros((len(X) + 1, X.shape[1] + 1), order="F")
        rows[:-1, :-1], rows[:-1, -1], rows[-1, -1] = X, (a * s - b * t) / (slope * (s + t)), 1
        left = self.phi**2 * self.problem.weights @ (s * t / (s + t) - trigamma(np.array(self.phi)))
        return weighted(rows, np.append(self.weights, max(left, 0)))

    @cached_property
    def information(self) -> Factor:
        return factorize_blocks(self.weighted_rows, (len(self.eta) + 1, len(self.beta)))

    def observed(self, T: Matrix) -> Matrix:
        """By differences of the score, in the directions of T."""
        scores = [
            self.at(self.beta - 1e-4 * t).score - self.at(self.beta + 1e-4 * t).score for t in T.T
        ]
        return np.array(scores) @ T / 2e-4


def _start(problem: BetaProblem) -> BetaPoint:
    """The quasi-likelihood's first step; or its flat fit, if that step takes a mean to 0 or 1."""
    quasi = Problem(
        problem.X, problem.y, problem.weights, problem.offset, families.quasibinomial, problem.link
    )
    point = _with_precision(problem, starting_point(quasi))
    return point if np.isfinite(point.deviance) else _with_precision(problem, flat_fit(quasi))


def _with_precision(problem: BetaProblem, first: GlmPoint) -> BetaPoint:
    """The β of `first`, with φ matched to its residuals."""
    mu = problem.link.inverse(first.eta)
    spread = np.average((problem.y - mu) ** 2 / (mu * (1 - mu)), weights=problem.weights)
    if spread < 1e-12:
        raise LmteachError(
            "The means fit y perfectly, so the Beta precision is infinite and the likelihood has "
            "no maximum. Use fewer terms, or more rows."
        )
    return problem.at(np.append(first.beta, np.log(max(1 / spread - 1, 1))))


@np.errstate(all="ignore")
def solve_beta(problem: BetaProblem, quick: bool = True) -> Solution:
    passes = shortcut(problem, _start) if quick else []
    path = finished(passes or irls(_start(problem)))
    beta, joint = (path[-1].beta + path[-1].step)[:-1], path[-1].information
    # With log φ first, the rest of the triangle is β's information, allowing for φ's estimation.
    information = factorize(triangle(np.roll(joint.R, 1, axis=1))[1:, 1:])
    return Solution(problem, beta, path[-1].deviance, information, path, by_shortcut=bool(passes))


def fit_beta(model: Model, problem: Problem, response: Response) -> "BetaFit":
    problem = BetaProblem(
        problem.X, problem.y, problem.weights, problem.offset, problem.family, problem.link
    )
    solution = solve_beta(problem)
    precision = float(np.exp(solution.path[-1].beta[-1] + solution.path[-1].step[-1]))
    problem = replace(problem, family=families.beta(precision))
    return BetaFit(model, problem, solution, response, precision)


@dataclass(frozen=True, eq=False, repr=False)
class BetaFit(MeanFit):
    """Its deviance is −2 log L, for want of a perfect fit to measure from; weights are repeats."""

    precision: float

    def _solve(self, problem: Any, quick: bool = True) -> Solution:
        return solve_beta(problem, quick)

    @property
    def dispersion(self) -> float:
        """1 / (1 + precision), which multiplies μ(1 − μ) to give the variance."""
        return 1 / (1 + self.precision)

    @property
    def loglik(self) -> float:
        return -self.deviance / 2

    @property
    def _n_parameters(self) -> int:
        return self.rank + 1

    def _facts(self) -> list[str]:
        return [
            f"Log-likelihood {number(self.loglik)}, AIC {number(self.aic, 5)}",
            f"Variance μ(1 − μ)/(1 + φ), with precision φ = {number(self.precision)}",
            "Not a strict GLM: the Beta is an exponential family in logit y, not in y",
        ]
