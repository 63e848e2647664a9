"""The total mass of a density, by sums and quadrature on a grid that finds its peak.

Everything is in double precision on a bounded number of points, so it cannot hang.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from ..floats import Array
from .support import Support

LogDensity = Callable[[Array], Array]
Change = Callable[[Array], tuple[Array, Array]]

_TERMS = 5000  # summed one by one; a smooth tail beyond them is integrated


@dataclass(frozen=True)
class Mass:
    """Points `y` of the support, the mass that each stands for, and a bound on the error."""

    y: Array
    weights: Array
    error: float = 0.0

    @property
    def total(self) -> float:
        with np.errstate(over="ignore"):
            return float(self.weights.sum())

    @property
    def is_one(self) -> bool:
        return self.error < 0.05 and abs(self.total - 1) < 1e-5 + self.error

    def quantiles(self, levels: Array) -> Array:
        order = np.argsort(self.y)
        below = np.cumsum(self.weights[order])
        return self.y[order][np.searchsorted(below, levels * below[-1])]


def _change_of_variable(low: float, high: float) -> Change:
    """t ↦ (y, log dy/dt) over the whole line, so that poles and heavy tails both fade in t."""
    if np.isfinite(low) and np.isfinite(high):
        width = high - low
        return lambda t: (low + width * expit(t), np.log(width) + log_expit(t) + log_expit(-t))
    if np.isfinite(low):
        return lambda t: (low + np.exp(t), t)
    if np.isfinite(high):
        return lambda t: (high - np.exp(t), t)
    return lambda t: (np.sinh(t), np.logaddexp(t, -t) - np.log(2))


def _integral(log_f: LogDensity, low: float, high: float, far: float = np.inf) -> Mass:
    """The trapezium rule, halving each cell until the integrand hardly changes across it."""
    change = _change_of_variable(low, high)
    t = np.linspace(-150, 150, 1200) + 0.01
    y = change(t)[0]
    t = t[(low < y) & (y < high) & (abs(y) < far)]
    for _ in range(60):
        y, log_slope = change(t)
        height = log_f(y) + log_slope
        known = height < np.inf
        t, y, height = t[known], y[known], height[known]
        if len(t) < 2 or height.max() == -np.inf:
            return Mass(y, np.zeros_like(y), 0.0 if len(t) else np.inf)
        g, h = np.exp(height - height.max()), np.diff(t)
        cells = h * (g[1:] + g[:-1]) / 2
        rough = (abs(np.diff(g)) * h > 2e-7 * cells.sum()) | (cells > 1e-3 * cells.sum())
        if not rough.any() or len(t) > 50_000:
            break
        t = np.union1d(t, (t[:-1] + h / 2)[rough])
    else:
        return Mass(y, np.zeros_like(y), np.inf)
    scale = np.exp(height.max())
    unseen = 20 * (g[0] + g[-1]) + (abs(np.diff(g)) * h)[rough].sum()
    return Mass(y, np.append(cells, 0) * scale, unseen * scale)


def _sum(log_f: LogDensity, support: Support) -> Mass:
    low, high, step = float(support.low), float(support.high), float(support.step)
    origin = float(support.origin)
    y = origin + step * np.arange(-_TERMS, _TERMS + 1)
    y = np.array(support.values, float) if support.values else y
    y = y[(low - step / 2 < y) & (y < high + step / 2)].clip(low, high)
    weights = np.exp(log_f(y))
    parts = [Mass(y, np.where(np.isnan(weights), 0, weights))]
    if abs(parts[0].total - 1) < 1e-12 and not (parts[0].weights[[0, -1]] > 1e-30).all():
        return parts[0]
    if np.isnan(weights).any():
        return Mass(y, parts[0].weights, np.inf)
    for start, end in (y[-1], high), (low, y[0]):
        if end - start > step / 2:
            shift = step / 2 if end == high else -step / 2
            # Beyond 1e12, differences of log-gamma functions are all rounding error.
            tail = _integral(log_f, start + shift, end + shift, far=1e12)
            nearest = origin + step * np.round((tail.y - origin) / step)
            parts.append(Mass(nearest.clip(low, high), tail.weights / step, tail.error / step))
    return Mass(
        np.concatenate([part.y for part in parts]),
        np.concatenate([part.weights for part in parts]),
        sum(part.error for part in parts),
    )


def mass_of(log_f: LogDensity, support: Support) -> Mass:
    """The sum or integral of f over a support that has no symbols left in it.

    >>> import sympy as sp
    >>> round(mass_of(lambda y: -2 * y, Support(sp.S.Zero, sp.oo)).total, 5)
    0.5
    """
    with np.errstate(all="ignore"):
        if support.discrete:
            return _sum(log_f, support)
        return _integral(log_f, float(support.low), float(support.high))
