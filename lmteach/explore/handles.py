"""Marks that the reader can take hold of. Each callback takes the state and returns a new one."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..plots.palette import ACCENT, PAPER
from .marks import Mark
from .panels import Box
from .primitives import Paint, Primitive, discs

Point = tuple[float, float]


@lru_cache
def _numbered(name: str, count: int) -> list[str]:
    return [f"{name}-{i}" for i in range(count)]


@dataclass(frozen=True)
class Handles(Mark):
    """Points to drag, called "name-0", "name-1" and so on; a single one is just "name".

    `move(state, i, x, y)` follows a drag, which `axis` may confine to "x" or "y".
    `press(state, i)` answers a click, and comes before every drag. `remove(state, i)` answers a
    double click on a handle, and `add(state, x, y)` one elsewhere in the panel. `step` is how far
    an arrow key goes in x and y, for handles that snap. Draw as `hollow` those that are not data.
    """

    name: str
    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    move: Callable[[Any, int, float, float], Any] | None = None
    press: Callable[[Any, int], Any] | None = None
    remove: Callable[[Any, int], Any] | None = None
    add: Callable[[Any, float, float], Any] | None = None
    axis: Literal["x", "y"] | None = None
    step: Point | None = None
    picked: int | None = None
    colours: Sequence[str] | None = None
    size: float | None = None
    hollow: bool = False

    @property
    def swatch(self) -> str:
        return "circle"

    @cached_property
    def names(self) -> list[str]:
        shape = np.broadcast_shapes(np.shape(self.x), np.shape(self.y))
        return _numbered(self.name, shape[0]) if shape else [self.name]

    @property
    def paint(self) -> Paint:
        return Paint(self.colour, width=3) if self.hollow else Paint(self.colour, fill=1)

    @property
    def radius(self) -> float:
        """`size`, or else a radius that shrinks as the handles crowd."""
        return self.size or round(min(max(34 / (len(self.names) + 1) ** 0.5, 3), 7.5), 1)

    def inks(self) -> list[str]:
        """The colour of each handle."""
        if self.colours is not None:
            return list(self.colours)
        return [ACCENT if i == self.picked else self.colour for i in range(len(self.names))]

    def places(self, box: Box) -> np.ndarray:
        """A row of (x, y) for each handle. One that has left the panel waits at its edge."""
        return np.column_stack(np.broadcast_arrays(*box.nearest(self.x, self.y)))

    def pressed(self, state: Any, i: int, at: Point) -> Any:
        return self.press(state, i) if self.press else state

    def moved(self, state: Any, i: int, before: Point, to: Point) -> Any:
        x, y = (v[i] for v in np.broadcast_arrays(np.atleast_1d(self.x), self.y))
        x, y = float(x if self.axis == "y" else to[0]), float(y if self.axis == "x" else to[1])
        return self.move(state, i, x, y) if self.move else state

    def primitives(self, box: Box) -> Sequence[Primitive]:
        centres, inks = box.pixels(*self.places(box).T), np.array(self.inks())
        found = [discs(centres, self.radius + 1, Paint(PAPER, fill=1))]
        for ink in dict.fromkeys(inks.tolist()):
            paint = Paint(ink, self.paint.width, self.paint.fill)
            found.append(discs(centres[inks == ink], self.radius, paint))
        if self.picked is not None:
            ring = Paint(ACCENT, width=2)
            found.append(discs(centres[self.picked : self.picked + 1], self.radius + 4.5, ring))
        return found


@dataclass(frozen=True)
class Surface(Mark):
    """A whole panel as one invisible handle.

    `press(state, x, y)` answers a click. A drag calls `move(state, x, y)` with where the pointer
    is, and `turn(state, dx, dy)` with how far it has just gone.
    """

    name: str
    _: KW_ONLY
    press: Callable[[Any, float, float], Any] | None = None
    move: Callable[[Any, float, float], Any] | None = None
    turn: Callable[[Any, float, float], Any] | None = None
    step: Point | None = None

    @property
    def names(self) -> list[str]:
        return [self.name]

    def places(self, box: Box) -> np.ndarray:
        return np.array([[np.mean(box.panel.x), np.mean(box.panel.y)]])

    def pressed(self, state: Any, i: int, at: Point) -> Any:
        return self.press(state, *at) if self.press else state

    def moved(self, state: Any, i: int, before: Point, to: Point) -> Any:
        state = self.move(state, *to) if self.move else state
        return self.turn(state, to[0] - before[0], to[1] - before[1]) if self.turn else state

    def primitives(self, box: Box) -> Sequence[Primitive]:
        return []
