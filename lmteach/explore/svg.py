"""Primitives as SVG. Each is one element, however many points it holds."""

from dataclasses import replace
from functools import lru_cache
from html import escape

import numpy as np

from ..plots.palette import ON_DARK
from .marks import Mark
from .panels import Box
from .primitives import Discs, Label, Paint, Primitive, Strokes, dots, rectangles

ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def themed(colour: str) -> str:
    """CSS for a colour, which follows the page's theme if it is one of the palette's."""
    return f"var(--lm-{colour[1:]})" if colour in ON_DARK else escape(colour)


def mark_svg(mark: Mark, box: Box) -> str:
    """A mark, cut off at the edges of its panel. Text may overhang."""
    found = mark.primitives(box)
    drawn = "".join(element(p) for p in found if not isinstance(p, Label))
    left, top, width, height = box.bounds
    window = f'x="{left}" y="{top}" width="{width}" height="{height}"'
    clipped = f'<svg {window} viewBox="{left} {top} {width} {height}">{drawn}</svg>'
    return (clipped if drawn else "") + "".join(element(p) for p in found if isinstance(p, Label))


@lru_cache
def swatch_svg(kind: str, paint: Paint) -> str:
    """A sample of a mark for the legend."""
    return f'<svg viewBox="0 0 24 16">{element(swatch(kind, paint))}</svg>'


def swatch(kind: str, paint: Paint, across: float = 0, down: float = 0) -> Primitive:
    """A "line", an "area" or a point's shape, in 24 by 16 pixels with this top left corner."""
    centre = np.array([[across + 12, down + 8]])
    if kind == "area":
        return rectangles(centre - [8, 6], centre + np.array([8, 6]), paint)
    if kind == "line":
        return Strokes(
            centre + np.array([[-10, 0], [10, 0]]), replace(paint, width=min(paint.width, 4))
        )
    return dots(centre, np.array([5]), kind, paint)


def element(primitive: Primitive) -> str:
    if isinstance(primitive, Label):
        return _text(primitive)
    if isinstance(primitive, Discs):
        x, y, r = primitive.circles.T
        template = "".join(map(_circle, r.round(1).tolist()))
        numbers = np.column_stack([x, y - r])
    else:
        numbers, starts = primitive.visible()
        template = "".join(["M%.1f %.1f" if start else " %.1f %.1f" for start in starts.tolist()])
    path = template % tuple(numbers.ravel().tolist())
    return f'<path d="{path}" style="{_style(primitive.paint)}"/>' if path else ""


@lru_cache
def _circle(radius: float) -> str:
    """The template for a circle that hangs from a point: one arc that all but closes."""
    return f"M%.1f %.1fa{radius:g} {radius:g} 0 1 0 .01 0z"


def _style(paint: Paint) -> str:
    colour = themed(paint.colour)
    style = (
        f"fill:{colour};fill-opacity:{paint.fill * paint.opacity:g}" if paint.fill else "fill:none"
    )
    if paint.width:
        style += f";stroke:{colour};stroke-width:{paint.width:g};stroke-opacity:{paint.opacity:g}"
    return style + (";stroke-dasharray:5 6" if paint.dashed else "")


def _text(label: Label) -> str:
    x, y = f"{label.across:.1f}", f"{label.down:.1f}"
    classes = " ".join(["lm-text"] + ["lm-halo"] * label.halo + ["lm-bold"] * label.bold)
    turn = f' transform="rotate({-label.angle:g} {x} {y})"' if label.angle else ""
    return (
        f'<text x="{x}" y="{y}" class="{classes}" text-anchor="{ANCHORS[label.align]}"{turn} '
        f'style="fill:{themed(label.colour)};font-size:{label.size:.3g}px">'
        f"{escape(label.text)}</text>"
    )
