"""Marks that show a matrix of values: as shaded cells, or by its contours."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from ..plots.palette import INK, MUTED, ORANGE
from ..text import shortened
from .geometry import Limits
from .marks import Mark
from .panels import LETTER, Box
from .primitives import Label, Paint, Primitive, rectangles, strokes
from .scene import written

SHADES = 24


@dataclass(frozen=True)
class Cells(Mark):
    """A matrix as a heat map, its first row on top: `colour` above zero and `negative` below.

    The shade is deepest at ±`limit`, by default the largest value. `numbers` is a format such as
    ".2f", or a matrix of text; what will not fit in its cell is left out. The cells and their
    labels fill the panel, or its part between the limits `x` and `y`.
    """

    values: ArrayLike
    _: KW_ONLY
    numbers: str | ArrayLike | None = None
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    limit: float | None = None
    negative: str = ORANGE
    square: bool = False
    x: Limits | None = None
    y: Limits | None = None
    fill: float = 0.9

    def primitives(self, box: Box) -> Sequence[Primitive]:
        values = np.atleast_2d(np.asarray(self.values, dtype=float))
        if not values.size:
            return []
        start, end = np.sort(box.pixels(self.x or box.panel.x, self.y or box.panel.y), axis=0)
        beside = min(8 + LETTER * max(map(len, self.rows)), 130) if len(self.rows) else 0
        start = start + np.array([beside, 22 if len(self.columns) else 0])
        size = (end - start) / values.shape[::-1]
        if self.square:
            start[0] += (size[0] - size.min()) * values.shape[1] / 2
            size[:] = size.min()
        centres = start + size * (np.moveaxis(np.indices(values.shape)[::-1], 0, -1) + 0.5)
        return [*self._shades(values, centres, size), *self._labels(values, centres, size)]

    def _shades(self, values: np.ndarray, centres: np.ndarray, size: np.ndarray) -> list[Primitive]:
        known = np.where(np.isfinite(values), values, 0)
        shade = np.rint(SHADES * (known / (self.limit or abs(known).max() or 1)).clip(-1, 1))
        half = size / 2 - (0.6 if size.min() > 7 else 0)
        deepest = self.fill * (1 if self.numbers is None else 0.65)  # numbers must stay legible
        found: list[Primitive] = []
        for level in np.unique(shade):
            colour = self.colour if level > 0 else self.negative if level < 0 else MUTED
            paint = Paint(colour, fill=round(0.08 + (deepest - 0.08) * abs(level) / SHADES, 3))
            at = centres[shade == level]
            found.append(rectangles(at - half, at + half, paint))
        return found

    def _labels(self, values: np.ndarray, centres: np.ndarray, size: np.ndarray) -> list[Label]:
        wide, tall = size.tolist()
        labels = [
            Label(x - wide / 2 - 6, y, shortened(text, 16), INK, min(13, max(tall, 9)), "right")
            for (x, y), text in zip(centres[:, 0].tolist(), self.rows, strict=False)
        ]
        small = min(13, max(_fitting(self.columns, wide), 9))
        labels += [
            Label(x, y - tall / 2 - 11, shortened(text, wide / (0.55 * small)), INK, small)
            for (x, y), text in zip(centres[0].tolist(), self.columns, strict=False)
        ]
        if self.numbers is None or tall < 9:
            return labels
        if isinstance(self.numbers, str):
            texts = [written(value, self.numbers) for value in values.ravel().tolist()]
        else:
            texts = [str(text) for text in np.ravel(self.numbers)]
        if (font := min(15, 0.9 * tall, _fitting(texts, wide))) >= 8:
            places = zip(centres.reshape(-1, 2).tolist(), texts, strict=True)
            labels += [Label(x, y, text, INK, font) for (x, y), text in places if text]
        return labels


def _fitting(texts: Sequence[str], room: float) -> float:
    """The size of type at which the longest of the texts just fits."""
    return (room - 4) / (0.64 * max([1, *map(len, texts)]))


@dataclass(frozen=True)
class Contours(Mark):
    """The curves on which z equals each of the `levels`; z[i, j] is the height at (x[j], y[i])."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    levels: ArrayLike
    _: KW_ONLY
    colour: str = MUTED
    width: float = 1.2

    def primitives(self, box: Box) -> Sequence[Primitive]:
        surface = contour_generator(self.x, self.y, self.z, line_type="ChunkCombinedNan")
        found = [surface.lines(level)[0][0] for level in np.ravel(self.levels)]
        curves = [np.vstack([curve, [np.nan, np.nan]]) for curve in found if curve is not None]
        return [strokes(box.pixels(*np.vstack(curves).T), self.paint)] if curves else []
