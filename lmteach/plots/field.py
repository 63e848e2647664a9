"""A plan as it would lie in the field."""

from itertools import combinations, product
from math import log
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from ..design.table import as_table, categories, level_name, require
from ..errors import LmteachError
from ..randomization.layout import lay_out
from ..randomization.structure import Structure
from ..text import counted, listed
from .canvas import finish, literal, panels
from .palette import CYCLE, GREY, INK

MOST_PLOTS = 600
GAP = 0.14  # of a plot's side, for each factor nested in the groups that it parts
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def field_plan(
    plan: Any, treatments: Any = None, *, units: str | None = None, ax: Any = None
) -> Figure:
    """A square for each unit, labelled with its `treatments` and coloured by the first of them.

    A table from `Units.plan` needs nothing more. For any other, name its `treatments` and `units`.

    >>> from lmteach import load
    >>> field_plan(load("oats"), ["V", "N"], units="B/V").get_label()
    'A field plan of 72 units (B/V), showing V and N.'
    """
    table = as_table(plan)
    units = units or table.attrs.get("units")
    if len(table) > MOST_PLOTS:
        raise LmteachError(f"A field shows up to {MOST_PLOTS} units; there are {len(table):,}.")
    layout = lay_out(table, units)
    if treatments is None and "units" in table.attrs:
        treatments = [name for name in table if name not in layout.units.factors]
    names = [treatments] if isinstance(treatments, str) else list(treatments or ())
    if not names:
        raise LmteachError('Name the treatments, as in field_plan(data, ["V", "N"], units="B/V").')
    require(table, names)
    table = table.iloc[layout.order]
    corners = _corners(layout.units)
    width, height = corners.max(axis=0) + 1
    side = min(0.75, 8.4 / width, 4.4 / height)  # in inches
    (ax,) = panels(ax, size=(side * width + 0.7, side * height + 0.6))

    first = table[names[0]]
    codes = categories(first.dropna().array.copy()).categories.get_indexer(first)
    shades = [to_rgba(CYCLE[c % 6], (0.5, 0.16)[c // 6 % 2] * (c >= 0)) for c in codes]
    squares = corners[:, None] + SQUARE
    ax.add_collection(PolyCollection(list(squares), facecolors=shades, edgecolors=GREY, lw=0.6))
    words = [[literal(level_name(v), 12) for v in row] for row in table[names].to_numpy(object)]
    longest = max(len(word) for row in words for word in row)
    size = min(12, 100 * side / longest, 48 * side / len(names))
    for (x, y), row in zip(corners + 0.5, words, strict=True):
        ax.text(x, y, "\n".join(row), ha="center", va="center", size=size, color=INK)
    _name_groups(ax, table, layout.units, corners)
    ax.set(xlim=(-0.05, width + 0.05), ylim=(height + 0.05, -0.05), aspect="equal")
    ax.set_axis_off()
    grouped = f" ({units})" if units else ""
    return finish(
        ax, f"A field plan of {counted(len(table), 'unit')}{grouped}, showing {listed(names)}."
    )


def _crossed(units: Structure) -> list[tuple[int, int]]:
    pairs = combinations(range(len(units.shape)), 2)
    return [(f, g) for f, g in pairs if f not in units.above[g]]


def _corners(units: Structure) -> np.ndarray:
    """Each unit's top left corner. Crossed factors run at right angles, and others may wrap."""
    crossed = _crossed(units)
    straight = {f for pair in crossed for f in pair}
    choices = [
        [w for w in range(1, size + 1) if w in (1, size) or (f not in straight and size % w == 0)]
        + ([round((2 * size) ** 0.5)] if size > 12 and f not in straight else [])
        for f, size in enumerate(units.shape)
    ]

    def place(widths: tuple[int, ...]) -> np.ndarray:
        corners = np.zeros((1, 2))
        for f in reversed(range(len(widths))):
            inner = sum(f in units.above[g] and m > 1 for g, m in enumerate(units.shape))
            pitch = corners.max(axis=0) + 1 + GAP * inner * (1 if units.above[f] else 3)
            cells = np.column_stack(np.divmod(np.arange(units.shape[f]), widths[f])[::-1])
            corners = ((cells * pitch)[:, None] + corners).reshape(-1, 2)
        return corners

    def fault(widths: tuple[int, ...]) -> float:
        width, height = place(widths).max(axis=0) + 1
        askew = sum(2 * (widths[f] > 1) + (widths[g] == 1) for f, g in crossed)
        wrapped = sum(
            (1 < w < m) + 2 * (m % w > 0) for w, m in zip(widths, units.shape, strict=True)
        )
        return 10 * askew + 0.4 * wrapped + abs(log(width / height / 2))

    return place(min(product(*choices), key=fault))


def _name_groups(ax: Any, table: Any, units: Structure, corners: np.ndarray) -> None:
    """Write the level of each outermost factor above its units, or to their left."""
    levels = np.indices(units.shape).reshape(-1, units.n)
    outermost = [f for f, above in enumerate(units.above[:-1]) if not above]
    if len(outermost) < 2 and units.shape[0] == units.n:  # each group is a single unit
        return
    for f in outermost:
        name = units.factors[f]
        groups = [corners[levels[f] == level] for level in range(units.shape[f])]
        stacked = len({group[:, 0].min() for group in groups}) == 1
        for level, group in enumerate(groups):
            (left, top), (x, y) = group.min(axis=0), (group.min(axis=0) + group.max(axis=0) + 1) / 2
            value = literal(level_name(table[name].iloc[np.argmax(levels[f] == level)]), 12)
            roomy = stacked or level == 0 or np.ptp(group[:, 0]) > 0
            text = f"{literal(name, 12)} {value}" if roomy else value
            at = {"x": left - 0.12, "y": y, "ha": "right", "va": "center"}
            at = at if stacked else {"x": x, "y": top - 0.04, "ha": "center", "va": "bottom"}
            ax.text(s=text, size=9, color=INK, **at)
