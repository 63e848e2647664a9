"""Added-variable plots: each coefficient as the slope of a simple regression."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..errors import LmteachError
from ..linear import LinearFit, lm
from ..text import listed, number
from .canvas import MOST_PANELS, finish, literal, panels
from .fits import require, whitened
from .marks import heading, name_rows, notable, nothing, points, zero_line
from .palette import FIT


def added_variable(fit: Any, columns: str | Sequence[str] | None = None, ax: Any = None) -> Figure:
    """y against each column of X, after the other columns have been regressed out of both.

    The slope is that column's coefficient, and the residuals are those of the whole fit.

    >>> import lmteach as lt
    >>> len(added_variable(lt.lm("time ~ dist + climb", lt.load("hills"))).axes)
    2
    """
    require(fit, "added_variable")
    if not isinstance(fit, LinearFit):
        raise LmteachError("added_variable shows least squares, so it needs a fit from lt.lm.")
    labels = fit.design.labels
    if columns is None:
        columns = labels[fit.design.intercept :] or labels
    columns = [columns] if isinstance(columns, str | int) else list(columns)
    if unknown := [name for name in columns if name not in labels]:
        raise LmteachError(f"X has no column {unknown[0]!r}. It has {listed(labels, 12)}.")
    if not 1 <= len(columns) <= MOST_PANELS:
        raise LmteachError(
            f"There is room for 1 to {MOST_PANELS} panels, not {len(columns)}. "
            f"Choose some, as in columns={list(labels[-2:])}."
        )
    (ordinary, adjective), response = whitened(fit), fit.design.response
    X, residuals = ordinary.X.to_numpy(), ordinary.residuals.to_numpy()
    given = f"others ({adjective})" if adjective else "others"
    axes = panels(ax, len(columns))
    for name, one in zip(columns, axes, strict=True):
        j = labels.index(name)
        if np.isnan(slope := fit.coef.iloc[j]):
            heading(one, literal(name, 26), "Not estimable")
            fig = nothing(one, "Nothing is left of this column once the others are taken out.")
            continue
        x, others = X[:, j], np.delete(X, j, axis=1)
        if others.size:
            x = lm(X=others, y=x).residuals.to_numpy()
        y = slope * x + residuals
        heading(one, literal(name, 26), f"The slope is its coefficient, {number(slope, 3)}.")
        zero_line(one)
        points(one, x, y)
        ends = np.array([x.min(), x.max()])
        one.plot(ends, slope * ends, color=FIT, linewidth=1.8, zorder=3)
        one.set_xlabel(f"{literal(name, 22)} | {given}")
        one.set_ylabel(f"{literal(response, 22)} | {given}")
        pull = np.abs(x * residuals)  # what each row adds to the slope's normal equation
        name_rows(one, x, y, notable(pull, 4 * pull.mean()), fit.y.index)
        fig = finish(one, f"{response} against {name}, both adjusted for the other columns.")
    return fig
