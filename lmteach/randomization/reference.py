"""The reference distribution of F: its value under each assignment that the design allows.

If the treatments do nothing, each unit would have given the same response under any assignment.
The sum of squares in each stratum is then fixed, so F rises and falls with the treatments' sum of
squares ‖Q′y‖², and one matrix product gives that for thousands of assignments.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..design import Matrix, Vector
from ..errors import LmteachError
from .assignments import Assignments
from .blocks import WITHIN, Blocks
from .experiment import NOISE, Experiment, span
from .structure import Structure, batches


@dataclass(frozen=True, eq=False)
class Reference:
    units: Structure | Blocks
    strata: tuple[str, ...]  # those in which the treatments differ
    y: Vector  # projected into those strata
    Q: Matrix  # an orthonormal basis of the treatment contrasts
    labels: Vector  # each unit's treatment, numbered from 0
    rounding: float

    @property
    def df(self) -> int:
        return self.Q.shape[1]

    @property
    def df_residual(self) -> int:
        return sum(self.units.strata[stratum] for stratum in self.strata) - self.df

    @property
    def observed(self) -> Vector:
        """The treatments' sum of squares under the assignment that was made."""
        return self.squares(self.y)

    def squares(self, Y: Matrix) -> Vector:
        """The treatments' sum of squares for each row of rearranged responses."""
        return np.sum((Y @ self.Q) ** 2, axis=-1)

    def F(self, squares: Vector) -> Vector:
        """F for these sums of squares: infinite for a perfect fit, and NaN if y does not vary."""
        total = self.y @ self.y
        residual = np.where(total - squares > 1e-14 * total, total - squares, 0.0)
        with np.errstate(divide="ignore", invalid="ignore"):
            return (squares / self.df) / (residual / self.df_residual)

    def as_large(self, squares: Vector) -> Vector:
        """Which reach the observed one. A tie counts, though rounding may have broken it."""
        slack = 1e-12 * np.linalg.norm(self.y) + self.rounding
        return np.sqrt(squares) >= np.sqrt(self.observed) - slack

    def listed(self, every: Assignments) -> Iterator[Vector]:
        """The sums of squares of all the assignments, in batches, from their treatment totals."""
        rows = self.Q[np.unique(self.labels, return_index=True)[1]]
        for batch in batches(self.units.n, every.count):
            size = len(batch)
            cells = every.take(np.arange(batch.start, batch.stop))
            cells = cells + len(rows) * np.arange(size)[:, None]
            totals = np.bincount(cells.ravel(), np.tile(self.y, size)).reshape(size, -1)
            yield np.sum((totals @ rows) ** 2, axis=1)

    def drawn(self, draws: int, seed: Any) -> Iterator[Vector]:
        """The sums of squares of so many fresh randomizations, in batches."""
        rng = np.random.default_rng(seed)
        for batch in batches(self.units.n, draws):
            yield self.squares(self.units.shuffle(self.y, len(batch), seed=rng))


def reference(experiment: Experiment) -> Reference:
    """Set aside the strata, such as complete blocks, in which the treatments do not differ."""
    units, X = experiment.units, experiment.X
    basis = experiment.basis(X.shape[1])
    Q = span(basis - basis.mean(axis=0))
    if not Q.size:
        raise LmteachError("The formula has no treatment that varies, so there is nothing to test.")
    if isinstance(units, Blocks):
        # A unit's row of Q now depends on its block, so each block has labels of its own.
        Q = span(units.project(WITHIN, Q))
        X = np.column_stack([units.starts.repeat(units.sizes), X])
    strata = tuple(s for s in units.strata if np.linalg.norm(units.project(s, Q)) > NOISE)
    y = np.sum([units.project(stratum, experiment.y) for stratum in strata], axis=0)
    if np.linalg.norm(y) <= experiment.rounding:
        y = np.zeros_like(y)
    labels = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    labels = labels.astype(np.min_scalar_type(labels.max()))
    found = Reference(units, strata, y, Q, labels, experiment.rounding)
    if not found.df_residual:
        raise LmteachError(
            "The treatments take every degree of freedom of their strata, so there is no residual "
            "and no F. They need replicating, or the formula needs fewer terms."
        )
    return found
