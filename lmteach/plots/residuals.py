"""The four standard panels. Each says what it looks like when the model is right."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import betaincinv, ndtri

from ..errors import LmteachError
from ..linear import LinearFit
from .canvas import finish, literal, panels
from .fits import (
    NO_SCALE,
    fitted,
    has_distribution,
    is_multinomial,
    is_tabulated,
    require,
    whitened,
)
from .marks import QUIET, heading, name_rows, named, notable, nothing, points, trend, zero_line
from .palette import MUTED, PAPER

FAR = 2.0  # a standardized residual worth a label


def residuals_against_fitted(fit: Any, ax: Axes | None = None) -> Figure:
    """Residuals against fitted values, which shows a mean of the wrong shape.

    With weights or G they are the whitened residuals, and for a GLM the quantile residuals.
    """
    require(fit, "residuals_against_fitted")
    if is_multinomial(fit):
        raise LmteachError("A multinomial has no single fitted value. fit.plot() shows each level.")
    (ax,) = panels(ax)
    x, (y, name) = fitted(fit), _normal_scale(fit)
    far = _far(fit, y)
    ax.set_xlabel("fitted value")
    if isinstance(fit, LinearFit):
        ordinary, adjective = whitened(fit)
        y, name = ordinary.residuals.to_numpy(), f"{adjective} residual".strip()
    heading(
        ax, "Residuals against fitted values", "Healthy: a level band about zero, with no curve."
    )
    if not np.isfinite(y).any():
        return nothing(ax, NO_SCALE)
    zero_line(ax)
    points(ax, x, y)
    if not is_tabulated(fit):
        trend(ax, x, y)
    ax.set_ylabel(name)
    name_rows(ax, x, y, far, fit.y.index)
    return finish(ax, f"{name.capitalize()}s against fitted values{named(far, fit.y.index)}.")


def normal_quantiles(fit: Any, ax: Axes | None = None) -> Figure:
    """Sorted residuals against what a normal sample would give, with pointwise 95% limits."""
    require(fit, "normal_quantiles")
    (ax,) = panels(ax)
    heading(ax, "Normal quantile plot", "Healthy: near the line, and mostly inside the band.")
    if is_tabulated(fit):
        return nothing(ax, "The weights are frequencies, so the rows are no sample to sort.")
    r, name = _normal_scale(fit)
    order = np.argsort(r)[: np.isfinite(r).sum()]
    if not (n := len(order)):
        return nothing(ax, NO_SCALE)
    x = np.full(len(r), np.nan)
    x[order] = ndtri((np.arange(n) + 0.625) / (n + 0.25))
    # The kth smallest of n uniforms is Beta(k, n + 1 − k).
    k = np.unique(np.searchsorted(x[order], np.linspace(x[order[0]], x[order[-1]], 120))) + 1
    lower, upper = ndtri(betaincinv(k, n + 1 - k, [[0.025], [0.975]]))
    along = x[order[k - 1]]
    ax.fill_between(along, lower, upper, color=MUTED, alpha=0.16, linewidth=0)
    ax.plot(along, along, color=MUTED, linewidth=1)
    points(ax, x, r)
    ax.set(xlabel="normal quantile", ylabel=name)
    far = _far(fit, r)
    name_rows(ax, x, r, far, fit.y.index)
    return finish(ax, f"A normal quantile plot of the {name}s.")


def scale_location(fit: Any, ax: Axes | None = None) -> Figure:
    """The size of the residuals against fitted values, which shows a variance that changes."""
    require(fit, "scale_location", "standardized_residuals")
    (ax,) = panels(ax)
    heading(ax, "Spread against fitted values", "Healthy: a level trend, with no funnel.")
    x, y = fitted(fit), np.sqrt(np.abs(fit.standardized_residuals.to_numpy()))
    if not np.isfinite(y).any():
        return nothing(ax, NO_SCALE)
    points(ax, x, y)
    trend(ax, x, y)
    ax.set(xlabel="fitted value", ylabel="√|standardized residual|", ylim=(0, 1.1 * np.nanmax(y)))
    name_rows(ax, x, y, notable(y**2, FAR), fit.y.index)
    return finish(ax, "The size of the standardized residuals against fitted values.")


def residuals_against_leverage(fit: Any, ax: Axes | None = None) -> Figure:
    """Standardized residuals against leverage, with contours of Cook's distance r²h / p(1 − h).

    A GLM's Cook's distance is made from Pearson residuals, so those are what is drawn.
    """
    require(fit, "residuals_against_leverage", "leverage")
    (ax,) = panels(ax)
    heading(ax, "Residuals against leverage", "Healthy: no point near Cook's distance D = 0.5.")
    h, cook, index = fit.leverage.to_numpy(), fit.cooks_distance.to_numpy(), fit.y.index
    r, name = fit.standardized_residuals.to_numpy(), "standardized residual"
    if not isinstance(fit, LinearFit):
        with np.errstate(all="ignore"):
            r = fit.pearson_residuals.to_numpy() / np.sqrt(fit.dispersion * (1 - h))
        r, name = np.where(np.isfinite(cook), r, np.nan), "standardized Pearson residual"
    if np.isnan(h).all():
        return nothing(ax, "The fit has reached the edge of the range of means. See fit.notes.")
    if not (known := np.isfinite(r)).any():
        return nothing(ax, NO_SCALE)
    right, top = min(1.12 * h[known].max(), 1) or 1, max(1.15 * np.abs(r[known]).max(), 2.5)
    grid = np.linspace(right / 200, right, 200)
    for distance, along in ((0.5, 0.45), (1, 0.75)):
        edge = np.sqrt(distance * fit.rank * (1 - grid) / grid)
        ax.plot(grid, edge, grid, -edge, color=MUTED, linewidth=1, dashes=(4, 3))
        if (inside := np.flatnonzero(edge[:-12] < 0.95 * top)).size:
            at = inside[int(along * len(inside))]
            style = {"size": 8.5, "color": QUIET, "ha": "center", "va": "center"}
            ax.text(grid[at], -edge[at], f"D = {distance}", style, bbox={"color": PAPER, "pad": 1})
    zero_line(ax)
    points(ax, h, r)
    xlabel = "leverage"
    if (pinned := np.flatnonzero(~known)).size:
        rows = f"row {index[pinned[0]]}" if len(pinned) == 1 else f"{len(pinned):,} rows"
        xlabel += f" (not drawn: {literal(rows, 24)}, fitted exactly)"
    ax.set(xlim=(0, right), ylim=(-top, top), xlabel=xlabel, ylabel=name)
    far = notable(cook, min(4 / fit.n, 0.5))
    name_rows(ax, h, r, far, index)
    return finish(ax, f"Residuals against leverage{named(far, index, 'the most influence')}.")


def _far(fit: Any, r: np.ndarray) -> np.ndarray:
    """The rows to label. A randomized residual can be large by chance where y is fitted exactly."""
    missed = True if is_multinomial(fit) else fit.residuals.to_numpy() != 0
    return notable(np.abs(r) * missed, FAR)


def _normal_scale(fit: Any) -> tuple[np.ndarray, str]:
    """Residuals that are close to standard normal if the model is right, and their name."""
    if not has_distribution(fit):
        return fit.standardized_residuals.to_numpy(), "standardized residual"
    r = fit.quantile_residuals(seed=0).to_numpy() if fit.dispersion > 0 else np.full(fit.n, np.nan)
    return np.where(np.isfinite(r), r, np.nan), "quantile residual"
