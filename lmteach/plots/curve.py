"""The fitted mean against one variable, with its uncertainty."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..design.table import level_name
from ..errors import LmteachError
from ..linear import LinearFit
from ..text import listed, number
from .canvas import finish, literal, panels
from .fits import is_multinomial, require
from .marks import groups, heading, legend, points, series
from .palette import DATA, FIT
from .slices import Slice, slice_of


def fitted_curve(
    fit: Any,
    x: str | None = None,
    by: str | None = None,
    ax: Axes | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
    prediction: bool | None = None,
) -> Figure:
    """The data and the fitted mean against `x`, with one curve for each level of `by`.

    They default to the formula's first number and first factor. Other variables are held `at`
    given values, or else at their median or commonest level. The dark band is for the mean;
    the pale `prediction` band, for a new y, is drawn by default about a single curve.

    >>> import lmteach as lt
    >>> fitted_curve(lt.lm("dist ~ speed", lt.load("cars"))).get_label()
    'The fitted mean of dist against speed.'
    """
    require(fit, "fitted_curve")
    if prediction and not isinstance(fit, LinearFit):
        raise LmteachError("Only a linear model has a prediction band; leave prediction= out.")
    cut = slice_of(fit, x, by, {} if at is None else at)
    (ax,) = panels(ax)
    what, response = "mean", fit.design.response
    if is_multinomial(fit):
        what, remarks, moved = "probability", _probabilities(ax, cut), False
    else:
        remarks, moved = _means(ax, cut, level, prediction)
    if cut.places:
        names = [literal(level_name(place), 20) for place in cut.places]
        ax.set_xticks(range(len(names)), names, rotation=90 * (sum(map(len, names)) > 50))
    ax.set_xlabel(literal(cut.x))
    held = [f"{n} = {_said(value)}" for n, value in cut.held.items() if n in fit.design.variables]
    if fit.takes_offset:
        held.append("offset = 0")
    if held:
        points_too = "; the points are moved to match" if moved else ""
        remarks.append(f"Held at {listed(held, 3)}{points_too}.")
    heading(ax, f"Fitted {what}", literal("\n".join(fill(line, 72) for line in remarks), 400))
    each = f", for each level of {cut.by}" if cut.by else ""
    return finish(ax, f"The fitted {what} of {response} against {cut.x}{each}.")


def _means(ax: Axes, cut: Slice, level: float, prediction: bool | None) -> tuple[list[str], bool]:
    """Draw each curve with its points and bands, and give their key and whether y was moved."""
    fit, curves, across, (y, moved) = cut.fit, cut.curves, cut.across, cut.observed()
    wide = isinstance(fit, LinearFit) and len(curves) == 1 if prediction is None else prediction
    gap = min(0.3, 0.8 / len(curves)) if cut.places else 0  # between levels that share a place
    lines, banded = [], False
    for k, curve in enumerate(curves):
        where, new = cut.grid(curve)
        shift, rows = (k - (len(curves) - 1) / 2) * gap, cut.rows(curve)
        colour, marker, dashes = series(k) if cut.by else (FIT, "o", "" if cut.places else "-")
        beside = across[rows] + shift - gap / 3
        points(ax, beside, y[rows], colour if cut.by else DATA, marker=marker)
        if wide:
            try:
                ends = cut.means(new, "prediction", level)
                _band(ax, where + shift, ends, colour, cut.places, pale=True)
            except LmteachError:  # with weights or G, a new row's variance may be unknown
                if prediction:
                    raise
                wide = False
        mean = cut.means(new, "confidence", level)
        _band(ax, where + shift, mean, colour, cut.places, pale=False)
        banded |= bool(mean["lower"].notna().any())
        style = f"D{dashes}" if cut.places else dashes
        name = literal(level_name(curve), 20)
        lines += ax.plot(where + shift, mean["fit"], style, c=colour, lw=1.8, ms=5, label=name)
    if cut.by:
        legend(ax, lines, cut.by)
    what = literal(fit.design.response if isinstance(fit, LinearFit) else fit.mean_name)
    ax.set_ylabel(f"{what}, adjusted" if moved else what)
    return [_key(level, wide, bool(cut.places))] if banded else [], moved


def _probabilities(ax: Axes, cut: Slice) -> list[str]:
    """Draw a multinomial's curve for each level and, if nothing is held, the observed shares."""
    fit, across = cut.fit, cut.across.astype(float)
    where, new = cut.grid(None)
    P, w = cut.means(new), fit.weights.to_numpy()
    group = groups(across, len(cut.places) if cut.places else int(np.clip(w.sum() / 30, 3, 20)))
    sizes, lines = np.bincount(group, w), []
    for k, level in enumerate(fit.levels):
        colour, marker, dashes = series(k)
        lines += ax.plot(where, P[level], dashes, c=colour, label=literal(level_name(level), 20))
        if not cut.holds_something:
            shares = np.bincount(group, w * (fit.y == level).to_numpy()) / sizes
            points(ax, np.bincount(group, w * across) / sizes, shares, colour, marker=marker)
    legend(ax, lines, fit.design.response)
    ax.set(ylabel="probability", ylim=(-0.03, 1.03))
    return [] if cut.holds_something else ["The points are the observed shares, in bins."]


def _said(value: Any) -> str:
    return number(value) if isinstance(value, float) else level_name(value)


def _band(
    ax: Axes, where: np.ndarray, ends: pd.DataFrame, colour: str, places: list | None, pale: bool
) -> None:
    if places:
        width, alpha = (1, 0.5) if pale else (3.5, 0.6)
        ax.vlines(where, ends["lower"], ends["upper"], colour, linewidth=width, alpha=alpha)
    else:
        alpha = 0.09 if pale else 0.22
        ax.fill_between(where, ends["lower"], ends["upper"], color=colour, alpha=alpha, linewidth=0)


def _key(level: float, wide: bool, bars: bool) -> str:
    share = f"{100 * level:g}%"
    if not wide:
        return f"{'Bars' if bars else 'Shaded'}: {share} confidence intervals for the mean."
    inner, outer = ("Thick", "Thin") if bars else ("Dark", "Pale")
    return f"{inner}: {share} interval for the mean. {outer}: {share} interval for a new y."
