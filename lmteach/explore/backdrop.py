"""What stands still: axes, ticks and labels, drawn by matplotlib. One point is one pixel."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal

from ..plots.palette import GREY, INK, ON_DARK, PAPER
from ..text import shortened
from .panels import LETTER, WIDTH, Box, Tex, labelled_ticks
from .svg import themed


def draw_axes(boxes: Iterable[Box], height: float) -> Figure:
    """A figure with an empty Axes for each box."""
    figure = Figure((WIDTH / 72, height / 72), dpi=72, facecolor=PAPER)
    figure.set_layout_engine("none")
    for box in boxes:
        panel, bottom = box.panel, 1 - (box.top + box.height) / height
        place = box.left / WIDTH, bottom, box.width / WIDTH, box.height / height
        ax = figure.add_axes(place, xlim=panel.x, ylim=panel.y, label=panel.name, facecolor="none")
        ax.set_title(panel.title, loc="left", y=1, pad=10, **_style(panel.title, 14.5, "bold"))
        if panel.axes:
            _draw_scales(ax, box)
        else:
            ax.set_axis_off()
    return figure


def _draw_scales(ax: Axes, box: Box) -> None:
    panel = box.panel
    longest = max(map(len, labelled_ticks(panel.xticks, panel.x, 8).values()), default=0)
    xticks = labelled_ticks(panel.xticks, panel.x, box.width / max(58, LETTER * longest + 22))
    yticks = labelled_ticks(panel.yticks, panel.y, min(box.height / 36, 8))
    ax.tick_params(bottom=False, left=False, top=False, right=False, length=0, pad=7)
    yticks = {at: shortened(label, 18) for at, label in yticks.items()}
    xlabel, ylabel = (
        label if isinstance(label, Tex) else shortened(label, (room + 80) / LETTER)
        for label, room in ((panel.xlabel, box.width), (panel.ylabel, box.height))
    )
    for axis, ticks, label in (ax.xaxis, xticks, xlabel), (ax.yaxis, yticks, ylabel):
        axis.set_ticks(list(ticks), list(ticks.values()), alpha=0.72, **_style("", 13))
        axis.set_label_text(label, **_style(label, 14))
        axis.grid(False)
        if panel.grid:
            axis.grid(True, color=GREY, alpha=0.16, linewidth=1, linestyle="-", clip_on=False)
    ax.xaxis.set_label_coords(0.5, -27 / box.height)
    ax.yaxis.set_label_coords((24 - box.margin) / box.width, 0.5)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set(color=GREY, alpha=0.7, linewidth=1, visible=True)


def _style(text: str, size: float, weight: str = "normal") -> dict[str, Any]:
    """Plain text is left to the browser's font; mathematics is drawn as outlines."""
    is_tex = isinstance(text, Tex)
    drawn = {"parse_math": is_tex, "path_effects": [Normal()] if is_tex else []}
    return {"color": INK, "size": size, "weight": weight, **drawn}


@contextmanager
def any_script() -> Iterator[None]:
    """Keep quiet about letters that matplotlib's font lacks: the browser has its own fonts."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def backdrop_svg(boxes: Iterable[Box], height: float) -> str:
    """The axes as SVG elements that follow the page's theme and font."""
    out = io.StringIO()
    with rc_context({"svg.fonttype": "none", "savefig.bbox": None}), any_script():
        draw_axes(boxes, height).savefig(out, format="svg", transparent=True)
    drawn = out.getvalue()
    # Only the drawing is kept, since matplotlib's style sheet and ids would leak into the page.
    drawn = drawn[drawn.index('<g id="figure_1">') : drawn.rindex("</svg>")]
    return re.sub(r"<[^>]+>", lambda tag: _adapted(tag[0]), drawn)


def _adapted(tag: str) -> str:
    for colour in ON_DARK:
        tag = tag.replace(colour.lower(), themed(colour))
    return re.sub(r' id="[^"]*"|font-family:[^;"]*;?', "", tag)
