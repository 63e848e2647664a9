"""Least squares on arrays, to the accuracy that the data allow."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..design import Matrix, Vector
from . import exact
from .covariance import Diagonal
from .factorization import EASY, SMALL, Factor, blocks, cross_products, factorize, weighted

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
        Q = _nearly_orthonormal(weighted(self.unweighted, self.rows.weights, 4), self.factor)
        return replace(self.factor, T=self.factor.T @ _mend(cross_products(Q)))


def _powers_of_two(factor: Factor) -> Vector:
    """Nearly the columns' lengths, but such that dividing by them rounds nothing."""
    return 2.0 ** np.frexp(factor.lengths)[1]


def orthonormal(X: Matrix, factor: Factor) -> tuple[Matrix, Matrix]:
    """Q = XT and T, corrected where rounding in T leaves Q short of orthonormal."""
    if factor.condition < EASY:
        return X @ factor.T, factor.T
    Q = np.vstack(list(_nearly_orthonormal(weighted(X, None, 4), factor)))
    mend = _mend(Q.T @ Q)
    return Q @ mend, factor.T @ mend


def _nearly_orthonormal(rows: Iterator[Matrix], factor: Factor) -> Iterator[Matrix]:
    """The blocks of XT, worked exactly in the last columns, whose terms all but cancel."""
    d, s = _powers_of_two(factor), factor.singular_values
    k = np.count_nonzero(s > s[0] / 10)
    for block in rows:
        yield np.hstack([block @ factor.T[:, :k], exact.product(block / d, (factor.T.T * d)[k:].T)])


def _mend(products: Matrix) -> Matrix:
    """From Q′Q, the matrix M that makes QM orthonormal. It is very nearly the identity."""
    return np.linalg.inv(np.linalg.cholesky(products).T)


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
        for block, rows in blocks(X, 4):
            scaled = block / d
            gap[rows] = exact.product(scaled, -beta * d, y[rows], -e[rows])
            slope += exact.parts(scaled.T, e[rows])
        correction = factor.solve(
            X.T @ gap + d * [math.fsum(s) for s in np.transpose(slope).tolist()]
        )
        beta = beta + correction
        e = e + (gap - X @ correction)
    return beta, e
