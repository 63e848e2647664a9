"""Pictures that follow the hand. `dir(lt.explore)` lists them.

An explorer is a small state, a pure function from that state to marks, and its handles and
controls. Each is one file in `gallery`, built from the names imported here.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from . import gallery
from .controls import Button, Choice, Play, Slider, Toggle
from .explorer import Explorer
from .geometry import ellipse, padded, places, with_item
from .grids import Cells, Contours
from .handles import Handles, Surface
from .inputs import Variables, variables
from .marks import Arrows, Band, Bars, Line, Mark, Points, Polygon, Rects, Rule, Segments, Text
from .panels import Panel, Tex
from .scene import Readout, Scene

__all__ = [
    "Arrows",
    "Band",
    "Bars",
    "Button",
    "Cells",
    "Choice",
    "Contours",
    "Explorer",
    "Handles",
    "Line",
    "Mark",
    "Panel",
    "Play",
    "Points",
    "Polygon",
    "Readout",
    "Rects",
    "Rule",
    "Scene",
    "Segments",
    "Slider",
    "Surface",
    "Tex",
    "Text",
    "Toggle",
    "Variables",
    "ellipse",
    "padded",
    "places",
    "variables",
    "with_item",
]


def __dir__() -> list[str]:
    return [file.name for file in iter_modules(gallery.__path__) if not file.name.startswith("_")]


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"There is no explorer {name!r}; there are {', '.join(__dir__())}.")
    return getattr(import_module(f"{gallery.__name__}.{name}"), name)
