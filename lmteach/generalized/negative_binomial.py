"""Negative binomial regression: a generalized linear model for each k, and a search over k."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from ..design import Model, Vector
from ..errors import LmteachError
from ..linear.inference import Test
from ..text import number
from .families import negative_binomial
from .glm_fit import GlmFit
from .likelihood import Problem
from .response import Response
from .solution import solve


def fit_negative_binomial(
    model: Model, problem: Problem, response: Response, k: float | None
) -> "NegativeBinomialFit":
    """From the fit at the given k, or else at k = ∞, fit β and k in turn until k stays put."""
    solution = solve(problem)
    if k is not None:
        return NegativeBinomialFit(model, problem, solution, response, k, False)
    k = np.inf
    for _ in range(100):
        previous, k = k, best_k(problem.y, problem.link.inverse(solution.eta), problem.weights, k)
        near = 1e-7 if solution.on_edge is None else 1e-5
        near += 1e-16 * solution.information.condition  # the rounding in Xβ moves k too
        if np.isclose(k, previous, rtol=near, atol=0):
            return NegativeBinomialFit(model, problem, solution, response, previous, True)
        problem = replace(problem, family=negative_binomial(k))
        solution = solve(problem, solution.beta if solution.runaway is None else None)
    raise LmteachError('The estimate of k did not converge. Give k=, or use family="quasipoisson".')


def best_k(y: Vector, mu: Vector, weights: Vector, guess: float) -> float:
    """The k that maximises the likelihood for these means; ∞ if it is highest at the Poisson."""
    from scipy.optimize import brentq

    excess = weights @ ((y - mu) ** 2 - y)  # twice the slope in 1/k, at 1/k = 0
    if excess <= 0:
        return np.inf
    counts = np.unique(y)
    shares = np.bincount(np.searchsorted(counts, y), weights)

    def slope(log_k: float) -> float:
        k = np.exp(log_k)
        ways = shares @ (special.digamma(counts + k) - special.digamma(k))
        return k * (ways - weights @ np.log1p(mu / k) - weights @ ((y - mu) / (mu + k)))

    here = np.log(guess if guess < np.inf else weights @ mu**2 / excess)
    step = 0.01 * np.sign(slope(here))
    while step and np.sign(slope(here + step)) == np.sign(step):
        here, step = here + step, 4 * step
        if here > np.log(1e6 * mu.max()):  # no data could tell this from the Poisson
            return np.inf
    return float(np.exp(brentq(slope, here, here + step, xtol=1e-10) if step else here))


@dataclass(frozen=True, eq=False, repr=False)
class NegativeBinomialFit(GlmFit):
    """Deviances, standard errors and profiles hold k at its value; `lt.compare` does not."""

    k: float
    _k_is_estimated: bool

    @property
    def _n_parameters(self) -> int:
        return self.rank + self._k_is_estimated

    def _within(self, small: Any) -> Test:
        if not self._k_is_estimated and not getattr(small, "_k_is_estimated", False):
            return super()._within(small)
        if not self._k_is_estimated or small.family.name not in ("poisson", self.family.name):
            raise LmteachError(
                f"The first fit, with {small.family}, is no special case of the second."
            )
        test = self._test(
            2 * (self.loglik - small.loglik), self._n_parameters - small._n_parameters
        )
        if small.family.name != "poisson":
            return test
        without_k = special.chdtrc(test.df - 1, test.statistic) if test.df > 1 else 0.0
        note = "The Poisson is the boundary k = ∞, so k counts in only half of the p-value."
        return replace(test, p_value=float(test.p_value + without_k) / 2, note=note)

    def _facts(self) -> list[str]:
        how = (
            "estimated, so this is a GLM only with k held there"
            if self._k_is_estimated
            else "given, so this is a strict GLM"
        )
        return [*super()._facts(), f"Variance μ + μ²/k; k = {number(self.k)} is {how}"]

    def _notes(self) -> Iterator[str]:
        yield from super()._notes()
        if self.k == np.inf:
            yield "The counts are not overdispersed, so k = inf and this is the Poisson fit."
