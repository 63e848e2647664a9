"""A model ready to fit: X, y, weights and offset on the same rows, with their labels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LmteachError
from .arguments import floats
from .arrays import as_matrix
from .expression import Expression
from .matrix import Design, plan, variables_of
from .reader import Reader, columns_used
from .rows import Rows
from .table import Matrix, Values, Vector, aligned, as_table


@dataclass(frozen=True, eq=False)
class Model:
    """The data of a fit. It shares no memory with what the user passed."""

    design: Design
    X: Matrix
    y: Values  # numbers, truth values, categories, or the columns of cbind()
    rows: Rows
    weights: Vector | None
    offset: Vector | None
    # How weights= and offset= were given: an expression in the table's columns, or None if not.
    beside: Mapping[str, Expression | None]
    columns: Mapping[str, Values] = field(default_factory=dict)  # of the table, on the kept rows

    @property
    def offset_or_zero(self) -> Vector:
        return np.broadcast_to(0.0, len(self.X)) if self.offset is None else self.offset

    def values(self) -> dict[Expression, Values]:
        """The value of each of the formula's variables in the fitted rows."""
        variables = variables_of(self.design.formula) if self.design.formula else []
        return {
            v: v.evaluate(self.columns, self.rows.index, self.design.learned) for v in variables
        }

    def recoded(self, coding: str) -> "Model":
        """The same model with its factors coded another way."""
        if self.design.formula is None:
            return self
        values, n = self.values(), len(self.X)
        design = plan(self.design.formula, values, n, coding, self.design.learned)
        return replace(self, design=design, X=design.matrix(values, n))

    def new_X(self, new: Any) -> tuple[Matrix, pd.Index]:
        """X for new rows, and their labels. A row with a missing value holds NaN."""
        design = self.design
        if design.formula is None:
            return as_matrix(new, design.labels)
        if isinstance(new, int | float | list | tuple | range | np.ndarray):
            example = ", ".join(f"{name!r}: [...]" for name in design.variables[:6])
            raise LmteachError(
                f"New rows are a table with the formula's columns, such as {{{example}}}."
            )
        table, variables = as_table(new), variables_of(design.formula)

        def rows(reader: Reader) -> Matrix:
            return design.matrix({v: reader.read(v) for v in variables}, len(reader.rows.index))

        return self._where_present(table, variables, rows, len(design.labels)), table.index

    def new_offset(self, new: Any, index: pd.Index, given: Any) -> Vector:
        """The whole offset of new rows: the formula's, and that passed as offset=."""
        if given is not None and "offset" not in self.beside:
            raise LmteachError(
                "The fit was not given offset=, so leave it out here. An offset() in the formula "
                "is worked out from the new rows' columns."
            )
        total = self.new_beside("offset", new, index, given)
        total = np.zeros(len(index)) if total is None else total
        for offset in self.design.formula.offsets if self.design.formula else ():
            total = total + self._new_numbers(offset, new)
        return total

    def new_beside(self, role: str, new: Any, index: pd.Index, given: Any) -> Vector | None:
        """The weights or offset of new rows: as `given`, else found as the fit's were."""
        if given is not None:
            given = np.full(len(index), given) if np.isscalar(given) else given
            return floats(aligned(given, role, index), f"{role}= for new rows")
        if role not in self.beside:
            return None
        if (expression := self.beside[role]) is None:
            raise LmteachError(
                f"The fit was given {role}= as an array, so the new rows' {role} cannot be "
                f"looked up. Pass {role}= here too, or fit with the name of a column."
            )
        if absent := [name for name in expression.columns if name not in as_table(new)]:
            raise LmteachError(
                f"The fit's {role} came from the column {absent[0]!r}, which the new rows lack. "
                f"Add it to them, or pass {role}= here."
            )
        return self._new_numbers(expression, new)

    def _new_numbers(self, expression: Expression, new: Any) -> Vector:
        def one_column(reader: Reader) -> Matrix:
            return reader.numbers(expression)[:, None]

        return self._where_present(as_table(new), [expression], one_column, 1)[:, 0]

    def _where_present(
        self,
        table: pd.DataFrame,
        used: list[Expression],
        work: Callable[[Reader], Matrix],
        width: int,
    ) -> Matrix:
        given = columns_used(table, used)
        present = np.ones(len(table), bool)
        for column in given.values():
            present &= ~pd.isna(column.array)
        reader = Reader(given, Rows(table.index, present), self.design.learned)
        if len(table) and present.all():
            return work(reader)
        result = np.full((len(table), width), np.nan)
        if present.any():
            result[present] = work(reader)
        return result
