"""The multinomial logit: a linear predictor for each level's log-odds against the baseline.

The parameters are the coefficients of the second level, then those of the third, and so on.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from ..design import Matrix, Vector
from ..linear.factorization import Factor, blocks, factorize_blocks
from .families import Family, binomial
from .irls import PATIENCE, irls
from .links import LINKS, Link
from .separation import Runaway, separated_rows
from .solution import Solution, finished, plainly_finite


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
    Y: Matrix  # a row of indicators for each level, the baseline first
    weights: Vector
    offset: Matrix  # −∞ where a level has been driven to probability 0
    held: int | None = None  # a parameter that stays at 0
    family: Family = replace(binomial, name="multinomial")  # noqa: RUF009
    link: Link = LINKS["logit"]

    @property
    def size(self) -> int:
        return self.X.shape[1] * (len(self.Y) - 1)

    def free(self, rows: Matrix) -> Matrix:
        return rows if self.held is None else rows * (np.arange(self.size) != self.held)

    def holding(self, j: int, value: float) -> Self:
        offset, (level, column) = self.offset.copy(), divmod(j, self.X.shape[1])
        offset[level + 1] += value * self.X[:, column]
        return replace(self, offset=offset, held=j)

    def at(self, beta: Vector) -> "MultinomialPoint":
        eta = self.offset.copy()
        eta[1:] += beta.reshape(len(eta) - 1, -1) @ self.X.T
        return MultinomialPoint(self, beta, eta, probabilities(eta))


@dataclass(frozen=True, eq=False)
class MultinomialPoint:
    problem: MultinomialProblem
    beta: Vector
    eta: Matrix
    P: Matrix

    def at(self, beta: Vector) -> "MultinomialPoint":
        return self.problem.at(beta)

    @property
    def unit(self) -> float:
        return 0.1 * float(self.problem.weights.mean())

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

    @cached_property
    def information(self) -> Factor:
        """As diag p − pp′ = Σ p_k (e_k − p)(e_k − p)′, a row of X gives one for each level."""
        problem = self.problem

        def rows() -> Iterator[Matrix]:
            for block, part in blocks(problem.X):
                X = np.asfortranarray(block)
                p, root = self.P[:, part], np.sqrt(problem.weights[part] * self.P[:, part])
                for k, e in enumerate(np.eye(len(p))):
                    yield problem.free(spread(root[k] * (e[:, None] - p), X))

        return factorize_blocks(rows, (problem.Y.size, problem.size))

    def observed(self, T: Matrix) -> None:
        """The link is canonical, so the observed information is the expected."""


@np.errstate(all="ignore")
def solve_multinomial(problem: MultinomialProblem) -> Solution:
    loop = irls(problem.at(np.zeros(problem.size)))
    passes, runaway = list(islice(loop, PATIENCE)), None
    if not plainly_finite(passes, problem.X):
        # Each row wants its own level's η to run ahead of each other level's.
        levels, rows = np.nonzero(problem.Y == 0)
        leads = problem.Y[:, rows] - np.eye(len(problem.Y))[:, levels]
        A = problem.free(spread(leads, problem.X[rows]))
        if (separated := separated_rows(A, np.ones(len(A)))).any():
            offset = problem.offset.copy()
            offset[levels[separated], rows[separated]] = -np.inf
            problem = replace(problem, offset=offset)
            last = finished(irls(problem.at(np.zeros(problem.size))))[-1]
            runaway = Runaway(A[separated], last.information)
    if runaway is None:
        passes = list(finished([*passes, *loop]))
        last = passes[-1]
    point = problem.at(last.beta + last.step)
    return Solution(point.beta, point.eta, point.deviance, last.information, tuple(passes), runaway)
