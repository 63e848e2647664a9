"""The three things that every mark comes down to, in pixels.

The browser and the still picture both paint these, and so cannot disagree.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Align = Literal["left", "center", "right"]
OUTLINES = {
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    "triangle": [(0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
    "cross": [(-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1), (0, 0)],
}


@dataclass(frozen=True)
class Paint:
    """`colour` strokes an outline `width` wide, and fills it with the opacity `fill`."""

    colour: str
    width: float = 0
    fill: float = 0
    opacity: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class Strokes:
    """Points joined in order; a row of NaN lifts the pen."""

    points: np.ndarray
    paint: Paint

    def visible(self) -> tuple[np.ndarray, np.ndarray]:
        """The finite points, and which of them begin a new stroke."""
        finite = np.isfinite(self.points[:, 0] + self.points[:, 1])
        follows = np.concatenate([[False], finite])[:-1]
        return self.points.compress(finite, axis=0), ~follows[finite]


@dataclass(frozen=True)
class Discs:
    """Circles, as rows of (across, down, radius)."""

    circles: np.ndarray
    paint: Paint


@dataclass(frozen=True)
class Label:
    """Text, centred vertically on its point."""

    across: float
    down: float
    text: str
    colour: str
    size: float = 14
    align: Align = "center"
    bold: bool = False
    halo: bool = False
    angle: float = 0


Primitive = Strokes | Discs | Label


def strokes(pieces: np.ndarray, paint: Paint, closed: bool = False) -> Strokes:
    """One primitive for many pieces, which lie along the last axis but one."""
    lift = np.full((*pieces.shape[:-2], 1, 2), np.nan)
    parts = [pieces, pieces[..., :1, :], lift] if closed else [pieces, lift]
    return Strokes(np.concatenate(parts, axis=-2).reshape(-1, 2), paint)


def rectangles(corner: np.ndarray, opposite: np.ndarray, paint: Paint) -> Strokes:
    """Upright rectangles between pairs of points, all wound one way so that overlaps fill."""
    low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
    corners = np.where([[0, 0], [1, 0], [1, 1], [0, 1]], high[..., None, :], low[..., None, :])
    return strokes(corners, paint, closed=True)


def discs(centres: np.ndarray, radius: np.ndarray | float, paint: Paint) -> Discs:
    circles = np.column_stack([centres, np.broadcast_to(radius, len(centres))])
    return Discs(circles[np.isfinite(circles).all(axis=1)], paint)


def dots(centres: np.ndarray, size: np.ndarray, shape: str, paint: Paint) -> Strokes | Discs:
    """Circles, or one of the `OUTLINES` about each centre."""
    if shape == "circle":
        return discs(centres, size, paint)
    return strokes(centres[:, None] + size[:, None, None] * OUTLINES[shape], paint, closed=True)
