"""Inverting a monotone function numerically, for means and links with no closed-form inverse."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..floats import Array

Function = Callable[..., Array]


def along(mean: Function, theta: Function, start: float, low: float, high: float) -> Array:
    """Values of a parameter, from `start` out to the two ends of its range.

    The range ends where the mean leaves (low, high), or it and θ stop moving together.
    """
    points = [start]
    for step in 0.0137 * (abs(start) or 1) * np.array([-1, 1]):
        s, here, heading = start, np.array([mean(start), theta(start)]), 0.0
        for _ in range(1500):
            there = np.array([mean(s + step), theta(s + step)])
            moved = np.sign(there - here)
            if low < there[0] < high and moved[0] == moved[1] != -heading and moved[0] != 0:
                s, here, heading, step = s + step, there, moved[0], 1.5 * step
                points.append(s)
            else:
                step /= 3
            near_end = min(here[0] - low, high - here[0]) < 1e-30 or abs(here[0]) > 1e30
            if near_end or abs(step) <= 1e-13 * abs(s):
                break
    return np.sort(points)


@dataclass(frozen=True)
class Inverse:
    """The inverse of a monotone `function` with derivative `slope`, between the ends of `grid`.

    >>> float(Inverse(np.exp, np.exp, np.arange(5.0))(np.e**2.5).round(12))
    2.5
    """

    function: Function
    slope: Function
    grid: Array
    clamp: bool = True  # A value beyond the ends gives the nearer end, or else NaN.

    def __call__(self, target: ArrayLike) -> Array:
        values = self.function(self.grid)
        order = np.argsort(values)
        grid, values = self.grid[order], values[order]
        wanted = np.ravel(target).astype(float)
        outside = (wanted < values[0]) | (wanted > values[-1])
        wanted = wanted.clip(values[0], values[-1])
        k = np.searchsorted(values, wanted).clip(1, len(grid) - 1)
        under, over, s = grid[k - 1], grid[k], np.interp(wanted, values, grid)
        rows = np.flatnonzero(np.isfinite(wanted))
        for _ in range(60):  # Newton's method, which bisects when it would leave the bracket.
            now = s[rows]
            gap = self.function(now) - wanted[rows]
            under[rows[gap <= 0]], over[rows[gap >= 0]] = now[gap <= 0], now[gap >= 0]
            with np.errstate(all="ignore"):
                new = now - gap / self.slope(now)
            inside = (new - under[rows]) * (new - over[rows]) <= 0
            s[rows] = np.where(inside, new, (under[rows] + over[rows]) / 2)
            rows = rows[abs(s[rows] - now) > 1e-12 * abs(now)]
            if not rows.size:
                break
        return np.where(outside & (not self.clamp), np.nan, s).reshape(np.shape(target))
