"""Checks for generalized linear models, whose residuals one by one may say little."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..design.table import level_name
from ..errors import LmteachError
from ..text import listed
from .canvas import finish, literal, panels
from .fits import NO_SCALE, fitted, is_count, is_multinomial, repeats, require
from .marks import groups, heading, nothing, points, zero_line
from .palette import DATA, FIT, MUTED

MOST_BARS = 40


class _Bins(NamedTuple):
    """For rows with like fitted values: the mean of μ̂, of y − μ̂, and two standard errors."""

    mu: np.ndarray
    residual: np.ndarray
    reach: np.ndarray


def _bins(y: np.ndarray, mu: np.ndarray, w: np.ndarray, variance: np.ndarray, size: float) -> _Bins:
    group = groups(mu, int(np.clip(np.sqrt(size), 3, 30)))
    total, *sums = (np.bincount(group, w * values) for values in (1, mu, y - mu, variance))
    centres = np.clip(sums[0] / total, mu.min(), mu.max())
    return _Bins(centres, sums[1] / total, 2 * np.sqrt(sums[2]) / total)


def _mean_bins(fit: Any) -> _Bins:
    mu, w = fitted(fit), fit.weights.to_numpy()
    size = w.sum() if fit.family.discrete else fit.n
    return _bins(fit.y.to_numpy(), mu, w, fit.dispersion * fit.family.variance(mu), size)


def _limits(ax: Axes, bins: _Bins, centre: Any) -> None:
    ax.vlines(bins.mu, centre - bins.reach, centre + bins.reach, MUTED, alpha=0.3, linewidth=5)


def binned_residuals(fit: Any, ax: Axes | None = None) -> Figure:
    """The mean of y − μ̂ among rows with like fitted values, against two standard errors."""
    require(fit, "binned_residuals", "linear_predictor")
    (ax,) = panels(ax)
    heading(ax, "Binned residuals", "Healthy: no pattern, and most points on their bars.")
    bins = _mean_bins(fit)
    _limits(ax, bins, 0)
    zero_line(ax)
    points(ax, bins.mu, bins.residual)
    ax.set(xlabel="fitted value", ylabel="mean residual; bars ±2 s.e.")
    outside = np.sum(np.abs(bins.residual) > bins.reach + 1e-9)
    return finish(ax, f"Binned residuals: {outside} of {len(bins.mu)} beyond two standard errors.")


def calibration(fit: Any, level: Any = None, ax: Axes | None = None) -> Figure:
    """The mean of y against the mean fitted value, in bins; for a multinomial, of one `level`."""
    require(fit, "calibration", "family")
    title, what = "Observed against fitted", "mean"
    if is_multinomial(fit):
        if level not in fit.levels:
            raise LmteachError(f"Choose a level of the response: {listed(map(repr, fit.levels))}.")
        p, w = fit.fitted[level].to_numpy(), fit.weights.to_numpy()
        bins = _bins((fit.y == level).to_numpy(), p, w, p * (1 - p), w.sum() / 3)
        title, what = level_name(level), "share"
    else:
        bins = _mean_bins(fit)
    (ax,) = panels(ax)
    heading(ax, literal(title, 26), "Healthy: most points on their bars.")
    ax.plot(bins.mu, bins.mu, color=MUTED, linewidth=1)
    _limits(ax, bins, bins.mu)
    points(ax, bins.mu, bins.mu + bins.residual)
    ax.set(xlabel=f"fitted {what}", ylabel=f"observed {what}; bars ±2 s.e.")
    return finish(ax, f"{title}: the observed {what} against the fitted one, in bins.")


def mean_against_variance(fit: Any, ax: Axes | None = None) -> Figure:
    """The variance of y among rows with like fitted values, and the family's φV(μ).

    Both are for a row of weight 1, which for a binomial is a single trial.
    """
    require(fit, "mean_against_variance", "linear_predictor")
    (ax,) = panels(ax)
    heading(ax, "Variance against mean", "Healthy: points on both sides of the family's curve.")
    mu, V = fitted(fit), fit.family.variance
    if not (fit.df_residual and fit.dispersion > 0):
        return nothing(ax, NO_SCALE)
    count = repeats(fit)
    group = groups(mu, int(np.clip(np.sqrt(fit.n), 3, 20)))
    sizes = np.bincount(group, count)
    mean = np.clip(np.bincount(group, count * mu) / sizes, mu.min(), mu.max())
    # Squared Pearson residuals allow for V changing within a bin; fitting has shrunk them.
    squares = np.bincount(group, fit.pearson_residuals.to_numpy() ** 2) / sizes
    seen = V(mean) * squares / max(1 - fit.rank / count.sum(), 1 / fit.n)
    margin = 0.05 * np.ptp(mean)
    grid = np.linspace(max(mean[0] - margin, mu.min()), min(mean[-1] + margin, mu.max()), 300)
    name = literal(fit.family.name.replace("_", " "))
    ax.plot(grid, fit.dispersion * V(grid), "_-" if np.ptp(grid) == 0 else "-", c=FIT, label=name)
    if fit.family.name in ("negative_binomial", "quasipoisson"):
        ax.plot(grid, grid, color=MUTED, linewidth=1, dashes=(4, 3), label="poisson")
    points(ax, mean, seen)
    if fit.family.mean_range[1] == np.inf and (seen > 0).all() and mean[-1] > 30 * grid[0] > 0:
        ax.set(xscale="log", yscale="log")
        ax.minorticks_off()
    else:
        ax.set_ylim(0, 1.2 * ax.get_ylim()[1])  # room for the legend
    ax.legend(fontsize=9)
    unit = " at weight 1" if (fit.weights != count).any() else ""
    ax.set(xlabel="fitted mean", ylabel=f"variance in bins{unit}")
    return finish(ax, "The variance in bins against the mean, with the family's curve.")


def rootogram(fit: Any, ax: Axes | None = None) -> Figure:
    """How often each count occurs, as bars hung from how often the fit expects it.

    On the scale of square roots, chance moves the foot of every bar by about ½.
    """
    require(fit, "rootogram")
    if not is_count(fit):
        raise LmteachError(
            'A rootogram needs a distribution for counts: family="poisson" or "negative_binomial".'
        )
    (ax,) = panels(ax)
    heading(ax, "Hanging rootogram", "Healthy: most bars end in the grey band about zero.")
    y, count = fit.y.to_numpy(), repeats(fit)
    low, high = np.quantile(y, [0.001, 0.995], method="nearest").astype(int)
    low = 0 if low < high / 3 or high < MOST_BARS else low
    width = int(high - low) // MOST_BARS + 1
    starts = np.arange(low, high + width + 1, width)
    # The first and last bars take in all that lies beyond them.
    seen = np.bincount(np.searchsorted(starts[1:], y, side="right"), count, len(starts))
    below = _expected_up_to(fit, starts[1:] - 1, count)
    expected = np.maximum(np.diff(below, prepend=0, append=count.sum()), 0)
    middles, top = starts + (width - 1) / 2, np.sqrt(expected)
    ax.use_sticky_edges = False
    ax.axhspan(-1, 1, color=MUTED, alpha=0.16, linewidth=0)
    ax.bar(middles, np.sqrt(seen), 0.85 * width, top - np.sqrt(seen), color=DATA, alpha=0.6)
    ax.plot(middles, top, "o", middles[:-1], top[:-1], "-", color=FIT, markersize=3)
    zero_line(ax)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    each = f", {width:,} to a bar" if width > 1 else ""
    ax.set(xlabel=f"count{each} (last: {starts[-1]:,} or more)", ylabel="√frequency")
    return finish(ax, "A rootogram of observed counts hung from the expected ones.")


def _expected_up_to(fit: Any, ends: np.ndarray, count: np.ndarray) -> np.ndarray:
    """The expected number of rows whose count is at most each of `ends`."""
    mu, family = fit.fitted.to_numpy(), fit.family
    if len(mu) > 2_000:  # means within a tenth of a per cent of each other are taken together
        group = np.unique(np.log(mu + 1e-9).round(3), return_inverse=True)[1]
        mu, count = np.bincount(group, mu) / np.bincount(group), np.bincount(group, count)
    one = np.ones_like(mu)
    with np.errstate(all="ignore"):
        if family.cdf:
            return np.array([count @ family.cdf(end * one, mu, one) for end in ends])
        counts = np.arange(ends[-1] + 1)
        each = [count @ np.exp(family.log_density(k * one, mu, one)) for k in counts]
    return np.cumsum(np.where(family.allows(counts.astype(float)), each, 0))[ends]
