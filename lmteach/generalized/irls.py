"""Iteratively reweighted least squares: the one loop behind every generalized fit.

Each pass replaces the log-likelihood by the quadratic with the same slope, the score X′W(z − η),
and the expected curvature, the information X′WX. The top of that quadratic is the weighted least
squares fit of the working response z. If the deviance is no lower there, the step is halved.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..design import Matrix, Vector
from ..errors import LmteachError
from ..linear.factorization import Factor, blocks

TOLERANCE = 1e-14  # of the fall in deviance that is still to be had, relative to the deviance
PATIENCE = 12  # passes that an easy fit needs at most
MOST_PASSES = 200


class Point(Protocol):
    """A log-likelihood at one value of the parameters."""

    @property
    def beta(self) -> Vector: ...
    @property
    def deviance(self) -> float: ...  # infinite or NaN where a mean is out of range
    @property
    def score(self) -> Vector: ...
    @property
    def information(self) -> Factor: ...
    @property
    def unit(self) -> float: ...  # a deviance too small to matter in the units of y
    def at(self, beta: Vector) -> "Point": ...
    def observed(self, T: Matrix) -> Matrix | None: ...  # T′JT, for the observed information J


@dataclass(frozen=True, eq=False)
class Pass:
    """Where one pass of the loop began. Only the last of a fit has `converged`."""

    beta: Vector
    deviance: float
    information: Factor
    step: Vector
    gain: float  # the fall in deviance that the step promises
    size: float  # what the gain is measured against
    converged: bool


def irls(point: Point, newton_from: int = PATIENCE) -> Iterator[Pass]:
    """Climb from a valid point, until converged or stuck. The caller must see which."""
    previous = np.inf
    for count in range(MOST_PASSES):
        T = point.information.T
        slope = T.T @ point.score
        # Where the expected curvature has proved a poor guide, use the observed: Newton's method.
        observed = point.observed(T) if count >= newton_from else None
        direction = slope if observed is None else _newton(observed, slope)
        step, gain = T @ direction, slope @ direction
        size = abs(point.deviance) + point.unit
        blur = _blur(point)
        only_rounding = count > newton_from and previous <= gain <= 1e-10 * size + blur**2
        converged = gain <= TOLERANCE * size or only_rounding
        converged = bool(converged and size < np.inf)
        yield Pass(point.beta, point.deviance, point.information, step, gain, size, converged)
        if converged:
            return
        slack = 1e-11 * size + 2 * blur * size**0.5
        for _ in range(60):
            trial = point.at(point.beta + step)
            if trial.deviance <= point.deviance + slack:
                break
            step = step / 2
        else:
            return
        point, previous = trial, gain


def settled(passes: list[Pass]) -> bool:
    """Converged, and not merely because some direction's weights have vanished."""
    return passes[-1].converged and passes[-1].information.rank >= passes[0].information.rank


def plainly_finite(passes: list[Pass], X: Matrix) -> bool:
    """A zero score, with no row on the move, proves that no direction separates the rows."""
    step, p = passes[-1].step, X.shape[1]
    steps = step[: len(step) // p * p].reshape(-1, p)  # one for each linear predictor
    moves = (np.abs(block @ step).max() for block, _ in blocks(X) for step in steps)
    return settled(passes) and all(move < 1e-3 for move in moves)


def finished(passes: Iterable[Pass]) -> tuple[Pass, ...]:
    """All the passes of a loop, which must have converged."""
    path = list(passes)
    if not settled(path):
        raise LmteachError(
            f"The fit did not converge in {len(path)} of at most {MOST_PASSES} passes, so there "
            f"are no estimates to report. With this link the likelihood may keep rising as "
            f"some mean heads for the end of its range. "
            f"Try the family's default link or the log, fewer terms, or center() on large values."
        )
    return tuple(path)


def _blur(point: Point) -> float:
    """The rounding in W^½Xβ to allow for. It counts where terms cancel, as with timestamps."""
    if point.information.condition > 1e11:  # so much would show in the estimates
        return 0.0
    return 2e-16 * float(point.information.lengths @ np.abs(point.beta))


def _newton(observed: Matrix, slope: Vector) -> Vector:
    """Newton's direction, kept uphill where the log-likelihood is flat or curves upwards."""
    curvatures, axes = np.linalg.eigh(np.nan_to_num(observed))
    return axes @ (axes.T @ slope / np.maximum(np.abs(curvatures), 1e-9))
