"""Expressions evaluated on the kept rows of a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..errors import LmteachError
from .expression import Expression
from .rows import Rows
from .table import Values, Vector, refuse_numbers_as_text, require, require_finite, values_of


def columns_used(table: pd.DataFrame, used: Iterable[Expression]) -> dict[str, pd.Series]:
    """The columns of the table that these expressions read."""
    names = dict.fromkeys(name for expression in used for name in expression.columns)
    require(table, names)
    return {name: table[name] for name in names}


@dataclass(frozen=True)
class Reader:
    given: dict[str, pd.Series]
    rows: Rows
    learned: dict = field(default_factory=dict)
    columns: dict[str, Values] = field(default_factory=dict)  # those converted so far

    def read(self, expression: Expression) -> Values:
        for name in expression.columns:
            if name not in self.columns:
                self.columns[name] = values_of(self.rows.take(self.given[name]), name)
        return expression.evaluate(self.columns, self.rows.index, self.learned)

    def variable(self, expression: Expression) -> Values:
        """As `read`, but a bare column of text must not look like misread numbers."""
        values = self.read(expression)
        is_text = expression.is_column and isinstance(values, pd.Categorical)
        if is_text and not isinstance(self.given[expression.label].dtype, pd.CategoricalDtype):
            refuse_numbers_as_text(values, expression.label, self.rows.index)
        return values

    def numbers(self, source: Expression | pd.Series) -> Vector:
        """An expression, or a named Series on the rows given, as a new array of floats."""
        if isinstance(source, Expression):
            name, values = source.label, self.read(source)
        else:
            name = str(source.name)
            values = values_of(self.rows.take(source), name)
        if isinstance(values, pd.Categorical):
            refuse_numbers_as_text(values, name, self.rows.index)
            raise LmteachError(f"{name!r} must be numbers, but it holds {str(values[0])!r}.")
        if values.ndim != 1:
            raise LmteachError(f"{name!r} must be one number for each row, but it has several.")
        require_finite(values, name, self.rows.index)
        return np.array(values, dtype=float)
