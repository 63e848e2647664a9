"""The response, checked against its family and put in the form that the likelihood takes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..design import Model, Vector
from ..design.table import level_name, rows_named
from ..errors import LmteachError
from ..text import listed, number
from .families import Family, is_whole


@dataclass(frozen=True, eq=False)
class Response:
    """For a binomial, y is the proportion of `trials`. `weights` includes the trials."""

    y: Vector
    weights: Vector
    trials: Vector
    success: str = ""  # what counts as 1, where y was not numbers


def response_of(model: Model, family: Family) -> Response:
    """Refuse, and never clip, a response that the family cannot produce."""
    y, name, index = model.y, model.design.response, model.rows.index
    ones = np.broadcast_to(1.0, len(y))
    weights = ones if model.weights is None else model.weights
    is_binomial = family.name in ("binomial", "quasibinomial")

    def require(good: Vector, needed: str, values: Vector) -> None:
        if not good.all():
            raise LmteachError(
                f"{name!r} does not suit {family} in {rows_named(index, ~good)}, starting with "
                f"the value {number(values[~good][0], 6)}. It must be {needed}."
            )

    if isinstance(y, pd.Categorical):
        levels = list(map(level_name, y.categories[np.unique(y.codes)]))
        if not is_binomial or len(levels) != 2:
            raise LmteachError(
                f'{name!r} holds categories ({listed(levels)}). Two suit family="binomial" and '
                f'more suit "multinomial"; {family} cannot take these.'
            )
        return Response(1.0 * (y.codes == y.codes.max()), weights, ones, f"{name} = {levels[1]}")
    if y.ndim == 2:
        if not is_binomial or y.shape[1] != 2:
            raise LmteachError(f"{name} must be cbind(successes, failures), for a binomial family.")
        require(y.min(axis=1) >= 0, "two counts, of successes and of failures", y.min(axis=1))
        for counts in y.T if family.log_density else ():
            require(is_whole(counts), "two whole numbers", counts)
        trials = y.sum(axis=1)
        return Response(y[:, 0] / trials, weights * trials, trials)

    success = f"{name} is True" if y.dtype == bool else ""
    y = y.astype(float, copy=False)
    allowed = family.allows(y)
    if family.name == "poisson" and not allowed.all() and family.allows(y * weights).all():
        return Response(y, weights, weights)  # a rate, with its exposure as the weight
    require(allowed, family.support, y)
    if family.name != "binomial":
        return Response(y, weights, ones, success)
    if model.weights is not None and is_whole(weights).all():
        require((weights > 1) | is_whole(y), family.support, y)
        return Response(y, weights, weights, success)
    require(is_whole(y), family.support, y)
    return Response(y, weights, ones, success)
