"""Still figures. Each takes `ax=`, returns its figure and carries alt text."""

from . import palette
from .added import added_variable
from .canvas import describe, figure, literal
from .curve import fitted_curve
from .field import field_plan
from .generalized import binned_residuals, calibration, mean_against_variance, rootogram
from .matrices import matrix
from .overview import diagnostics
from .residuals import (
    normal_quantiles,
    residuals_against_fitted,
    residuals_against_leverage,
    scale_location,
)

__all__ = [
    "added_variable",
    "binned_residuals",
    "calibration",
    "describe",
    "diagnostics",
    "field_plan",
    "figure",
    "fitted_curve",
    "literal",
    "matrix",
    "mean_against_variance",
    "normal_quantiles",
    "palette",
    "residuals_against_fitted",
    "residuals_against_leverage",
    "rootogram",
    "scale_location",
]
