"""The maximum of a likelihood, wherever it lies: inside, on an edge, or at infinity."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..design import Matrix, Vector
from ..errors import LmteachError
from ..linear.factorization import Factor, factorize
from .irls import MOST_PASSES, PATIENCE, Pass, irls
from .likelihood import GlmPoint, Problem
from .separation import Runaway, separated_rows
from .start import from_means, starting_point

LARGE = 50_000  # rows from which a fit to a sample of them is the quickest start


@dataclass(frozen=True, eq=False)
class Solution:
    beta: Vector
    eta: Matrix  # infinite in the rows that run off
    deviance: float
    information: Factor
    path: tuple[Pass, ...]
    runaway: Runaway | None = None
    on_edge: Vector | None = None  # the rows whose means are held on an edge of the range


def plainly_finite(passes: list[Pass], X: Matrix) -> bool:
    """A zero score, with no row on the move, proves that no direction separates the rows."""
    last = passes[-1]
    return settled(passes) and bool(np.abs(last.step.reshape(-1, X.shape[1]) @ X.T).max() < 1e-3)


def settled(passes: list[Pass]) -> bool:
    """Converged, and not merely because some direction's weights have vanished."""
    return passes[-1].converged and passes[-1].information.rank >= passes[0].information.rank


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


@np.errstate(all="ignore")  # a trial step may overflow; the loop sees that and halves it
def solve(problem: Problem, start: Vector | None = None) -> Solution:
    """The maximum likelihood fit of a generalized linear model."""
    loop = irls(_start(problem, start))
    passes = list(islice(loop, PATIENCE))
    unreachable = np.isinf(problem.ends)
    if unreachable.any() and not plainly_finite(passes, problem.X):
        separated = separated_rows(problem.X, np.where(unreachable, np.sign(problem.ends), 0))
        if separated.any():
            return _at_infinity(problem, separated, passes)
    reachable = np.isfinite(problem.ends)
    if reachable.any():
        eta = problem.at(passes[-1].beta).eta
        room = np.abs(eta - problem.ends)[reachable]
        if not settled(passes) or room.min() < 1e-4 * np.abs(eta).max():
            return _along_barrier(problem, passes[0].beta, reachable)
    passes += loop
    if start is None and len(problem.X) < LARGE and problem.family.estimates_dispersion:
        passes = _highest_peak(problem, passes)
    _refuse_drift(problem, passes[-1])
    return _interior(problem, finished(passes))


def _refuse_drift(problem: Problem, last: Pass) -> None:
    """A y that the family allows but the link cannot reach, such as a Gaussian 0 under the log,
    can draw a mean on for ever while the deviance all but stops falling."""
    beyond = (problem.y != problem.start_means) & np.isnan(problem.ends)
    if not beyond.any():
        return
    eta, moves = problem.at(last.beta).eta[beyond], problem.X[beyond] @ last.step
    weighted, plain = last.information, factorize(problem.X)
    weightless = weighted.rank < plain.rank or weighted.condition > 1e7 * plain.condition
    if weightless or (np.abs(moves) > 1e-3 * (1 + np.abs(eta))).any():
        low, high = problem.mean_range
        raise LmteachError(
            f"The likelihood has no finite maximum: {problem.link} keeps means between {low:g} "
            f"and {high:g}, and a group of responses that is not between them draws its mean on "
            f"to the edge for ever. Use the identity link, or leave that group out."
        )


def _highest_peak(problem: Problem, passes: list[Pass]) -> list[Pass]:
    """If some rows curve the wrong way there may be several peaks, so climb from elsewhere too."""
    if (problem.at(passes[-1].beta).observed_weights >= 0).all():
        return passes
    mu = problem.start_means
    for share in (0.1, 0.5, 1):
        point = from_means(problem, mu + share * (mu.mean() - mu))
        other = list(irls(point)) if np.isfinite(point.deviance) else passes
        if other[-1].deviance < passes[-1].deviance * (1 - 1e-9):
            passes = other
    return passes


def _start(problem: Problem, start: Vector | None) -> GlmPoint:
    if start is None and len(problem.X) >= LARGE:
        try:
            sample = problem.rows(np.arange(0, len(problem.X), 19))
            passes = list(islice(irls(starting_point(sample)), PATIENCE))
            start = passes[-1].beta if plainly_finite(passes, sample.X) else None
        except LmteachError:
            pass
    if start is not None and np.isfinite((point := problem.at(start)).deviance):
        return point
    return starting_point(problem)


def _interior(problem: Problem, path: tuple[Pass, ...]) -> Solution:
    last = path[-1]
    point = problem.at(last.beta + last.step)  # too small a step to change the deviance or weights
    return Solution(point.beta, point.eta, max(last.deviance, 0.0), last.information, path)


def _at_infinity(problem: Problem, separated: Vector, passes: list[Pass]) -> Solution:
    """In the limit the separated rows are fitted exactly, and the rest as if alone."""
    eta, rest = problem.ends.copy(), problem.rows(~separated)
    if separated.all():
        found = Solution(0 * passes[0].beta, rest.y, 0.0, factorize(rest.X), ())
    else:
        found = solve(rest)
    eta[~separated] = found.eta
    on_edge = None if found.on_edge is None else np.isfinite(eta) & (eta == problem.ends)
    signed = np.sign(eta[separated, None]) * problem.X[separated]
    runaway = Runaway(signed, found.information)
    return replace(found, eta=eta, path=tuple(passes), runaway=runaway, on_edge=on_edge)


def _along_barrier(problem: Problem, beta: Vector, reachable: Vector) -> Solution:
    """Find a maximum that may be on an edge of the range, as under a log-binomial model.

    Moving each y that is on an edge a little way inside makes the likelihood fall to zero at
    that edge, so its maximum is interior. As the move shrinks, that maximum nears the true one.
    """
    inward = np.where(reachable, problem.start_means - problem.y, 0)
    path: tuple[Pass, ...] = ()
    rooms = []
    for share in 0.1 ** np.arange(11):
        eased = replace(problem, y=problem.y + share * inward)
        path += finished(irls(eased.at(beta), newton_from=0))[-1:]
        beta = path[-1].beta
        path = (*path[:-1], replace(path[-1], deviance=problem.at(beta).deviance))
        rooms.append(np.abs(problem.at(beta).eta - problem.ends))
    on_edge = rooms[-1] < rooms[-4] / 10  # these are still closing on it
    if not on_edge.any():
        return _interior(problem, path)
    gap = (problem.ends - problem.at(beta).eta)[on_edge]
    T = path[-1].information.T  # so as to close the gap at least cost to the other rows
    beta = beta + T @ np.linalg.lstsq(problem.X[on_edge] @ T, gap, rcond=1e-10)[0]
    eta = np.where(on_edge, problem.ends, problem.at(beta).eta)
    deviance = float(GlmPoint(problem, beta, eta).unit_deviances[~on_edge].sum())
    return Solution(beta, eta, deviance, factorize(problem.X), path, on_edge=on_edge)
