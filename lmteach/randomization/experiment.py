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
from .blocks import WITHIN, Blocks
from .layout import Layout, lay_out, smallest_groups
from .structure import Structure

# Of a vector of length 1, a projection shorter than this is only rounding.
NOISE = 1e-7
BETWEEN = (
    "The test could shuffle within the groups, but part of the formula varies only between them. "
    "If that is a block, take it out. If it is a treatment, test a table with a row for each group."
)


@dataclass(frozen=True, eq=False)
class Experiment:
    model: Model
    units: Structure | Blocks
    X: Matrix
    y: Vector  # less its offset and its mean
    rounding: float  # the length of the error with which y was stored

    def basis(self, columns: int) -> Matrix:
        """Orthonormal columns that span the constant and so many columns of X."""
        X = self.X[:, :columns]
        X = X if self.model.design.intercept else np.column_stack([np.ones(len(X)), X])
        return orthonormal(X, factorize(X))[0]


def read_experiment(
    formula: str, data: Any, units: str | None, *, unequal: bool = False
) -> Experiment:
    """If groups may be `unequal` and are, only the comparisons within the smallest are kept."""
    table = as_table(data)
    model = specify(formula, table, None, None, None, None, "baseline")
    if isinstance(model.y, pd.Categorical) or model.y.ndim != 1:
        raise LmteachError(f"The response {model.design.response!r} must be one column of numbers.")
    rows = model.rows.take(table)
    try:
        layout = _balanced(model, rows, units)
    except LmteachError as fault:
        if not unequal:
            raise
        experiment = _arranged(model, *smallest_groups(rows, units))
        basis = experiment.basis(model.X.shape[1])
        if span(experiment.units.project(WITHIN, basis)).shape[1] < basis.shape[1] - 1:
            raise LmteachError(f"{fault} {BETWEEN}") from None
        return experiment
    return _arranged(model, layout.units, layout.order)


def _balanced(model: Model, rows: pd.DataFrame, units: str | None) -> Layout:
    if units is not None and model.rows.notes:
        raise LmteachError(
            f"{model.rows.notes[0]} That leaves a missing plot in the units {units!r}, which "
            f"the strata do not cover. Fit the blocks as terms with lt.lm."
        )
    return lay_out(rows, units)


def _arranged(model: Model, units: Structure | Blocks, order: Vector) -> Experiment:
    given = model.y.astype(float)
    y = (given - model.offset_or_zero)[order]
    rounding = float(np.finfo(float).eps * np.linalg.norm(given))
    return Experiment(model, units, model.X[order], y - y.mean(), rounding)


def span(projected: Matrix) -> Matrix:
    """An orthonormal basis for the projections of orthonormal columns.

    They are judged against their length before projection, which was 1. To scale them first, as
    a fit does, would turn rounding into degrees of freedom.
    """
    U, lengths, _ = np.linalg.svd(projected, full_matrices=False)
    return U[:, lengths > NOISE]
