"""The functions that a formula may call.

Those in ROWWISE work on each row alone. Those in LEARNING look at the fitted rows once and
return a function of each row alone, so that a prediction never depends on the other new rows.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LmteachError
from ..text import listed
from .table import Matrix, Values, Vector, categories


def factor(x: Values, baseline: Any = None, levels: Any = None) -> pd.Categorical:
    """x as categories, in the order of `levels` if given, with `baseline` first."""
    x = categories(x)
    order = list(x.categories if levels is None else levels)
    if left_out := [level for level in x.categories if level not in order]:
        raise LmteachError(f"levels= leaves out {listed(map(repr, left_out))}. List every level.")
    order = sorted(x.categories, key=lambda level: (level != baseline, order.index(level)))
    return x.reorder_categories(order)


def learn_factor(x: Values, baseline: Any = None, levels: Any = None) -> Callable[[Values], Values]:
    """Check that the baseline is a level of the fitted rows; new rows need not hold it."""
    if baseline is None and levels is None:
        return categories
    have = list(categories(x).categories)
    if baseline is not None and baseline not in have:
        raise LmteachError(f"The baseline {baseline!r} is not one of the levels, {listed(have)}.")
    return partial(factor, baseline=baseline, levels=levels)


def _standardized(x: Vector, mean: float, sd: float) -> Vector:
    return (x - mean) / sd


def learn_center(x: Vector) -> Callable[[Vector], Vector]:
    """x − x̄."""
    return partial(_standardized, mean=x.mean(), sd=1.0)


def learn_scale(x: Vector) -> Callable[[Vector], Vector]:
    """(x − x̄)/s, where s has the divisor n − 1."""
    if np.ptp(x) == 0:
        raise LmteachError("scale() divides by the standard deviation, but all values are equal.")
    return partial(_standardized, mean=x.mean(), sd=x.std(ddof=1))


def _powers(x: Vector, degree: int) -> Matrix:
    return x[:, None] ** np.arange(1, degree + 1)


def _orthogonal(x: Vector, mean: float, R: Matrix) -> Matrix:
    Q = np.full((len(x), len(R)), 1 / R[0, 0])
    for k in range(1, len(R)):
        Q[:, k] = ((x - mean) * Q[:, k - 1] - Q[:, :k] @ R[:k, k]) / R[k, k]
    return Q[:, 1:]


def learn_poly(x: Vector, degree: Any = 1, raw: bool = False) -> Callable[[Vector], Matrix]:
    """Orthonormal polynomials: each is x times the last, less its projection on all before."""
    if np.ndim(degree) or degree != int(degree) or not 1 <= degree <= 50:
        raise LmteachError("poly() takes one variable and a degree from 1 to 50: poly(x, 2).")
    degree = int(degree)
    if raw:
        return partial(_powers, degree=degree)
    if (distinct := len(np.unique(x))) <= degree:
        raise LmteachError(
            f"poly() of degree {degree} needs {degree + 1} distinct values, "
            f"but there are {distinct}. Lower the degree."
        )
    R = np.sqrt(len(x)) * np.eye(degree + 1)
    Q = np.full((len(x), degree + 1), 1 / R[0, 0])
    for k in range(1, degree + 1):
        v = (x - x.mean()) * Q[:, k - 1]
        R[:k, k] = Q[:, :k].T @ v
        v -= Q[:, :k] @ R[:k, k]
        R[k, k] = np.linalg.norm(v)
        Q[:, k] = v / R[k, k]
    return partial(_orthogonal, mean=x.mean(), R=R)


def _always(value: float, _: Vector) -> float:
    return value


def _learn_summary(summary: Callable[[Vector], float], x: Vector) -> Callable[[Vector], float]:
    return partial(_always, summary(x))


def _log(x: Vector, base: float | None = None) -> Vector:
    return np.log(x) if base is None else np.log(x) / np.log(base)


def _ifelse(test: Values, yes: Values, no: Values) -> Values:
    chosen, undefined = np.asarray(np.where(test, yes, no)), pd.isna(test)
    if not np.any(undefined):
        return chosen
    if chosen.dtype.kind in "OU":
        raise LmteachError("the test is NaN in some rows, though no value is missing there.")
    return np.where(undefined, np.nan, chosen)


def _cbind(*columns: Vector) -> Matrix:
    return np.column_stack(np.broadcast_arrays(*columns))


_SD = partial(np.std, ddof=1)
_SUMMARIES: dict[str, Any] = {"sd": _SD, "std": _SD} | {
    name: getattr(np, name) for name in ("mean", "median", "min", "max", "sum")
}
LEARNING: dict[str, Callable[..., Callable[[Values], Values]]] = {
    "factor": learn_factor,
    "C": learn_factor,
    "center": learn_center,
    "scale": learn_scale,
    "poly": learn_poly,
} | {name: partial(_learn_summary, summary) for name, summary in _SUMMARIES.items()}

ROWWISE: dict[str, Callable[..., Values]] = {
    name: function
    for name, function in vars(np).items()
    if isinstance(function, np.ufunc) and not function.signature
} | {
    "I": lambda x: x,
    "offset": lambda x: x,
    "cbind": _cbind,
    "log": _log,
    "logit": lambda p: np.log(p / (1 - p)),
    "ifelse": _ifelse,
    "where": _ifelse,
    "pmin": np.minimum,
    "pmax": np.maximum,
}
TAKES_TEXT = {"I", "factor", "C", "ifelse", "where"}
INSTEAD = {
    "ln": "log(x), which is the natural logarithm",
    "Q": "the name in backticks, as in `plot size`",
    "relevel": 'factor(g, baseline="b")',
    "Treatment": 'factor(g, baseline="b")',
}
