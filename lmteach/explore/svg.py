"""Primitives as SVG. Each is one element, however many points it holds."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np

from ..plots.palette import ON_DARK
from .marks import Mark, Points
from .panels import Box, Panel
from .primitives import Discs, Label, Paint, Primitive, Strokes, discs, rectangles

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


def swatch_svg(mark: Mark) -> str:
    """A sample of a mark for the legend."""
    return f'<svg viewBox="0 0 24 16">{"".join(map(element, swatch(mark)))}</svg>'


def swatch(mark: Mark, across: float = 0, down: float = 0) -> Sequence[Primitive]:
    """A sample of a mark in a space of 24 by 16 pixels with this top left corner."""
    corner = np.array([[across, down]])
    if isinstance(mark, Points):
        sample = replace(mark, x=0.5, y=0.5, size=5)
        return sample.primitives(Box(Panel("swatch"), across, down, 24, 16))
    if mark.swatch == "dot":
        return [discs(corner + np.array([12, 8]), 5, mark.paint)]
    if mark.swatch == "area":
        return [rectangles(corner + np.array([4, 2]), corner + np.array([20, 14]), mark.paint)]
    paint = replace(mark.paint, width=min(mark.width, 4))
    return [Strokes(corner + np.array([[2, 8], [22, 8]]), paint)]


def element(primitive: Primitive) -> str:
    if isinstance(primitive, Label):
        return _text(primitive)
    if isinstance(primitive, Discs):
        x, y, r = primitive.circles.T
        # A circle is one arc that all but closes.
        template = "M%.1f %.1fa%g %g 0 1 0 .01 0z" * len(x)
        numbers = np.column_stack([x, y - r, r.round(1), r.round(1)])
    else:
        numbers, starts = primitive.visible()
        template = "".join(["M%.1f %.1f" if start else " %.1f %.1f" for start in starts.tolist()])
    path = template % tuple(numbers.ravel().tolist())
    return f'<path d="{path}" style="{_style(primitive.paint)}"/>' if path else ""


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
