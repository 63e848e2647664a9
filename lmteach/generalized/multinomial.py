"""The multinomial logit: a linear predictor for each level's log-odds against the baseline.

The parameters are the coefficients of the second level, then those of the third, and so on.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from ..design import Matrix, Vector
from ..design.arrays import rows_of
from ..linear.factorization import Factor, blocks, factorize_blocks
from .families import Family, binomial
from .irls import PATIENCE, Pass, finished, irls, plainly_finite
from .links import LINKS, Link
from .separation import Runaway, separated_rows
from .shortcut import shortcut
from .solution import Solution


def probabilities(eta: Matrix) -> Matrix:
    """exp(η) scaled to add up to 1 in each column; there is a row for each level."""
    odds = np.exp(eta - eta.max(axis=0))
    return odds / odds.sum(axis=0)


def spread(signs: Matrix, X: Matrix) -> Matrix:
    """Rows in the parameters: each row of X times each level's entry of `signs` but the first."""
    return (signs[1:, None, :] * X.T).reshape(len(signs[1:]) * X.shape[1], -1).T


@dataclass(frozen=True, eq=False)
class MultinomialProblem:
    X: Matrix
    Y: Matrix  # a row of truth values for each level, the baseline first
    weights: Vector
    offset: Matrix  # −∞ where a level has been driven to probability 0
    held: int | None = None  # a parameter that stays at 0
    family: Family = replace(binomial, name="multinomial")  # noqa: RUF009
    link: Link = LINKS["logit"]

    @property
    def size(self) -> int:
        return self.X.shape[1] * (len(self.Y) - 1)

    @cached_property
    def unit(self) -> float:
        return 0.1 * float(self.weights.mean())

    def free(self, rows: Matrix) -> Matrix:
        return rows if self.held is None else rows * (np.arange(self.size) != self.held)

    def rows(self, which: slice | Vector) -> Self:
        """The same problem on some of its rows."""
        X, Y, offset = rows_of(self.X, which), self.Y[:, which], self.offset[:, which]
        return replace(self, X=X, Y=Y, weights=self.weights[which], offset=offset)

    def holding(self, j: int, value: float) -> Self:
        offset, (level, column) = self.offset.copy(), divmod(j, self.X.shape[1])
        offset[level + 1] += value * self.X[:, column]
        return replace(self, offset=offset, held=j)

    def predictor(self, beta: Vector) -> Matrix:
        eta = self.offset.copy()
        for level, coefficients in enumerate(beta.reshape(len(eta) - 1, -1), start=1):
            eta[level] += self.X @ coefficients
        return eta

    def at(self, beta: Vector) -> "MultinomialPoint":
        return MultinomialPoint(self, beta, self.predictor(beta))


@dataclass(frozen=True, eq=False)
class MultinomialPoint:
    problem: MultinomialProblem
    beta: Vector
    eta: Matrix

    @cached_property
    def P(self) -> Matrix:
        return probabilities(self.eta)

    def at(self, beta: Vector) -> "MultinomialPoint":
        return self.problem.at(beta)

    @property
    def unit(self) -> float:
        return self.problem.unit

    @cached_property
    def deviance(self) -> float:
        return (
            -2 * float(self.problem.weights @ np.log((self.problem.Y * self.P).sum(axis=0))) + 0.0
        )

    @property
    def weights(self) -> Matrix:
        """For each row, the matrix w (diag p − pp′) of the levels after the baseline."""
        p = self.P[1:].T[:, :, None]
        return self.problem.weights[:, None, None] * p * (np.eye(p.shape[1]) - p.swapaxes(1, 2))

    @property
    def working_response(self) -> Matrix:
        ratio = self.problem.Y / self.P
        return (self.eta[1:] + ratio[1:] - ratio[0]).T

    @property
    def score(self) -> Vector:
        problem = self.problem
        return problem.free(((problem.weights * (problem.Y - self.P))[1:] @ problem.X).ravel())

    def weighted_rows(self) -> Iterator[Matrix]:
        """As diag p − pp′ = Σ p_k (e_k − p)(e_k − p)′, a row of X gives one for each level."""
        problem = self.problem
        for X, part in blocks(problem.X):
            p, root = self.P[:, part], np.sqrt(problem.weights[part] * self.P[:, part])
            for k, e in enumerate(np.eye(len(p))):
                yield problem.free(spread(root[k] * (e[:, None] - p), X))

    @cached_property
    def information(self) -> Factor:
        return factorize_blocks(self.weighted_rows, (self.problem.Y.size, self.problem.size))

    def observed(self, T: Matrix) -> None:
        """The link is canonical, so the observed information is the expected."""


def _even_odds(problem: MultinomialProblem) -> MultinomialPoint:
    return problem.at(np.zeros(problem.size))


@np.errstate(all="ignore")
def solve_multinomial(problem: MultinomialProblem, quick: bool = True) -> Solution:
    if quick and (passes := shortcut(problem, _even_odds)):
        return replace(_ending(problem, passes), by_shortcut=True)
    loop = irls(_even_odds(problem))
    passes = list(islice(loop, PATIENCE))
    if not plainly_finite(passes, problem.X):
        # Each row wants its own level's η to run ahead of each other level's.
        levels, rows = np.nonzero(~problem.Y)
        leads = problem.Y[:, rows] - np.eye(len(problem.Y))[:, levels]
        A = problem.free(spread(leads, problem.X[rows]))
        if (separated := separated_rows(A, np.ones(len(A)))).any():
            offset = problem.offset.copy()
            offset[levels[separated], rows[separated]] = -np.inf
            rest = replace(problem, offset=offset)
            found = _ending(rest, irls(_even_odds(rest)))
            runaway = Runaway(A[separated], found.information)
            return replace(found, path=tuple(passes), runaway=runaway)
    return _ending(problem, [*passes, *loop])


def _ending(problem: MultinomialProblem, passes: Iterable[Pass]) -> Solution:
    *_, last = path = finished(passes)
    return Solution(problem, last.beta + last.step, last.deviance, last.information, path)
