"""Panels, and where each lies in the picture.

The picture is `WIDTH` pixels across whatever the size of the screen, and y runs down it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..errors import LmteachError
from .geometry import Limits

WIDTH = 960
LETTER = 7.8  # the width of a typical character, in pixels
Ticks = Iterable[float] | Mapping[float, str] | None


class Tex(str):
    r"""A title or axis label with mathematics in it, as `Tex(r"Slope $\hat\beta_1$")`.

    All other text is shown just as it was typed.
    """


@dataclass(frozen=True)
class Panel:
    """A pair of axes. `equal` makes a unit of x as long as a unit of y; `axes=False` hides them.

    Ticks are chosen for you, or given as positions, or as {position: label}.
    """

    name: str
    x: Limits = (0, 1)
    y: Limits = (0, 1)
    _: KW_ONLY
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    xticks: Ticks = None
    yticks: Ticks = None
    equal: bool = False
    axes: bool = True
    grid: bool = True

    def __post_init__(self) -> None:
        # Arrays become tuples, so that panels can be compared.
        for name in "x", "y", "xticks", "yticks":
            if not isinstance(value := getattr(self, name), Mapping | None):
                object.__setattr__(self, name, tuple(map(float, value)))
        if not all(0 < abs(high - low) < np.inf for low, high in (self.x, self.y)):
            raise LmteachError(
                f"The panel {self.name!r} needs finite, distinct limits; see padded."
            )


@dataclass(frozen=True)
class Box:
    """A panel in its place: it turns the data's coordinates into pixels, and back."""

    panel: Panel
    left: float
    top: float
    width: float
    height: float
    margin: float = 0  # the room for labels on its left

    def pixels(self, x: ArrayLike, y: ArrayLike) -> np.ndarray:
        """An array of points whose last axis is (across, down)."""
        (x0, x1), (y0, y1) = self.panel.x, self.panel.y
        across = self.left + (np.atleast_1d(np.asarray(x, float)) - x0) * (self.width / (x1 - x0))
        down = self.top + (y1 - np.asarray(y, float)) * (self.height / (y1 - y0))
        points = np.empty((*np.broadcast(across, down).shape, 2))
        points[..., 0], points[..., 1] = across, down
        if np.abs(points).max(initial=0) <= 1e7:
            return points
        return np.where(np.isfinite(points), points.clip(-1e7, 1e7), np.nan)

    def data(self, across: float, down: float) -> tuple[float, float]:
        (x0, x1), (y0, y1) = self.panel.x, self.panel.y
        x = x0 + (across - self.left) / self.width * (x1 - x0)
        return x, y1 - (down - self.top) / self.height * (y1 - y0)

    def nearest(self, x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The closest points within the panel."""
        (x0, x1), (y0, y1) = sorted(self.panel.x), sorted(self.panel.y)
        return np.asarray(x, float).clip(x0, x1), np.asarray(y, float).clip(y0, y1)

    @property
    def bounds(self) -> list[float]:
        return [round(float(v), 2) for v in (self.left, self.top, self.width, self.height)]


def labelled_ticks(ticks: Ticks, limits: Limits, bins: float) -> dict[float, str]:
    """The ticks that lie within the limits, with their labels.

    >>> labelled_ticks(None, (-0.1, 1.1), bins=3)
    {0.0: '0', 0.5: '0.5', 1.0: '1'}
    """
    low, high = sorted(limits)
    if ticks is None:
        found = MaxNLocator(max(int(bins), 2), steps=[1, 2, 5, 10]).tick_values(low, high)
        ticks = [round(float(t), 3 - int(np.log10(high - low))) + 0.0 for t in found]
    if not isinstance(ticks, Mapping):
        comma = "," if max(-low, high) >= 1e4 else ""  # but not in years
        ticks = {t: f"{t:{comma}.13g}".replace("-", "−") for t in ticks}
    slack = 1e-9 * (high - low)
    return {t: str(label) for t, label in ticks.items() if low - slack <= t <= high + slack}


def arrange(
    panels: Sequence[Panel],
    layout: str | None,
    widths: Sequence[float] | None,
    heights: Sequence[float] | None,
    height: float,
) -> dict[str, Box]:
    """Place the panels on a grid such as "data bars; data row", or else side by side."""
    names = [panel.name for panel in panels]
    grid = np.array([row.split() for row in layout.split(";")] if layout else [names])
    if missing := set(names) - set(grid.flat):
        raise LmteachError(f"The layout {layout!r} has no place for the panel {missing.pop()!r}.")
    across = _edges(widths or [1] * grid.shape[1], WIDTH)
    down = _edges(heights or [1] * grid.shape[0], height)
    spans = [np.nonzero(grid == name) for name in names]
    # Panels that start or end together share their margins, so that their axes line up.
    starts = np.array([[c.min(), r.min(), c.max(), r.max()] for r, c in spans])
    needs = np.array([_margins(panel) for panel in panels])
    boxes = {}
    for panel, start, need in zip(panels, starts, needs, strict=True):
        shared = np.where(starts == start, needs, 0).max(axis=0)
        margin = shared if panel.axes else [need[0], shared[1], *need[2:]]
        left, top = across[start[0]] + margin[0], down[start[1]] + margin[1]
        wide, tall = across[start[2] + 1] - margin[2] - left, down[start[3] + 1] - margin[3] - top
        if panel.equal:
            shape = abs(np.ptp(panel.x) / np.ptp(panel.y))
            fitted = min(wide, tall * shape)
            left, wide, tall = left + (wide - fitted) / 2, fitted, fitted / shape
        boxes[panel.name] = Box(panel, *map(float, (left, top, wide, tall, margin[0])))
    return boxes


def _edges(sizes: Sequence[float], total: float) -> np.ndarray:
    return np.cumsum([0, *sizes]) * total / sum(sizes)


def _margins(panel: Panel) -> tuple[float, float, float, float]:
    """The room that a panel's labels need to its left, top, right and bottom."""
    top = 30 if panel.title else 10
    if not panel.axes:
        return 8, top, 8, 8
    labels = labelled_ticks(panel.yticks, panel.y, bins=8).values()
    left = 12 + min(LETTER * max(map(len, labels), default=0), 130) + 24 * bool(panel.ylabel)
    return left, top, 18, 28 + 20 * bool(panel.xlabel)
