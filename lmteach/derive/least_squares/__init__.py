"""The theory of least squares, for any n and p."""

from .claims import error_form, pooled_variance
from .moments import (
    estimator_moments,
    expected_rss,
    f_statistic,
    fitted_value,
    gauss_markov,
    generalized_least_squares,
    ignoring_correlation,
    prediction_error,
    t_statistic,
    whitening,
)
from .projection import (
    cooks_distance,
    deletion,
    hat_matrix,
    hat_trace,
    leverage_bounds,
    residual_matrix,
    residuals,
)
from .solving import (
    estimability,
    least_squares_estimator,
    minimum,
    normal_equations,
    solvability,
    sum_of_squares,
    unbiasedness,
)

__all__ = [
    "cooks_distance",
    "deletion",
    "error_form",
    "estimability",
    "estimator_moments",
    "expected_rss",
    "f_statistic",
    "fitted_value",
    "gauss_markov",
    "generalized_least_squares",
    "hat_matrix",
    "hat_trace",
    "ignoring_correlation",
    "least_squares_estimator",
    "leverage_bounds",
    "minimum",
    "normal_equations",
    "pooled_variance",
    "prediction_error",
    "residual_matrix",
    "residuals",
    "solvability",
    "sum_of_squares",
    "t_statistic",
    "unbiasedness",
    "whitening",
]
