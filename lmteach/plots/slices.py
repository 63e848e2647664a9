"""A slice through a fitted model: one variable moves, and the others are held still."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LmteachError, LmteachWarning
from ..linear import LinearFit
from ..text import listed
from .fits import is_multinomial

MOST_CURVES = 12
MOST_LEVELS = 60  # along the horizontal axis


@dataclass(frozen=True, eq=False)
class Slice:
    """`x` moves, `by` picks a curve, and `places` are the levels of x if it is a factor."""

    fit: Any
    table: pd.DataFrame
    x: str
    by: str | None
    held: dict[str, Any]
    places: list[Any] | None

    @property
    def curves(self) -> list[Any]:
        return _levels(self.table[self.by]) if self.by else [None]

    @property
    def across(self) -> np.ndarray:
        """Where each fitted row lies on the horizontal axis."""
        column = self.table[self.x]
        return pd.Index(self.places).get_indexer(column) if self.places else column.to_numpy(float)

    @property
    def holds_something(self) -> bool:
        return self.fit.takes_offset or bool({*self.held} & {*self.fit.design.variables})

    def rows(self, curve: Any) -> np.ndarray:
        """Which fitted rows belong to a curve."""
        return (self.table[self.by] == curve).to_numpy() if self.by else np.ones(self.fit.n, bool)

    def grid(self, curve: Any) -> tuple[np.ndarray, pd.DataFrame]:
        """Places along the axis, within the range of the curve's data, and new rows for them."""
        seen = self.across[self.rows(curve)]
        where = np.linspace(seen.min(), seen.max(), 200)
        new = {self.x: self.places or where} | self.held | ({self.by: curve} if self.by else {})
        return np.arange(len(self.places)) if self.places else where, pd.DataFrame(new)

    def means(self, new: pd.DataFrame, kind: str | None = None, level: float = 0.95) -> Any:
        """Predictions, or intervals of some kind. What the data do not determine leaves a gap."""
        options = {"offset": 0} if self.fit.takes_offset else {}
        with warnings.catch_warnings(action="ignore", category=LmteachWarning):
            if kind and hasattr(self.fit, "intervals"):
                return self.fit.intervals(new, kind=kind, level=level, **options)
            mean = self.fit.predict(new, **options)
        return pd.DataFrame({"fit": mean, "lower": np.nan, "upper": np.nan}) if kind else mean

    def observed(self) -> tuple[np.ndarray, bool]:
        """y, and whether it was moved to the held values: by a shift, or by a ratio."""
        y = self.fit.y.to_numpy(float)
        link = "identity" if isinstance(self.fit, LinearFit) else self.fit.link.name
        if link not in ("identity", "log") or not self.holds_something:
            return y, False
        here, there = self.fit.fitted.to_numpy(), self.means(self.table.assign(**self.held))
        with np.errstate(all="ignore"):
            moved = (
                y + there.to_numpy() - here if link == "identity" else y * there.to_numpy() / here
            )
        return (moved, True) if np.isfinite(moved).all() else (y, False)


def slice_of(fit: Any, x: str | None, by: str | None, at: Mapping[str, Any]) -> Slice:
    """The slice asked for. By default x is the first number, and `by` the first factor."""
    design, known = fit.design, fit.design.variables
    if not all(isinstance(name, str | None) for name in (x, by)):
        raise LmteachError(f"x and by are each a variable's name; there are {listed(known, 12)}.")
    if not isinstance(at, Mapping) or any(map(pd.api.types.is_list_like, at.values())):
        raise LmteachError('at= holds each variable at one value, as in at={"dose": 2}.')
    for name in (x, by, *at):
        if name is not None and name not in known:
            raise LmteachError(f"The model has no variable {name!r}; it has {listed(known, 12)}.")
    if x in at or by in at or (x == by and x is not None):
        raise LmteachError("x, by and the variables in at= must all differ.")
    if by and is_multinomial(fit):
        raise LmteachError(
            f"The curves are the response's levels. Use at={{{by!r}: ...}}, not by=."
        )
    table = fit.data[list(known if design.formula else design.labels)]
    declared = {v.columns[0] for v in design.levels if v.label.startswith(("factor(", "C("))}
    factors = [name for name in table if name in declared or _is_factor(table[name])]
    offsets = design.formula.offsets if design.formula else ()
    exposures = {name for offset in offsets for name in offset.columns}
    free = [name for name in known if name not in at and name != by]
    x = x or min(free, key=lambda name: (name in exposures, name in factors), default=None)
    if x is None:
        raise LmteachError("There is no variable left to draw the mean against.")
    if by is None and not is_multinomial(fit):
        few = (name for name in free if name in factors and table[name].nunique() <= MOST_CURVES)
        by = next((name for name in few if name != x), None)
    for name, most in ((by, MOST_CURVES), (x if x in factors else None, MOST_LEVELS)):
        if name and (count := table[name].nunique()) > most:
            raise LmteachError(f"{name!r} has {count:,} levels, and only {most} can be told apart.")
    held = {name: _typical(table[name], name in factors) for name in table if name not in (x, by)}
    return Slice(fit, table, x, by, held | dict(at), _levels(table[x]) if x in factors else None)


def _is_factor(column: pd.Series) -> bool:
    """Whether the column is categories, or a 0/1 indicator with nothing between its values."""
    return column.dtype.kind not in "fiu" or bool(((column == 0) | (column == 1)).all())


def _levels(column: pd.Series) -> list[Any]:
    return column.drop_duplicates().sort_values().tolist()


def _typical(column: pd.Series, factor: bool) -> Any:
    return column.mode().iloc[0] if factor else column.quantile(0.5, interpolation="lower")
