"""Whether the likelihood has a finite maximum, decided by linear programming.

A row whose y is on an edge, such as a count of 0, is fitted better and better as its η runs off
to one side. The maximum is at infinity exactly when some direction d moves such rows only the
way they want to go, s_i x_i′d ≥ 0, moves at least one, and leaves every other row alone.
"""

from dataclasses import dataclass

import numpy as np

from ..design import Matrix, Vector
from ..linear.factorization import Factor, factorize
from ..linear.least_squares import orthonormal
from ..linear.solutions import null_vectors


def separated_rows(X: Matrix, signs: Vector) -> Vector:
    """The rows that run off. `signs` is ±1 where η wants to be ±∞, and 0 for the rest."""
    separated = np.zeros(len(X), bool)
    redundant = [np.flatnonzero(v)[-1] for v in null_vectors(factorize(X))]
    if not signs.any() or len(redundant) == X.shape[1]:
        return separated
    X = np.delete(X, redundant, axis=1)
    fixed = factorize(X[signs == 0])
    free = np.flatnonzero((signs != 0) & ~fixed.in_row_space(X))
    if len(free) == 0:
        return separated
    A = signs[free, None] * (X[free] @ np.transpose(list(null_vectors(fixed))))
    A = orthonormal(A, factorize(A))[0]
    A /= np.linalg.norm(A, axis=1, keepdims=True)
    # Rows once moved can be kept moving whatever comes next, so they are set aside.
    while len(A) and (moved := A @ _direction(A) > 1e-8).any():
        separated[free[moved]] = True
        A, free = A[~moved], free[~moved]
    return separated


def _direction(A: Matrix) -> Vector:
    """The d in a box that makes Σ(Ad) largest while Ad ≥ 0. Few rows bind, so they are added
    only as they are broken, and a million rows make a small program."""
    from scipy.optimize import linprog

    binding = np.zeros(len(A), bool)
    binding[:: max(1, len(A) // 200)] = True
    while True:
        d = linprog(
            -A.mean(axis=0), -A[binding], np.zeros(binding.sum()), bounds=(-1, 1),
            options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
        ).x  # fmt: skip
        slack = np.where(binding, 0, A @ d)
        worst = np.argsort(slack)[:200]
        if slack[worst[0]] > -1e-10:
            return d
        binding[worst] = True


@dataclass(frozen=True, eq=False)
class Runaway:
    """The rows that ran off, each signed so that it went to +∞, and the factor of the rest."""

    signed_rows: Matrix
    finite: Factor

    def limits(self, C: Matrix) -> Vector:
        """Where each c′β that is not finite goes: +∞ if c is a positive combination of rows that
        do, plus anything finite; −∞ likewise; NaN if that depends on the path taken."""
        from scipy.optimize import nnls

        lengths = np.hypot(self.finite.lengths, np.linalg.norm(self.signed_rows, axis=0))
        seen = np.linalg.qr(self.finite.V * (self.finite.lengths / lengths)[:, None]).Q

        def unseen(rows: Matrix) -> Matrix:
            rows = rows / lengths
            rows = rows - rows @ seen @ seen.T
            return np.round(rows / np.linalg.norm(rows, axis=1, keepdims=True), 12)

        cone = np.unique(unseen(self.signed_rows), axis=0).T
        distinct, back = np.unique(unseen(C), axis=0, return_inverse=True)
        limits = np.full(len(distinct), np.nan)
        for i, c in enumerate(distinct):
            for sign in (1, -1):
                if nnls(cone, sign * c)[1] < 1e-8:
                    limits[i] = sign * np.inf
        return limits[back.ravel()]
