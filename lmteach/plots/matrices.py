"""A picture of X, H or any other matrix."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from ..errors import LmteachError
from ..text import number
from .canvas import finish, literal, panels
from .palette import BLUE, GREY, INK, ORANGE, PAPER

MOST_SIDE = 600  # more rows or columns than this would each be thinner than a pixel
_COLOURS = LinearSegmentedColormap.from_list("signed", [ORANGE, PAPER, BLUE], N=101)


def matrix(
    M: Any, ax: Axes | None = None, *, title: str = "", by_column: bool | None = None
) -> Figure:
    """A matrix in colour: blue is positive, orange negative, white zero and grey missing.

    A DataFrame's labels go on the axes, and a small matrix shows its entries. With `by_column`,
    each column has its own colour scale. That is the default unless M is square, because the
    columns of X have different units.

    >>> matrix(np.eye(3), title="I").get_label()
    'I: a 3 by 3 matrix in colour, with entries from 0 to 1.'
    """
    table = _table(M)
    n, p = table.shape
    by_column = n != p if by_column is None else by_column
    table = table.iloc[:: ceil(n / MOST_SIDE), :: ceil(p / MOST_SIDE)]
    values = np.ma.masked_invalid(table.to_numpy(float, na_value=np.nan))
    largest = np.abs(values.filled(0)).max(axis=0 if by_column else None)
    shade = values / np.where(largest > 0, largest, 1)
    values[np.abs(shade.filled(1)) < 1e-12] = 0  # rounding error, which differs between machines

    size = np.clip(1.8 + 0.6 * p, 3, 5.6 if n == p else 8), np.clip(1.5 + 0.3 * n, 2.2, 4.8)
    (ax,) = panels(ax, size=size)
    bound = 1 if by_column else largest or 1
    image = ax.imshow(
        shade * bound,
        cmap=_COLOURS.with_extremes(bad=GREY),
        vmin=-bound,
        vmax=bound,
        aspect="equal" if n == p > 12 else "auto",
        interpolation="nearest",
    )
    remarks = []
    if n <= 24 and p <= 12:
        _write(ax, values, shade)
    elif not by_column:
        ax.figure.colorbar(image, ax=ax, shrink=0.8).ax.tick_params(labelsize=9)
    else:
        remarks.append("Each column has its own scale;\nblue is positive, orange negative.")
    if table.shape != (n, p):
        remarks.append(f"Evenly spaced {len(table)} × {table.shape[1]} of {n:,} × {p:,}.")
    _ticks(ax.yaxis, table.index)
    _ticks(ax.xaxis, table.columns)
    if max(len(label.get_text()) for label in ax.get_xticklabels()) * min(p, 24) > 45:
        ax.tick_params(axis="x", labelrotation=90)
    ax.spines[:].set_visible(True)
    ax.tick_params(length=0, top=True, labeltop=True, bottom=False, labelbottom=False)
    ax.set_title(literal(title, 70), fontsize=11, weight="bold", color=INK)
    ax.set_xlabel("\n".join(remarks), size=9)
    alt = f"{title or 'A picture'}: a {n:,} by {p:,} matrix in colour"
    if values.count() and table.shape == (n, p):
        alt += f", with entries from {number(values.min(), 2)} to {number(values.max(), 2)}"
    return finish(ax, alt + ".")


def _table(M: Any) -> pd.DataFrame:
    try:
        table = M if isinstance(M, pd.DataFrame) else pd.DataFrame(np.asarray(M, dtype=float))
        table.head(MOST_SIDE).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        table = pd.DataFrame()
    if table.empty:
        raise LmteachError("matrix needs rows and columns of numbers, such as fit.X.")
    return table


def _write(ax: Axes, values: np.ma.MaskedArray, shade: np.ma.MaskedArray) -> None:
    size = 11 if max(values.shape) <= 5 else 8.5
    for (i, j), value in np.ndenumerate(values.filled(np.nan)):
        text = number(value, 2 if abs(value) < 1 else 4 if abs(value) >= 1000 else 3)
        colour = PAPER if abs(shade.filled(0)[i, j]) > 0.75 else INK if value else GREY
        ax.text(j, i, text.replace("-", "−"), ha="center", va="center", size=size, color=colour)


def _ticks(axis: Axis, labels: pd.Index) -> None:
    shown = range(0, len(labels), ceil(len(labels) / 24))
    axis.set_ticks(shown, [literal(labels[i], 24) for i in shown])
