"""DataFrames that differ from pandas' own only in how they are displayed."""

from collections.abc import Iterable
from itertools import chain

import pandas as pd


class AsTyped(pd.DataFrame):
    """A table that MathJax leaves alone."""

    @property
    def _constructor(self) -> type:  # what pandas makes of it by head(), round() and so on
        return type(self)

    def _repr_html_(self) -> str | None:
        html = super()._repr_html_()
        return html and f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'


class WithBlanks(AsTyped):
    """A table whose NaN stand for cells that are empty, as the F of a residual line is.

    >>> "NaN" in repr(WithBlanks({"F": [2.5, float("nan")]}))
    False
    """

    def __repr__(self) -> str:
        return self.to_string(na_rep="", max_rows=pd.get_option("display.max_rows"))

    def _repr_html_(self) -> str | None:
        html = super()._repr_html_()
        return html and html.replace("<td>NaN</td>", "<td></td>")


def as_typed(table: pd.DataFrame, cells: Iterable[object] = ()) -> pd.DataFrame:
    """The table, such that a notebook takes none of its labels or these `cells` for mathematics."""
    labels = (label for axis in table.axes if axis.dtype.kind == "O" for label in axis.tolist())
    texts = map(str, chain(labels, cells))
    return AsTyped(table) if any("$" in text or "\\" in text for text in texts) else table
