"""The panels that suit a fit, side by side."""

from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from ..linear import LinearFit
from .canvas import MOST_PANELS, panels
from .fits import has_distribution, is_count, is_multinomial, is_tabulated, require
from .generalized import binned_residuals, calibration, mean_against_variance, rootogram
from .residuals import (
    normal_quantiles,
    residuals_against_fitted,
    residuals_against_leverage,
    scale_location,
)


def diagnostics(fit: Any, ax: Any = None) -> Figure:
    """The checks that suit a fit, which is what `fit.plot()` draws.

    There are four, or for a multinomial one for each level; `ax` holds that many axes.

    >>> import lmteach as lt
    >>> len(diagnostics(lt.lm("dist ~ speed", lt.load("cars"))).axes)
    4
    """
    require(fit, "diagnostics")
    checks = _checks(fit)
    axes = panels(ax, len(checks))
    return [check(fit, ax=one) for check, one in zip(checks, axes, strict=True)][-1]


def _checks(fit: Any) -> list[Callable[..., Figure]]:
    first: list[Callable[..., Figure]]
    if isinstance(fit, LinearFit):
        first = [residuals_against_fitted, normal_quantiles, scale_location]
    elif is_multinomial(fit):
        common = fit.fitted.mul(fit.weights.to_numpy(), axis=0).sum().nlargest(MOST_PANELS).index
        return [partial(calibration, level=level) for level in fit.levels if level in common]
    elif is_count(fit):
        shape = binned_residuals if is_tabulated(fit) else residuals_against_fitted
        first = [shape, rootogram, mean_against_variance]
    elif is_tabulated(fit):
        first = [binned_residuals, calibration, mean_against_variance]
    elif not has_distribution(fit):
        first = [residuals_against_fitted, binned_residuals, mean_against_variance]
    else:
        spread = binned_residuals if fit.family.discrete else mean_against_variance
        first = [residuals_against_fitted, normal_quantiles, spread]
    if hasattr(type(fit), "leverage"):
        return [*first, residuals_against_leverage]
    return [*first, residuals_against_fitted if is_tabulated(fit) else calibration]
