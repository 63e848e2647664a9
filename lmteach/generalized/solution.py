"""The maximum of a likelihood, wherever it lies: inside, on an edge, or at infinity."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from ..design import Matrix, Vector
from ..errors import LmteachError
from ..linear.factorization import Factor, factorize
from .irls import PATIENCE, Pass, Point, finished, irls, plainly_finite, settled
from .likelihood import GlmPoint, Problem
from .runs import Runs
from .separation import Runaway, separated_rows
from .shortcut import shortcut
from .start import from_means, starting_point

LARGE = 50_000  # rows from which other peaks are no longer looked for


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Any
    beta: Vector
    deviance: float
    information: Factor
    path: tuple[Pass, ...]
    limits: Vector | None = None  # η, where it is not Xβ + offset in every row
    runaway: Runaway | None = None
    on_edge: Vector | None = None  # the rows whose means are held on an edge of the range
    by_shortcut: bool = False  # if so, the path is only the last few passes

    @cached_property
    def eta(self) -> Matrix:
        """The linear predictor; infinite in the rows that run off."""
        return self.problem.predictor(self.beta) if self.limits is None else self.limits


@np.errstate(all="ignore")  # a trial step may overflow; the loop sees that and halves it
def solve(problem: Problem, start: Vector | None = None, quick: bool = True) -> Solution:
    """The maximum likelihood fit of a generalized linear model."""
    may_meet_edge = np.isfinite(problem.eta_ends).any() and np.isfinite(problem.ends).any()
    quick = quick and start is None and not may_meet_edge
    if quick and (passes := shortcut(problem, starting_point)):
        return replace(_peak(problem, passes, start), by_shortcut=True)
    loop = irls(_start(problem, start))
    passes = list(islice(loop, PATIENCE))
    if not plainly_finite(passes, problem.X) and (unreachable := np.isinf(problem.ends)).any():
        separated = separated_rows(problem.X, np.where(unreachable, np.sign(problem.ends), 0))
        if separated.any():
            return _at_infinity(problem, separated, passes)
    if may_meet_edge:
        eta, reachable = problem.at(passes[-1].beta).eta, np.isfinite(problem.ends)
        room = np.abs(eta - problem.ends)[reachable]
        if not settled(passes) or room.min() < 1e-4 * np.abs(eta).max():
            return _along_barrier(problem, passes[0].beta, reachable)
    return _peak(problem, [*passes, *loop], start)


def _peak(problem: Problem, passes: list[Pass], start: Vector | None) -> Solution:
    if start is None and len(problem.X) < LARGE and problem.may_have_several_peaks:
        passes = _highest_peak(problem, passes)
    _refuse_drift(problem, passes[-1])
    return _interior(problem, finished(passes))


def _refuse_drift(problem: Problem, last: Pass) -> None:
    """A y that the family allows but the link cannot reach, such as a Gaussian 0 under the log,
    can draw a mean on for ever while the deviance all but stops falling."""
    if problem.mean_range == problem.family.mean_range:
        return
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


def _start(problem: Problem, start: Vector | None) -> Point:
    runs = Runs(problem)
    if start is not None and np.isfinite((point := runs.at(start)).deviance):
        return point
    return runs.at(starting_point(problem).beta)


def _interior(problem: Problem, path: tuple[Pass, ...]) -> Solution:
    last = path[-1]
    beta = last.beta + last.step  # too small a step to change the deviance or the weights
    return Solution(problem, beta, max(last.deviance, 0.0), last.information, path)


def _at_infinity(problem: Problem, separated: Vector, passes: list[Pass]) -> Solution:
    """In the limit the separated rows are fitted exactly, and the rest as if alone."""
    eta, rest = problem.ends.copy(), problem.rows(np.flatnonzero(~separated))
    if separated.all():
        found = Solution(rest, 0 * passes[0].beta, 0.0, factorize(rest.X), ())
    else:
        found = solve(rest)
    eta[~separated] = found.eta
    on_edge = None if found.on_edge is None else np.isfinite(eta) & (eta == problem.ends)
    signed = np.sign(eta[separated, None]) * problem.X[separated]
    runaway = Runaway(signed, found.information)
    path, information = tuple(passes), found.information
    return Solution(problem, found.beta, found.deviance, information, path, eta, runaway, on_edge)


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
    return Solution(problem, beta, deviance, factorize(problem.X), path, eta, on_edge=on_edge)
