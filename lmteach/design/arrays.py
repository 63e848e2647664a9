"""A design matrix that the user built."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LmteachError
from .limits import check_design
from .matrix import Design
from .table import Matrix, Vector, as_table, require


def as_matrix(X: Any, labels: tuple[str, ...] | None = None) -> tuple[Matrix, pd.Index]:
    """X as floats, and its row labels. New rows must have the fitted columns, `labels`."""
    index = X.index if isinstance(X, pd.Series) and labels is None else None
    if hasattr(X, "columns") or isinstance(X, dict):
        X = as_table(X)
        if labels is not None:
            require(X, labels)
            X = X[list(labels)]
        index = X.index
    try:
        if np.iscomplexobj(X):
            raise TypeError("some are complex")
        dtypes = X.dtypes if isinstance(X, pd.DataFrame) else [getattr(X, "dtype", None)]
        if any(getattr(dtype, "kind", "") in ("m", "M") for dtype in dtypes):
            raise TypeError("some are dates or times, which need a unit such as days")
        if isinstance(X, np.ma.MaskedArray):
            X = np.ma.filled(X.astype(float), np.nan)
        X = X.to_numpy(float, na_value=np.nan) if index is not None else np.asarray(X, float)
    except (TypeError, ValueError) as error:
        raise LmteachError(
            f"X must be a rectangle of real numbers ({error}). For categories, use a formula."
        ) from None
    if X.ndim == 1:
        X = X[:, None] if labels is None or len(labels) == 1 else X[None, :]
    if X.ndim != 2 or X.shape[1] == 0 or (labels is not None and X.shape[1] != len(labels)):
        columns = f"the fit's {len(labels)} columns" if labels else "a column for each coefficient"
        raise LmteachError(f"X needs a row for each unit and {columns}; its shape is {X.shape}.")
    return X, pd.RangeIndex(len(X)) if index is None else index


def by_columns(X: Matrix) -> Matrix:
    """A copy of X with each column in one piece, which makes products quickest."""
    copy = np.empty(X.shape, order="F")
    step = len(X) if X.flags.f_contiguous else 1_000  # turn as much as fits the cache at a time
    for i in range(0, len(X), step):
        copy[i : i + step] = X[i : i + step]
    return copy


def rows_of(X: Matrix, which: slice | Vector) -> Matrix:
    """The rows of X in a slice or at some positions, with each column still in one piece."""
    return X[which] if isinstance(which, slice) else X.T.take(which, axis=1).T


def design_of(given: Any, X: Matrix, y: Any) -> Design:
    """Each column is a term, named as in `given` if that is a table, and else x0, x1, ..."""
    check_design(*X.shape)
    if hasattr(given, "columns") or isinstance(given, dict):
        labels = tuple(map(str, getattr(given, "columns", given)))
    else:
        labels = tuple(f"x{j}" for j in range(X.shape[1]))
    if len(set(labels)) < len(labels):
        twice = Counter(labels).most_common(1)[0][0]
        raise LmteachError(f"X has two columns named {twice!r}. Rename one of them.")
    name = y.name if isinstance(y, pd.Series) and y.name is not None else "y"
    intercept = bool(X[0, 0] != 0 and (X[:, 0] == X[0, 0]).all())
    return Design(str(name), labels, {label: [j] for j, label in enumerate(labels)}, intercept)
