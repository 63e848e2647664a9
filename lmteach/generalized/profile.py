"""Profile likelihood intervals: hold one coefficient, refit the rest, and watch the deviance."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..errors import LmteachError
from .solution import Solution


def profile_limits(
    problem: Any, solve: Callable[[Any], Solution], best: Solution, j: int, reach: float
) -> tuple[float, float]:
    """The values of coefficient j at which the deviance has risen by `reach`."""
    from scipy.optimize import brentq

    @cache  # brentq asks again for the ends of its bracket
    def excess(value: float) -> float:
        try:
            rise = solve(problem.holding(j, value)).deviance - best.deviance
        except LmteachError:  # no valid means, so the likelihood is zero
            rise = 100 * reach
        return np.sqrt(max(rise, 0.0)) - np.sqrt(reach)  # nearly straight, so roots come quickly

    def crossing(start: float, step: float, inside: bool) -> float:
        """Walk in growing steps until the interval is left, or entered, and find where."""
        for _ in range(40):
            if (excess(start + step) < 0) != inside:
                return brentq(excess, start, start + step, xtol=1e-9 * abs(step))
            start, step = start + step, 2 * step
        return np.sign(step) * np.inf

    if best.information.estimable[j]:
        step = 1.1 * np.sqrt(reach) * np.linalg.norm(best.information.T[j])
        return crossing(best.beta[j], -step, True), crossing(best.beta[j], step, True)
    assert best.runaway is not None
    limit = best.runaway.limits(1.0 * (np.arange(len(best.beta)) == j)[None])[0]
    if np.isnan(limit):
        return -np.inf, np.inf
    step = np.sign(limit) / np.abs(problem.X[:, j % problem.X.shape[1]]).max()
    inside = excess(0.0) < 0
    end = crossing(0.0, -step if inside else step, inside)
    return min(end, limit), max(end, limit)
