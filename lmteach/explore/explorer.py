"""The explorer: a state, and what the reader's hand, or a line of Python, does to it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, Self, TypeVar

from ..errors import LmteachError
from ..text import listed
from .controls import Button, Control, Play, Setting
from .handles import Handles, Point, Surface
from .panels import Box, Panel, arrange
from .scene import Scene, plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .widget import ExplorerWidget

T = TypeVar("T")


@dataclass(kw_only=True, eq=False, repr=False)
class Explorer:
    """A picture that follows the hand. Leave it at the end of a cell to see it.

    `state` is a frozen dataclass and `draw(state)` its `Scene`. `panels`, `controls` and `layout`
    may be functions of the state too; they are asked again when a gesture ends, never during one.
    `layout` is a grid of the panels' names, as "data bars; data row", whose columns and rows have
    the relative sizes `widths` and `heights`. `description` says in words what is on show, and
    `note` is anything the reader must know about the data.

    The methods do what a hand would, and return the explorer so that they can be chained.
    """

    title: str
    instruction: str
    description: str
    state: Any
    draw: Callable[[Any], Scene]
    panels: Sequence[Panel] | Callable[[Any], Sequence[Panel]]
    controls: Sequence[Control] | Callable[[Any], Sequence[Control]] = ()
    layout: str | Callable[[Any], str] | None = None
    widths: Sequence[float] | None = None
    heights: Sequence[float] | None = None
    height: float = 380
    note: str = ""

    scene: Scene = field(init=False)
    boxes: dict[str, Box] = field(init=False)
    offered: Sequence[Control] = field(init=False)

    def __post_init__(self) -> None:
        self._start = self.state
        self._held: dict[str, Point] = {}
        self._on_change: Callable[[], None] = lambda: None
        self.become(self.state)

    def become(self, state: Any, settled: bool = True) -> Self:
        """Show another state. If it cannot be drawn, the last one stays."""

        def now(part: Any) -> Any:
            return part(state) if callable(part) else part

        scene = self.draw(state)
        if settled:
            grid = now(self.layout), self.widths, self.heights, self.height
            boxes = arrange(now(self.panels), *grid)
            for name, _ in scene.placed():
                _find("panel", name, boxes)
            self.boxes, self.offered = boxes, now(self.controls)
        self.state, self.scene = state, scene
        self._on_change()
        return self

    @property
    def readouts(self) -> dict[str, Any]:
        """The value of each readout, unrounded."""
        return {label: plain(readout.value) for label, readout in self.scene.gauges().items()}

    @property
    def comment(self) -> str:
        return self.scene.comment

    @property
    def handles(self) -> dict[str, Point]:
        """Where each handle is, by its name."""
        return {
            name: (x, y)
            for box, mark in self.grips()
            for name, (x, y) in zip(mark.names, mark.places(box).tolist(), strict=True)
        }

    def set(self, **values: Any) -> Self:
        """Set sliders, choices and toggles, by the names of their fields."""
        for name, value in values.items():
            settings = {c.field: c for c in self.offered if isinstance(c, Setting)}
            self.become(_find("setting", name, settings).set(self.state, value))
        return self

    def press(self, label: str, times: int = 1) -> Self:
        """Press a button. For one that plays, `times` is the greatest number of steps."""
        button = _find("button", label, {c.label: c for c in self.offered if isinstance(c, Button)})
        state = self.state
        for _ in range(times):
            following = button.action(state)
            if following is None and isinstance(button, Play):
                break
            state = following
        return self.become(state)

    def click(self, handle: str, x: float | None = None, y: float | None = None) -> Self:
        """Click a handle; x and y say where, on one that covers a whole panel."""
        self.take(handle, x, y)
        return self.become(self.state)

    def drag(self, handle: str, x: float | None = None, y: float | None = None) -> Self:
        """Drag a handle to (x, y), as far as its panel allows. A coordinate left out stays."""
        self.take(handle)
        self.carry(handle, x, y)
        return self.become(self.state)

    def add(self, x: float, y: float, to: str | None = None) -> Self:
        """Add a point, as a double click does; `to` names the handles, if several could grow."""
        growing = {m.name: (b, m.add) for b, m in self.grips() if isinstance(m, Handles) and m.add}
        box, add = _find("set of points to add to", to or next(iter(growing), "point"), growing)
        return self.become(add(self.state, *_within(box, x, y)))

    def remove(self, handle: str) -> Self:
        _, mark, i = self.grip(handle)
        if not isinstance(mark, Handles) or not mark.remove:
            raise LmteachError(f"The handle {handle!r} cannot be removed; it can only be moved.")
        return self.become(mark.remove(self.state, i))

    def reset(self) -> Self:
        self._held.clear()
        return self.become(self._start)

    def grips(self) -> list[tuple[Box, Handles | Surface]]:
        """The marks that can be taken hold of, each with its panel's place."""
        marks = ((name, m) for name, m in self.scene.placed() if isinstance(m, Handles | Surface))
        return [(self.boxes[name], mark) for name, mark in marks if name in self.boxes]

    def grip(self, handle: str) -> tuple[Box, Handles | Surface, int]:
        for box, mark in self.grips():
            if handle in mark.names:
                return box, mark, mark.names.index(handle)
        raise _no_such("handle", handle, self.handles)

    def where(self, handle: str, x: float | None = None, y: float | None = None) -> Point:
        """The nearest point to (x, y) in a handle's panel; by default, where the handle is."""
        box, mark, i = self.grip(handle)
        at = self._held.get(handle) if isinstance(mark, Surface) else None
        x0, y0 = at or mark.places(box)[i]
        return _within(box, x0 if x is None else x, y0 if y is None else y)

    def take(self, handle: str, x: float | None = None, y: float | None = None) -> None:
        """Begin a drag."""
        _, mark, i = self.grip(handle)
        self._held = {handle: self.where(handle, x, y)}
        self.become(mark.pressed(self.state, i, self._held[handle]), settled=False)

    def carry(self, handle: str, x: float | None, y: float | None) -> None:
        """Go on with a drag."""
        _, mark, i = self.grip(handle)
        to = self.where(handle, x, y)
        before, self._held = self._held.get(handle, to), {handle: to}
        self.become(mark.moved(self.state, i, before, to), settled=False)

    def figure(self) -> "Figure":
        """The present state as a matplotlib figure."""
        from .still import figure

        return figure(self)

    @cached_property
    def widget(self) -> "ExplorerWidget":
        """The live picture, to place among other ipywidgets."""
        from .widget import ExplorerWidget

        widget = ExplorerWidget(self)
        self._on_change = widget.repaint
        return widget

    def __repr__(self) -> str:
        return f"Explorer: {self.title}. {self.description}"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from .still import pictures

        data, metadata = self.widget._repr_mimebundle_() or ({}, {})
        data |= {"text/plain": repr(self), **pictures(self)}
        return data, metadata | {"image/png": {"alt": self.description}}


def _within(box: Box, x: float, y: float) -> Point:
    if not all(isinstance(v, Real) and not math.isnan(v) for v in (x, y)):
        raise LmteachError(f"({x!r}, {y!r}) is not a place in a panel; give two numbers.")
    x, y = map(float, box.nearest(x, y))
    return x, y


def _find(kind: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise _no_such(kind, name, known)
    return known[name]


def _no_such(kind: str, name: str, known: Iterable[str]) -> LmteachError:
    offered = listed(map(repr, known), most=12) or "none"
    return LmteachError(f"This explorer has no {kind} called {name!r}; it has {offered}.")
