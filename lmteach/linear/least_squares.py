"""Least squares on arrays, to the accuracy that the data allow."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..design import Matrix, Vector
from . import exact
from .covariance import Diagonal
from .factorization import EASY, SMALL, Factor, blocks, factorize

HARD = 10_000  # a condition number from which plain arithmetic loses digits worth having
EQUAL = Diagonal(None)


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """One solution β of X′Xβ = X′y, and the residuals that all solutions share."""

    unweighted: Matrix
    beta: Vector
    residuals: Vector
    factor: Factor
    rows: Diagonal = EQUAL

    @cached_property
    def X(self) -> Matrix:
        """The matrix that was fitted, each row scaled by the root of its weight."""
        return self.rows.whiten(self.unweighted)

    @cached_property
    def rss(self) -> float:
        return float(np.sum(self.residuals**2))

    @cached_property
    def basis(self) -> Matrix:
        """Q = XT, whose orthonormal columns span those of X, so that H = QQ′."""
        return orthonormal(self.X, self.factor)[0]

    @cached_property
    def leverage(self) -> Vector:
        """The diagonal of H = QQ′, without forming the n × n matrix."""
        if self.polished is self.factor:
            return self.rows.whiten(self.rows.whiten(self.factor.variances(self.unweighted)))
        return np.einsum("ij,ij->i", self.basis, self.basis)

    @cached_property
    def polished(self) -> Factor:
        """The factor with T good to the last digits, for standard errors."""
        if self.factor.condition < (HARD if self.unweighted.size > SMALL else EASY):
            return self.factor
        return replace(self.factor, T=orthonormal(self.X, self.factor)[1])


def _powers_of_two(factor: Factor) -> Vector:
    """Nearly the columns' lengths, but such that dividing by them rounds nothing."""
    return 2.0 ** np.frexp(factor.lengths)[1]


def orthonormal(X: Matrix, factor: Factor) -> tuple[Matrix, Matrix]:
    """Q = XT and T, corrected where rounding in T leaves Q short of orthonormal."""
    if factor.condition < EASY:
        return X @ factor.T, factor.T
    d = _powers_of_two(factor)
    Q = np.vstack([exact.product(block / d, factor.T * d[:, None]) for block, _ in blocks(X)])
    mend = np.linalg.inv(np.linalg.cholesky(Q.T @ Q).T)  # very nearly the identity
    return Q @ mend, factor.T @ mend


def least_squares(
    X: Matrix, y: Vector, factor: Factor | None = None, rows: Diagonal = EQUAL, small: int = SMALL
) -> LeastSquares:
    """Minimise ‖y − Xβ‖²; or ‖y − W^½Xβ‖² for the weights of `rows`, without copying X.

    An X of up to `small` cells is refined exactly, whether it needs that or not.

    >>> fit = least_squares(np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 2, 6]))
    >>> fit.beta, fit.rss
    (array([0.5, 2.5]), 1.5)
    """
    factor, scaled = factor or factorize(X, rows.weights), rows.whiten
    beta = factor.solve(X.T @ scaled(y))
    residuals = y - scaled(X @ beta)
    size = np.linalg.norm(y)
    if X.size <= small or factor.condition > HARD or np.linalg.norm(residuals) < size / HARD:
        beta, residuals = _refine(scaled(X), y, factor, beta, residuals)
    else:
        correction = factor.solve(X.T @ scaled(residuals))
        beta += correction
        residuals -= scaled(X @ correction)
    # What is left of a perfect fit is the rounding of y and of the terms that add up to it.
    terms = min(np.linalg.norm(beta * factor.lengths), 1000 * size)
    if factor.rank == len(y) or np.linalg.norm(residuals) <= 1e-15 * max(size, terms):
        residuals = np.zeros(len(y))
    return LeastSquares(X, beta, residuals, factor, rows)


def _refine(X: Matrix, y: Vector, factor: Factor, beta: Vector, e: Vector) -> tuple[Vector, Vector]:
    """Correct β and e together until e + Xβ = y and X′e = 0, with both sides worked exactly."""
    d, lost = _powers_of_two(factor), math.log10(factor.condition)
    for _ in range(int((20 + 2 * lost) / (15 - lost))):  # each pass gains 15 − lost digits
        gap, slope = np.empty(len(y)), []
        for block, rows in blocks(X):
            scaled = block / d
            gap[rows] = exact.product(scaled, -beta * d, y[rows], -e[rows])
            slope += exact.parts(scaled.T, e[rows])
        correction = factor.solve(
            X.T @ gap + d * [math.fsum(s) for s in np.transpose(slope).tolist()]
        )
        beta = beta + correction
        e = e + (gap - X @ correction)
    return beta, e
