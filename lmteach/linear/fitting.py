"""`lm`: from its arguments to a fitted linear model."""

from typing import Any

import numpy as np
import pandas as pd

from ..design import specify
from ..design.arguments import names_checked
from ..errors import LmteachError
from .covariance import Diagonal, covariance_of
from .factorization import SMALL
from .least_squares import least_squares
from .linear_fit import LinearFit


@names_checked
def lm(
    formula: str | None = None,
    data: Any = None,
    *,
    X: Any = None,
    y: Any = None,
    weights: Any = None,
    offset: Any = None,
    G: Any = None,
    coding: str = "baseline",
) -> LinearFit:
    """Fit a linear model by least squares, from a formula and a table or from X and y.

    `weights` are precisions, as a column's name or an array; `G` is a known matrix with
    V(Y) = σ²G; `coding` is "baseline", "sum" or "full". X is used as given.

    >>> import lmteach as lt
    >>> lt.lm("dist ~ speed", lt.load("cars")).coef.round(2).to_dict()
    {'Intercept': -17.58, 'speed': 3.93}
    """
    model = specify(formula, data, X, y, weights, offset, coding)
    if isinstance(model.y, pd.Categorical) or model.y.ndim != 1:
        what = (
            "has several columns"
            if model.y.ndim != 1
            else f"holds categories such as {str(model.y[0])!r}"
        )
        raise LmteachError(
            f"lm needs a numeric response, but {model.design.response!r} {what}. "
            f'Use lt.glm with family="binomial" or "multinomial".'
        )
    covariance = covariance_of(model, G)
    target = np.asarray(model.y, float) if model.offset is None else model.y - model.offset
    if isinstance(covariance, Diagonal) and model.X.size > SMALL:
        solved = least_squares(model.X, covariance.whiten(target), rows=covariance)
    else:
        solved = least_squares(covariance.whiten(model.X), covariance.whiten(target))
    return LinearFit(model, covariance, target, solved)
