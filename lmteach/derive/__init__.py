"""Derivations whose every step is computed and checked."""

from . import families, randomized
from .checks import defined, enumerated, numerical, proved, quoted
from .claims import error_form, pooled_variance
from .derivation import Derivation
from .families import *  # noqa: F403
from .matrices import Board, Hypothesis
from .models import all_x_equal, linearity, taylor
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
from .projection import cooks_distance, deletion, hat_matrix, hat_trace, residual_matrix, residuals
from .randomized import *  # noqa: F403
from .solving import (
    estimability,
    least_squares_estimator,
    minimum,
    normal_equations,
    solvability,
    sum_of_squares,
    unbiasedness,
)
from .step import Step, StepError

__all__ = [
    "Board",
    "Derivation",
    "Hypothesis",
    "Step",
    "StepError",
    "all_x_equal",
    "cooks_distance",
    "defined",
    "deletion",
    "enumerated",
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
    "linearity",
    "minimum",
    "normal_equations",
    "numerical",
    "pooled_variance",
    "prediction_error",
    "proved",
    "quoted",
    "residual_matrix",
    "residuals",
    "solvability",
    "sum_of_squares",
    "t_statistic",
    "taylor",
    "unbiasedness",
    "whitening",
]
__all__ += families.__all__
__all__ += randomized.__all__
