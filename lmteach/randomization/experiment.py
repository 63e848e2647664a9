"""A formula, a table and its units, as arrays in the units' own order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..design import Matrix, Model, Vector, specify
from ..design.table import as_table
from ..errors import LmteachError
from ..linear.factorization import factorize
from ..linear.least_squares import orthonormal
from .layout import lay_out
from .structure import Structure

# Of a vector of length 1, a projection shorter than this is only rounding.
NOISE = 1e-7


@dataclass(frozen=True, eq=False)
class Experiment:
    model: Model
    units: Structure
    X: Matrix
    y: Vector  # less its offset and its mean
    rounding: float  # the length of the error with which y was stored

    def basis(self, columns: int) -> Matrix:
        """Orthonormal columns that span the constant and so many columns of X."""
        X = self.X[:, :columns]
        X = X if self.model.design.intercept else np.column_stack([np.ones(len(X)), X])
        return orthonormal(X, factorize(X))[0]


def read_experiment(formula: str, data: Any, units: str | None) -> Experiment:
    """Rows with missing values are left out only if there are no `units` to unbalance."""
    table = as_table(data)
    model = specify(formula, table, None, None, None, None, "baseline")
    if isinstance(model.y, pd.Categorical) or model.y.ndim != 1:
        raise LmteachError(f"The response {model.design.response!r} must be one column of numbers.")
    if units is not None and model.rows.notes:
        raise LmteachError(
            f"{model.rows.notes[0]} That leaves a missing plot in the units {units!r}, which "
            f"randomization theory does not cover. Fit the blocks as terms with lt.lm."
        )
    layout = lay_out(model.rows.take(table), units)
    given = model.y.astype(float)
    y = (given if model.offset is None else given - model.offset)[layout.order]
    rounding = float(np.finfo(float).eps * np.linalg.norm(given))
    return Experiment(model, layout.units, model.X[layout.order], y - y.mean(), rounding)


def span(projected: Matrix) -> Matrix:
    """An orthonormal basis for the projections of orthonormal columns.

    They are judged against their length before projection, which was 1. To scale them first, as
    a fit does, would turn rounding into degrees of freedom.
    """
    U, lengths, _ = np.linalg.svd(projected, full_matrices=False)
    return U[:, lengths > NOISE]
