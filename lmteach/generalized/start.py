"""A first β whose means are all valid."""

import numpy as np

from ..design import Vector
from ..errors import LmteachError
from ..linear.factorization import factorize
from ..linear.least_squares import least_squares, orthonormal
from .likelihood import GlmPoint, Problem


def from_means(problem: Problem, mu: Vector) -> GlmPoint:
    """One weighted fit of the working response, as if the means were `mu`."""
    guess = GlmPoint(problem, np.zeros(problem.X.shape[1]), problem.link.link(mu))
    return problem.at(guess.information.solve((guess.weights * guess.working_response) @ problem.X))


def _level(problem: Problem) -> float:
    """η at the average of y."""
    mean = problem.weights @ problem.start_means / problem.weights.sum()
    return float(problem.link.link(np.array([mean]))[0])


def flat_fit(problem: Problem) -> GlmPoint:
    """The fit that comes nearest to giving every row the average of y."""
    return problem.at(least_squares(problem.X, _level(problem) - problem.offset).beta)


def starting_point(problem: Problem) -> GlmPoint:
    """One weighted fit from μ = y; failing that the flat fit; failing that any valid β."""
    point, level = from_means(problem, problem.start_means), _level(problem)
    if point.deviance <= GlmPoint(problem, point.beta, np.full(len(problem.X), level)).deviance:
        return point
    valid = [start for start in (point, flat_fit(problem)) if np.isfinite(start.deviance)]
    if valid:
        return min(valid, key=lambda start: start.deviance)
    point = problem.at(_innermost(problem, level))
    if not np.isfinite(point.deviance):
        low, high = problem.mean_range
        raise LmteachError(
            f"With {problem.link} no coefficients put every mean between {low:g} and {high:g}, "
            f"as {problem.family} needs. Add an intercept, or choose another link."
        )
    return point


def _innermost(problem: Problem, level: float) -> Vector:
    """The β that keeps every η furthest inside its range, by a linear program."""
    from scipy.optimize import linprog

    Q, T = orthonormal(problem.X, factorize(problem.X))
    sides = zip((-1, 1), problem.eta_range, strict=True)
    edges = [(sign, eta) for sign, eta in sides if np.isfinite(eta)]
    if not edges:
        return np.zeros(len(T))
    unit = min(abs(level - eta) for _, eta in edges)
    found = linprog(
        np.append(np.zeros(Q.shape[1]), -1),
        np.vstack([np.column_stack([sign * Q, np.ones(len(Q))]) for sign, _ in edges]),
        np.concatenate([sign * (eta - problem.offset) / unit for sign, eta in edges]),
        bounds=[(None, None)] * Q.shape[1] + [(None, 1)],
    )
    return unit * T @ found.x[:-1]
