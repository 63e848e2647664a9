"""A quicker way up the likelihood of a long table.

Nearly all the cost of a pass of IRLS is in the information, X′WX. Any rough stand-in for it leads
to the same place, since only the score says where the top is. So we take the information from a
sample of the rows, and correct it after each step by what that step did to the score. IRLS then
has the last word, on all the rows, and one pass is usually enough.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from ..design import Matrix, Vector
from ..errors import LmteachError
from ..linear.factorization import Factor
from .irls import TOLERANCE, Pass, Point, irls, plainly_finite
from .runs import Runs

MANY = 3_000  # rows from which this saves time
LONG = 20_000  # rows from which a pass on the sample costs less than the steps that it saves
MOST_STEPS = 18
MOST_PASSES = 5


def shortcut(problem: Any, starting_point: Callable[[Any], Point]) -> list[Pass]:
    """The last passes of IRLS, at a maximum that is plainly finite; none if there is any doubt."""
    n, p = problem.X.shape
    if n < max(MANY, 50 * p):
        return []
    stride = min(n / max(1_000, 40 * p), 7 * np.e)  # not a whole number, as rows may come in cycles
    with suppress(LmteachError):
        if (guess := _on_sample(problem, starting_point, stride)) is None:
            return []
        runs, beta = Runs(problem), guess.beta + guess.step
        T = guess.information.T / np.sqrt(stride)
        if not _has_whole_rank(guess.information, problem.X):
            T = runs.at(beta).information.T
        point = runs.at(secant_steps(runs.score, beta, T, TOLERANCE * stride * guess.size))
        if np.isfinite(point.deviance):
            passes = list(islice(irls(point), MOST_PASSES))
            if plainly_finite(passes, problem.X) and passes[0].information.rank == T.shape[1]:
                return passes
    return []


def _on_sample(problem: Any, starting_point: Callable[[Any], Point], stride: float) -> Pass | None:
    """The last pass of a rough fit to one row in each `stride`; None if a level is all but lost."""
    n, p = problem.X.shape
    sample = problem.rows(np.arange(0, n - 1, stride).astype(int))
    if problem.X[:, np.count_nonzero(sample.X, axis=0) < 4].any():
        return None
    for guess in islice(irls(starting_point(sample)), 1 if n < LONG else MOST_PASSES):
        if guess.gain < 5 * p * guess.size / len(sample.X):  # no more than sampling error
            break
    return guess


def _has_whole_rank(sample: Factor, X: Matrix) -> bool:
    """Whether the sample's dependent columns, if it has any, are as dependent in all the rows."""
    if sample.full_rank:
        return True
    v = np.cos(np.arange(len(sample.T)) ** 2)  # any direction that no design would favour
    v = (v - sample.V @ (sample.V.T @ v)) / sample.lengths  # its part in the sample's null space
    return len(v) == X.shape[1] and bool(np.linalg.norm(X @ v) < 1e-11)


def secant_steps(
    score: Callable[[Vector], Vector], beta: Vector, T: Matrix, enough: float
) -> Vector:
    """A β nearer to where the score is zero, by the BFGS method.

    TT′ is a first guess at the inverse information, and is kept true to the latest step.
    """
    slope, share, before = score(beta), 1.0, 0.0
    for _ in range(MOST_STEPS):
        direction = T.T @ slope
        step, gain = share * T @ direction, direction @ direction
        if gain <= enough or gain * gain <= before * enough / 10:  # or it will be, at this rate
            return beta + step
        ahead = score(beta + step)
        if not step @ ahead > -2 * share * gain:  # far past the top, or out of range
            share /= 4
            continue
        fall = slope - ahead
        if (curvature := step @ fall) > 0:
            T = T + np.outer(step / curvature, np.sqrt(curvature / gain) * direction - fall @ T)
        beta, slope, share, before = beta + step, ahead, 1.0, gain
    return beta
