"""Sliders, choices and toggles each set one field of the state; buttons replace the state."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

from ..errors import LmteachError
from ..text import listed
from .scene import plain, written


@dataclass(frozen=True)
class Setting:
    """A control with a list of values. After it has set its field, `then(state)` may do more."""

    field: str
    label: str
    _: KW_ONLY
    then: Callable[[Any], Any] | None = None

    @property
    def values(self) -> list[Any]:
        raise NotImplementedError

    def position(self, value: Any) -> int:
        """Which of the values this is, or −1 if it is none of them."""
        return self.values.index(value) if value in self.values else -1

    def check(self, value: Any) -> None:
        if value not in self.values:
            offered = listed(map(repr, self.values), most=12)
            raise LmteachError(f"{self.field} cannot be {value!r}; its values are {offered}.")

    def set(self, state: Any, value: Any) -> Any:
        self.check(value)
        state = replace(state, **{self.field: value})
        return self.then(state) if self.then else state


@dataclass(frozen=True)
class Slider(Setting):
    """A slider over its `stops`, such as `range(2, 31)` or `np.geomspace(0.1, 100, 61)`.

    `show` is a format such as ".2f", or a function from the value to its text.
    """

    stops: Iterable[float]
    _: KW_ONLY
    show: str | Callable[[Any], str] | None = None

    @cached_property
    def values(self) -> list[Any]:
        """The stops as Python's numbers, rid of rounding error, so that 0 is exactly 0."""
        stops = map(plain, self.stops)
        return [round(stop, 14) + 0.0 if isinstance(stop, float) else stop for stop in stops]

    def position(self, value: Any) -> int:
        gaps = [0 if stop == value else abs(stop - value) for stop in self.values]
        return gaps.index(min(gaps))

    def check(self, value: Any) -> None:
        low, high = min(self.values), max(self.values)
        if not (isinstance(value, Real) and low <= value <= high):
            raise LmteachError(f"{self.field} cannot be {value!r}; it runs from {low} to {high}.")

    def text(self, value: Any) -> str:
        return self.show(value) if callable(self.show) else written(value, self.show)


@dataclass(frozen=True)
class Choice(Setting):
    """One of several `options`: a list of values, or {value: label}."""

    options: Iterable[Any] | Mapping[Any, str]

    @cached_property
    def values(self) -> list[Any]:
        return list(self.options)

    @property
    def labels(self) -> list[str]:
        named = self.options.values() if isinstance(self.options, Mapping) else self.values
        return [str(label) for label in named]


@dataclass(frozen=True)
class Toggle(Setting):
    """A switch for a field that is True or False."""

    @property
    def values(self) -> list[Any]:
        return [False, True]


@dataclass(frozen=True)
class Button:
    """A button; `action(state)` is the next state."""

    label: str
    action: Callable[[Any], Any]


@dataclass(frozen=True)
class Play(Button):
    """A button that repeats `action` until it is pressed again, or `action` returns None."""

    per_second: float = 30


Control = Setting | Button


def counting(
    field: str, most: int, labels: tuple[str, str], lag: int, per_second: float, **also: Any
) -> list[Control]:
    """A button that adds 1 to a count, and one that plays it up to `most`, ever faster.

    Each step of play adds 1, and 1 more for every `lag` so far. A step sets the fields in `also`.
    """

    def more(state: Any, lag: int) -> Any:
        count = getattr(state, field)
        following = {field: min(count + 1 + count // lag, most)}
        return replace(state, **following, **also) if count < most else None

    return [
        Button(labels[0], lambda state: more(state, most) or state),
        Play(labels[1], lambda state: more(state, lag), per_second),
    ]
