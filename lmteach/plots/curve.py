"""The fitted mean against one variable, with its uncertainty."""

import warnings
from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..design.table import level_name
from ..errors import LmteachError, LmteachWarning
from ..linear import LinearFit
from ..text import listed, number
from .canvas import finish, literal, panels
from .fits import has_offset_beside, require
from .marks import heading, legend, points, series
from .palette import DATA, FIT

MOST_CURVES = 12
MOST_LEVELS = 60  # along the horizontal axis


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
    table, factors = _variables(fit)
    x, by = _choose(fit, table, factors, x, by, at or {})
    held = {name: _typical(table[name], name in factors) for name in table if name not in (x, by)}
    held |= at or {}
    (ax,) = panels(ax)
    curves = _levels(table[by]) if by else [None]
    places = _levels(table[x]) if x in factors else None
    across = pd.Index(places).get_indexer(table[x]) if places else table[x].to_numpy(float)
    y, adjusted = _observed(fit, table, held)
    wide = isinstance(fit, LinearFit) and len(curves) == 1 if prediction is None else prediction
    if prediction and not isinstance(fit, LinearFit):
        raise LmteachError("Only a linear model has a prediction band; leave prediction= out.")

    lines = []
    for k, value in enumerate(curves):
        rows = (table[by] == value).to_numpy() if by else np.ones(len(table), bool)
        grid = places or np.linspace(across[rows].min(), across[rows].max(), 200)
        new = pd.DataFrame({x: grid} | held | ({by: value} if by else {}))
        shift = (k - (len(curves) - 1) / 2) * min(0.2, 0.7 / len(curves)) if places else 0
        where = np.arange(len(places)) + shift if places else np.asarray(grid)
        mean = _means(fit, new, "confidence", level)
        colour, marker, dashes = series(k) if by else (FIT, "o", "-")
        style: dict[str, Any] = {
            "color": colour,
            "linestyle": dashes,
            "label": literal(level_name(value), 20),
        }
        beside = shift - (0.25 * min(0.4, 1.2 / len(curves)) if places else 0)
        points(ax, across[rows] + beside, y[rows], colour if by else DATA, marker=marker)
        if wide:
            try:
                _band(ax, where, _means(fit, new, "prediction", level), colour, places, pale=True)
            except LmteachError:  # with weights or G, a new row's variance may be unknown
                if prediction:
                    raise
                wide = False
        _band(ax, where, mean, colour, places, pale=False)
        if places:
            style |= {"marker": "D", "markersize": 5} | ({} if by else {"linestyle": ""})
        lines += ax.plot(where, mean["fit"], linewidth=1.8, zorder=3, **style)

    if places:
        names = [literal(level_name(place), 20) for place in places]
        ax.set_xticks(range(len(places)), names, rotation=90 * (sum(map(len, names)) > 50))
    if by:
        legend(ax, lines, by)
    response = fit.design.response
    ax.set(xlabel=literal(x), ylabel=literal(response) + (", adjusted" if adjusted else ""))
    remarks = [_key(level, wide, bool(places)) if np.isfinite(mean["lower"]).any() else ""]
    if shown := [f"{name} = {_said(held[name])}" for name in held if name in fit.design.variables]:
        remarks.append(
            f"Held at {listed(shown, 3)}" + ("; points moved to match." if adjusted else ".")
        )
    remarks.append("The offset is 0." * has_offset_beside(fit))
    text = "\n".join(fill(remark, 70) for remark in remarks if remark)
    heading(ax, "Fitted mean", literal(text, 400))
    each = f", for each level of {by}" if by else ""
    return finish(ax, f"The fitted mean of {response} against {x}{each}.")


def _variables(fit: Any) -> tuple[pd.DataFrame, list[str]]:
    """The columns that a prediction needs, and which of them are factors."""
    design = fit.design
    table = fit.data[list(design.variables if design.formula else design.labels)]
    declared = {v.columns[0] for v in design.levels if v.label.startswith(("factor(", "C("))}
    return table, [n for n in table if n in declared or table[n].dtype.kind not in "fiu"]


def _choose(
    fit: Any, table: pd.DataFrame, factors: list[str], x: str | None, by: str | None, at: Mapping
) -> tuple[str, str | None]:
    known = fit.design.variables
    for name in (x, by, *at):
        if name is not None and name not in known:
            raise LmteachError(f"The model has no variable {name!r}; it has {listed(known, 12)}.")
    if x in at or by in at or (x == by and x is not None):
        raise LmteachError("x, by and the variables in at= must all differ.")
    offsets = fit.design.formula.offsets if fit.design.formula else ()
    exposures = {name for offset in offsets for name in offset.columns}
    free = [name for name in known if name not in at and name != by]
    x = x or min(free, key=lambda name: (name in exposures, name in factors), default=None)
    if x is None:
        raise LmteachError("There is no variable left to draw the mean against.")
    few = (name for name in free if name in factors and table[name].nunique() <= MOST_CURVES)
    by = by or next((name for name in few if name != x), None)
    for name, most in ((by, MOST_CURVES), (x if x in factors else None, MOST_LEVELS)):
        if name and (count := table[name].nunique()) > most:
            raise LmteachError(f"{name!r} has {count:,} levels, and only {most} can be told apart.")
    return x, by


def _levels(column: pd.Series) -> list[Any]:
    return column.drop_duplicates().sort_values().tolist()


def _typical(column: pd.Series, factor: bool) -> Any:
    return column.mode().iloc[0] if factor else column.quantile(0.5, interpolation="lower")


def _said(value: Any) -> str:
    return number(value) if isinstance(value, float) else level_name(value)


def _means(fit: Any, new: pd.DataFrame, kind: str | None, level: float = 0.95) -> pd.DataFrame:
    """The mean with its interval, if it has one. What the data do not determine leaves a gap."""
    options = {"offset": 0} if has_offset_beside(fit) else {}
    with warnings.catch_warnings(action="ignore", category=LmteachWarning):
        if kind and hasattr(fit, "intervals"):
            return fit.intervals(new, kind=kind, level=level, **options)
        return pd.DataFrame({"fit": fit.predict(new, **options), "lower": np.nan, "upper": np.nan})


def _observed(fit: Any, table: pd.DataFrame, held: Mapping) -> tuple[np.ndarray, bool]:
    """y, moved to the held values where the model says how: by a shift, or by a ratio."""
    y = fit.y.to_numpy(float)
    link = "identity" if isinstance(fit, LinearFit) else fit.link.name
    if link not in ("identity", "log"):
        return y, False
    if not (has_offset_beside(fit) or set(held) & set(fit.design.variables)):
        return y, False
    there = _means(fit, table.assign(**held), None)["fit"].to_numpy()
    here = fit.fitted.to_numpy()
    with np.errstate(all="ignore"):
        moved = y + there - here if link == "identity" else y * there / here
    return (moved, True) if np.isfinite(moved).all() else (y, False)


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
