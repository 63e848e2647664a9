"""DataFrames that differ from pandas' own only in how they are displayed."""

import math
from collections.abc import Iterable
from itertools import chain

import pandas as pd

from ..text import number


class AsTyped(pd.DataFrame):
    """A table that MathJax leaves alone."""

    @property
    def _constructor(self) -> type:  # what pandas makes of it by head(), round() and so on
        return type(self)

    def _repr_html_(self) -> str | None:
        html = super()._repr_html_()
        return html and f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'


class WithBlanks(AsTyped):
    """An analysis of variance: its numbers are shown short, and its NaN as empty cells.

    >>> print(repr(WithBlanks({"F": [37.68565, float("nan")], "p": [2.4577e-12, 0.27239]})))
           F         p
    0  37.69  2.46e-12
    1            0.272
    """

    def _written(self) -> pd.DataFrame:
        cells = AsTyped(self).astype(object)
        for j, name in enumerate(self.columns):
            digits = {"p": 3, "F": 4}.get(name, 6)
            cells.isetitem(j, [_cell(value, digits) for value in cells.iloc[:, j]])
        return cells

    def __repr__(self) -> str:
        return repr(self._written())

    def _repr_html_(self) -> str | None:
        return self._written()._repr_html_()


def _cell(value: object, digits: int) -> object:
    if not isinstance(value, float):
        return value
    steady = float(f"{value:.10g}")  # or rounding error would decide a tie, as in 7968.125
    return "" if math.isnan(value) else number(steady, digits)


def as_typed(table: pd.DataFrame, cells: Iterable[object] = ()) -> pd.DataFrame:
    """The table, such that a notebook takes none of its labels or these `cells` for mathematics."""
    labels = (label for axis in table.axes if axis.dtype.kind == "O" for label in axis.tolist())
    texts = map(str, chain(labels, cells))
    return AsTyped(table) if any("$" in text or "\\" in text for text in texts) else table
