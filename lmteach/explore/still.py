"""An explorer as a matplotlib figure, for papers and for readers with no kernel."""

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from PIL import Image

from ..plots import describe
from ..plots.palette import INK, PAPER
from ..plots.png import stored
from .backdrop import any_script, draw_axes
from .controls import Choice, Slider
from .handles import Handles
from .panels import LETTER, WIDTH
from .primitives import Discs, Label, Primitive, Strokes
from .svg import swatch

if TYPE_CHECKING:
    from .explorer import Explorer

LINE = 22  # pixels between lines of the caption


def figure(explorer: "Explorer") -> Figure:
    """The panels, and under them the legend, settings, readouts and comment."""
    caption, height = _caption(explorer)
    drawn = draw_axes(explorer.boxes.values(), height)
    axes = dict(zip(explorer.boxes, drawn.axes, strict=True))
    for name, mark in explorer.scene.placed():
        found = mark.primitives(explorer.boxes[name])
        _paint(drawn, axes[name], found, clipped=not isinstance(mark, Handles))
    _paint(drawn, drawn, caption, clipped=False)
    return describe(drawn, explorer.description)


def pictures(explorer: "Explorer") -> dict[str, str]:
    """The figure as a notebook stores it."""
    canvas = FigureCanvasAgg(figure(explorer))
    canvas.figure.set_dpi(90)
    with any_script():
        canvas.draw()
    return stored(Image.fromarray(np.asarray(canvas.buffer_rgba())), explorer.description, WIDTH)


def _caption(explorer: "Explorer") -> tuple[list[Primitive], float]:
    """What goes under the panels, and the height of the whole figure."""
    scene, found = explorer.scene, list[Primitive]()
    across, down = 10.0, explorer.height + 12
    for label, mark in scene.legend().items():
        room = 42 + 0.9 * LETTER * len(label)
        if across + room > WIDTH:
            across, down = 10, down + LINE
        found.append(swatch(mark.swatch, mark.paint, across, down - 8))
        found.append(Label(across + 28, down, label, INK, 13, "left"))
        across += room
    down += LINE if found else 0
    settings: dict[str, object] = {}
    for control in explorer.offered:
        if isinstance(control, Slider):
            settings[control.label] = control.text(getattr(explorer.state, control.field))
        elif isinstance(control, Choice):
            chosen = control.position(getattr(explorer.state, control.field))
            settings[control.label] = control.labels[chosen] if chosen >= 0 else "other"
    items = {**settings, **scene.gauges()}.items()
    values = "     ".join(f"{k}: {v}".replace(" ", "\N{NO-BREAK SPACE}") for k, v in items)
    for text, bold in (values, True), (scene.comment, False), (explorer.note, False):
        for line in textwrap.wrap(text, 116 if bold else 132):
            found.append(Label(12, down, line, INK, 13, "left", bold))
            down += LINE
    return found, down - 6


def _paint(drawn: Figure, on: Axes | Figure, found: Iterable[Primitive], clipped: bool) -> None:
    height = drawn.get_figheight() * 72
    pixels = Affine2D().translate(0, -height).scale(1 / WIDTH, -1 / height) + drawn.transFigure
    for primitive in found:
        artist = _text(primitive) if isinstance(primitive, Label) else _patch(primitive)
        artist.set(transform=pixels, zorder=3, in_layout=on is drawn)
        on.add_artist(artist).set_clip_on(clipped and not isinstance(primitive, Label))


def _text(label: Label) -> Text:
    return Text(
        label.across,
        label.down,
        label.text,
        color=label.colour,
        size=label.size * 0.93,  # matplotlib's font is wider than a browser's
        weight="bold" if label.bold else "normal",
        horizontalalignment=label.align,
        verticalalignment="center_baseline",
        rotation=label.angle,
        rotation_mode="anchor",
        parse_math=False,
        path_effects=[withStroke(linewidth=3, foreground=PAPER)] if label.halo else [],
    )


def _patch(primitive: Strokes | Discs) -> PathPatch:
    if isinstance(primitive, Discs):
        unit, circles = Path.unit_circle(), primitive.circles[:, None]
        points = (circles[..., :2] + circles[..., 2:] * np.asarray(unit.vertices)).reshape(-1, 2)
        codes = np.tile(np.asarray(unit.codes), len(circles))
    else:
        points, starts = primitive.visible()
        codes = np.where(starts, Path.MOVETO, Path.LINETO)
    paint = primitive.paint
    return PathPatch(
        Path(points, codes),
        facecolor=to_rgba(paint.colour, paint.fill * paint.opacity),
        edgecolor=to_rgba(paint.colour, paint.opacity),
        linewidth=paint.width,
        linestyle=(0, (5 / paint.width, 6 / paint.width)) if paint.dashed and paint.width else "-",
        capstyle="round",
        joinstyle="round",
        snap=False,
    )
