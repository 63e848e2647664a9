"""All that an explorer shows of one state."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np

from ..text import number
from .marks import Mark


def plain(value: Any) -> Any:
    """Python's own number for one of numpy's; anything else as it is."""
    return value.item() if isinstance(value, np.generic) else value


def written(value: Any, format: str | None = None) -> str:
    """A value as the reader sees it. One that the data do not determine is a dash.

    >>> written(-2 / 3), written(-1e-17, ".2f"), written(float("nan")), written(float("inf"))
    ('−0.6667', '0.00', '—', '∞')
    """
    if isinstance(value, str):
        return value
    if value is None or math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if format is None:
        text = f"{int(value):,}" if isinstance(value, Integral) else number(value)
    else:
        text = f"{value:{format}}"
    if not any(digit in text for digit in "123456789"):
        text = text.lstrip("-")
    return text.replace("-", "−")


@dataclass(frozen=True)
class Readout:
    """A live value with a format such as ".2f" or ".0%", in the colour of its mark."""

    value: Any
    format: str | None = None
    colour: str | None = None
    unit: str = ""

    def __str__(self) -> str:
        return f"{written(self.value, self.format)} {self.unit}".strip()


@dataclass(frozen=True)
class Scene:
    """The marks of each panel, from back to front; the readouts; and a line of commentary.

    `alert` sets the comment off, for a state in which something has broken down.
    """

    marks: Mapping[str, Sequence[Mark]]
    readouts: Mapping[str, Any] = field(default_factory=dict)
    comment: str = ""
    alert: bool = False

    def placed(self) -> Iterator[tuple[str, Mark]]:
        """Each mark with the name of its panel."""
        return ((name, mark) for name, marks in self.marks.items() for mark in marks)

    def legend(self) -> dict[str, Mark]:
        return {mark.label: mark for _, mark in self.placed() if mark.label}

    def gauges(self) -> dict[str, Readout]:
        """The readouts, with plain values wrapped."""
        return {k: v if isinstance(v, Readout) else Readout(v) for k, v in self.readouts.items()}
