"""The panels that suit a fit, side by side."""

from typing import Any

from matplotlib.figure import Figure

from .canvas import panels
from .fits import require
from .residuals import (
    normal_quantiles,
    residuals_against_fitted,
    residuals_against_leverage,
    scale_location,
)


def diagnostics(fit: Any, ax: Any = None) -> Figure:
    """Four checks of a fit, which is what `fit.plot()` draws. `ax` holds four axes.

    >>> import lmteach as lt
    >>> len(diagnostics(lt.lm("dist ~ speed", lt.load("cars"))).axes)
    4
    """
    require(fit, "diagnostics")
    checks = residuals_against_fitted, normal_quantiles, scale_location, residuals_against_leverage
    return [check(fit, one) for check, one in zip(checks, panels(ax, 4), strict=True)][-1]
