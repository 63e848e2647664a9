"""What an explorer draws, in the coordinates of the data.

Coordinates broadcast as numpy's do, so one mark holds any number of points, segments or bars,
and costs the browser one element. Whatever is not finite is left out. Sizes are in pixels.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..plots.palette import DATA, FIT, INK, MUTED
from .panels import Box
from .primitives import Align, Label, Paint, Primitive, dots, rectangles, strokes


@dataclass(frozen=True, kw_only=True)
class Mark:
    """What all marks share. A mark with a `label` appears in the legend."""

    colour: str = DATA
    width: float = 0
    fill: float = 0
    opacity: float = 1
    dashed: bool = False
    label: str = ""

    @property
    def swatch(self) -> str:
        """What stands for it in the legend: a "line", an "area" or a point's shape."""
        return "area" if self.fill else "line"

    @property
    def paint(self) -> Paint:
        return Paint(self.colour, self.width, self.fill, self.opacity, self.dashed)

    def primitives(self, box: Box) -> Sequence[Primitive]:
        """The mark in pixels."""
        raise NotImplementedError


@dataclass(frozen=True)
class Points(Mark):
    """Points of radius `size`: a "circle", "square", "diamond", "triangle" or "cross"."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    size: ArrayLike = 4
    shape: str = "circle"
    hollow: bool = False

    @property
    def swatch(self) -> str:
        return self.shape

    @property
    def paint(self) -> Paint:
        if self.hollow or self.shape == "cross":
            return Paint(self.colour, self.width or 2, 0, self.opacity, self.dashed)
        return Paint(self.colour, self.width, 1, self.opacity)

    def primitives(self, box: Box) -> Sequence[Primitive]:
        centres = box.pixels(self.x, self.y).reshape(-1, 2)
        return [dots(centres, np.ravel(self.size), self.shape, self.paint)]


@dataclass(frozen=True)
class Line(Mark):
    """A curve through the points; if x or y is a matrix, a curve for each row."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    colour: str = FIT
    width: float = 2.5

    def primitives(self, box: Box) -> Sequence[Primitive]:
        return [strokes(box.pixels(self.x, self.y), self.paint)]


@dataclass(frozen=True)
class Polygon(Mark):
    """A closed, filled outline; if x or y is a matrix, one for each row."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    width: float = 1.5
    fill: float = 0.18

    def primitives(self, box: Box) -> Sequence[Primitive]:
        return [strokes(box.pixels(self.x, self.y), self.paint, closed=True)]


@dataclass(frozen=True)
class Band(Mark):
    """The region between two curves."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    _: KW_ONLY
    colour: str = FIT
    fill: float = 0.18

    def primitives(self, box: Box) -> Sequence[Primitive]:
        low, high = box.pixels(self.x, self.low), box.pixels(self.x, self.high)
        known = np.isfinite(low + high).all(axis=1)
        return [strokes(np.vstack([low[known], high[known][::-1]]), self.paint, closed=True)]


@dataclass(frozen=True)
class Segments(Mark):
    """Straight pieces from (x0, y0) to (x1, y1)."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    _: KW_ONLY
    width: float = 1.5

    def ends(self, box: Box) -> tuple[np.ndarray, ...]:
        return np.broadcast_arrays(box.pixels(self.x0, self.y0), box.pixels(self.x1, self.y1))

    def primitives(self, box: Box) -> Sequence[Primitive]:
        return [strokes(np.stack(self.ends(box), axis=-2), self.paint)]


@dataclass(frozen=True, kw_only=True)
class Arrows(Segments):
    """Arrows from (x0, y0) to (x1, y1)."""

    width: float = 2.5

    def primitives(self, box: Box) -> Sequence[Primitive]:
        tail, tip = self.ends(box)
        length = np.linalg.norm(tip - tail, axis=-1, keepdims=True)
        back = (tail - tip) / np.maximum(length / (6 + 2.5 * self.width), 1)
        neck, side = tip + back, 0.42 * back[..., ::-1] * [1, -1]
        head = np.stack([tip, neck + side, neck - side], axis=-2)
        return [
            strokes(np.stack([tail, neck], axis=-2), self.paint),
            strokes(head, Paint(self.colour, fill=1, opacity=self.opacity), closed=True),
        ]


@dataclass(frozen=True, kw_only=True)
class Rects(Segments):
    """Upright rectangles with opposite corners (x0, y0) and (x1, y1)."""

    width: float = 1
    fill: float = 0.18

    def primitives(self, box: Box) -> Sequence[Primitive]:
        corner, opposite = self.ends(box)
        return [rectangles(corner, opposite, self.paint)]


@dataclass(frozen=True)
class Bars(Mark):
    """Bars centred on x that rise from `base` to y, each `span` wide in the units of x."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    span: ArrayLike = 0.8
    base: ArrayLike = 0
    fill: float = 0.8

    def primitives(self, box: Box) -> Sequence[Primitive]:
        x, half = np.asarray(self.x), np.asarray(self.span) / 2
        foot, top = box.pixels(x - half, self.base), box.pixels(x + half, self.y)
        return [rectangles(foot, top, self.paint)]


@dataclass(frozen=True, kw_only=True)
class Rule(Mark):
    """Lines right across the panel: upright at `x`, or through (0, `y`) with a `slope`."""

    x: ArrayLike | None = None
    y: ArrayLike = 0
    slope: ArrayLike = 0
    colour: str = MUTED
    width: float = 1.2

    def primitives(self, box: Box) -> Sequence[Primitive]:
        if self.x is None:
            x = np.array(box.panel.x)
            ends = box.pixels(x, np.reshape(self.y, (-1, 1)) + np.reshape(self.slope, (-1, 1)) * x)
        else:
            ends = box.pixels(np.reshape(self.x, (-1, 1)), box.panel.y)
        return [strokes(ends, self.paint)]


@dataclass(frozen=True)
class Text(Mark):
    """Plain text at each point that is in the panel, moved `dx` pixels right and `dy` up.

    With `relative`, x and y are fractions of the panel. `align` is "left", "center" or "right".
    """

    x: ArrayLike
    y: ArrayLike
    text: str | Sequence[str]
    _: KW_ONLY
    colour: str = INK
    size: float = 14
    align: Align = "center"
    bold: bool = False
    dx: float = 0
    dy: float = 0
    angle: float = 0
    relative: bool = False

    def primitives(self, box: Box) -> Sequence[Primitive]:
        corner, size = np.array([box.left, box.top]), np.array([box.width, box.height])
        if self.relative:
            at = corner + size * np.column_stack(
                np.broadcast_arrays(self.x, np.subtract(1, self.y))
            )
        else:
            at = box.pixels(self.x, self.y).reshape(-1, 2)
        texts = [self.text] * len(at) if isinstance(self.text, str) else self.text
        inside = (abs(at - corner - size / 2) <= size / 2 + 1).all(axis=1)
        style = self.colour, self.size, self.align, self.bold, True, self.angle
        return [
            Label(across + self.dx, down - self.dy, str(text), *style)
            for (across, down), text, shown in zip(at.tolist(), texts, inside, strict=True)
            if shown
        ]
