"""V(Y) = σ²G, and the whitening that turns it into σ²I. Weights are G = diag(1/w)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..design import Matrix, Model, Vector
from ..design.arguments import floats
from ..design.limits import check_square
from ..errors import LmteachError


@dataclass(frozen=True, eq=False)
class Diagonal:
    """Uncorrelated errors, with precisions `weights` or all alike."""

    weights: Vector | None

    @property
    def log_determinant(self) -> float:
        return 0.0 if self.weights is None else -float(np.log(self.weights).sum())

    @cached_property
    def _roots(self) -> Vector | None:
        return None if self.weights is None else np.sqrt(self.weights)

    def whiten(self, A: Matrix) -> Matrix:
        return A if self._roots is None else (A.T * self._roots).T

    def unwhiten(self, A: Matrix) -> Matrix:
        return A if self._roots is None else (A.T / self._roots).T

    whiten_symmetrically = whiten


@dataclass(frozen=True, eq=False)
class Dense:
    """A known G = LL′. Every such L gives the same fit, and Cholesky's is the quickest."""

    G: Matrix
    L: Matrix

    @property
    def log_determinant(self) -> float:
        return 2 * float(np.log(np.diag(self.L)).sum())

    def whiten(self, A: Matrix) -> Matrix:
        from scipy.linalg import solve_triangular

        return solve_triangular(self.L, A, lower=True, check_finite=False)

    def unwhiten(self, A: Matrix) -> Matrix:
        return self.L @ A

    @cached_property
    def _inverse_root(self) -> Matrix:
        vectors, roots, _ = np.linalg.svd(self.L)
        return vectors / roots @ vectors.T

    def whiten_symmetrically(self, A: Matrix) -> Matrix:
        """G^(−1/2) A, by the positive definite root: the only one blind to the order of rows."""
        return self._inverse_root @ A


def covariance_of(model: Model, G: Any) -> Diagonal | Dense:
    """The covariance of the fitted rows, from the weights or from G for the rows given."""
    if G is None:
        return Diagonal(model.weights)
    if model.weights is not None:
        raise LmteachError("Give weights or G, not both: weights w are the same as G = diag(1/w).")
    given, n = model.rows.given, len(model.rows.given)
    check_square(n, "G", "Uncorrelated errors need only weights=.")
    if floats(G, "G").shape != (n, n):
        raise LmteachError(f"G must be {n} × {n}, one row for each in the data, not {np.shape(G)}.")
    if (
        isinstance(G, pd.DataFrame)
        and set(G.index) == set(G.columns) == set(given)
        and given.is_unique
    ):
        G = G.loc[given, given]
    take = model.rows.take
    return _dense(np.array(take(take(np.asarray(G, dtype=float)).T).T))


def _dense(G: Matrix) -> Dense:
    """G with its Cholesky factor, if it is a covariance."""
    from scipy import linalg

    if not np.isfinite(G).all():
        raise LmteachError("G has missing or infinite entries, but it must be known in full.")
    sd = np.sqrt(np.abs(np.diag(G)))
    if not linalg.issymmetric(G) and (lopsided := np.abs(G - G.T) > 1e-10 * np.outer(sd, sd)).any():
        i, j = np.argwhere(lopsided)[0]
        raise LmteachError(
            f"G is a covariance, so it must be symmetric, but entry ({i}, {j}) is {G[i, j]:g} "
            f"and entry ({j}, {i}) is {G[j, i]:g}."
        )
    try:
        L = linalg.cholesky(G.T, lower=True, check_finite=False)  # G.T is in LAPACK's order
    except np.linalg.LinAlgError:
        L = np.zeros_like(G)
    if (np.diag(L) <= 1e-6 * sd).any():
        raise LmteachError(
            "G must be positive definite, but it gives some combination of the rows a variance "
            "that is zero or negative, to within rounding. Check that no correlation reaches ±1."
        )
    return Dense(G, L)
