"""Figures in the course's style, which carry a description for readers who cannot see them.

The style is set on each figure's own axes, so matplotlib's global settings are never touched.
"""

import math
import sys
from functools import partial
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from ..errors import LmteachError
from ..text import shortened
from .palette import CYCLE, GREY, INK, PAPER
from .png import stored

MOST_PANELS = 12
PAGE_DPI = 96  # of a web page
STORED_DPI = 144  # sharp on a projector, and still tens of kB


def figure(
    alt: str,
    columns: int = 1,
    rows: int = 1,
    *,
    size: tuple[float, float] | None = None,
    **options: Any,
) -> tuple[Figure, Any]:
    """A figure and its axes, as from `plt.subplots`, to be shown by ending the cell with it.

    `alt` says what the picture shows, `size` is in inches, and `options` such as
    `sharey=True` go to `Figure.subplots`.

    >>> fig, (left, right) = figure("Two empty panels.", columns=2)
    >>> fig.get_label()
    'Two empty panels.'
    """
    if not isinstance(alt, str) or not alt.strip():
        raise LmteachError('Say first what the figure shows: figure("Distance rises with speed.").')
    size = size or ({1: 6.0, 2: 8.4}.get(columns, 9.0), 0.6 + 2.9 * rows)
    layout = ConstrainedLayoutEngine(wspace=0.05, hspace=0.06)
    fig = Figure(figsize=size, layout=layout, facecolor=PAPER)
    axes = fig.subplots(rows, columns, **options)
    for ax in fig.axes:
        _style(ax)
    return describe(fig, alt), axes


def describe(fig: Figure, alt: str) -> Figure:
    """Give any matplotlib figure a description, which is its alt text in a notebook."""
    fig.set_label(alt)
    fig._repr_mimebundle_ = partial(_bundle, fig)  # type: ignore[attr-defined]
    return fig


def literal(text: object, most: int = 40) -> str:
    r"""Users' text for matplotlib: dollar signs start no mathematics, and long text is cut.

    >>> print(literal("cost in $"))
    cost in \$
    """
    return shortened(str(text), most).replace("$", r"\$")


def panels(ax: Any, count: int = 1, size: tuple[float, float] | None = None) -> list[Axes]:
    """`count` axes to draw on: the user's, or those of a new figure."""
    if ax is None:
        columns = 2 if count == 4 else min(count, 3)
        fig, _ = figure("A figure.", columns, rows=math.ceil(count / columns), size=size)
        fig.set_label("")
        for spare in fig.axes[count:]:
            spare.remove()
        if count > 1:
            for one in fig.axes:
                one.locator_params(axis="x", nbins=5)  # long numbers would run together
        return fig.axes
    axes = list(getattr(ax, "flat", ax if isinstance(ax, list | tuple) else [ax]))
    if len(axes) != count or not all(isinstance(one, Axes) for one in axes):
        raise LmteachError(
            f"This plot needs {count} of matplotlib's axes in ax=, as from plt.subplots(1, {count})"
            ". Leave ax out for a new figure."
        )
    return axes


def finish(ax: Axes, alt: str) -> Figure:
    """The figure that holds `ax`, with a sentence on this panel added to its description."""
    fig = ax.figure.figure
    assert isinstance(fig, Figure)
    return describe(fig, f"{fig.get_label()} {alt}".strip())


def _style(ax: Axes) -> None:
    ax.set_prop_cycle(color=CYCLE)
    ax.set_facecolor(PAPER)
    for side, spine in ax.spines.items():
        spine.set(color=GREY, visible=side not in ("top", "right"))
    ax.tick_params(color=GREY, labelcolor=INK, labelsize=9)
    ax.xaxis.label.set_color(INK)
    ax.yaxis.label.set_color(INK)


def _bundle(fig: Figure, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
    """The figure as a notebook shows it."""
    drawn = BytesIO()
    fig.savefig(drawn, format="png", dpi=STORED_DPI, bbox_inches="tight")
    alt = str(fig.get_label())
    # The shown width comes from the figure's size, which no platform's fonts can change.
    width = round(fig.get_figwidth() * PAGE_DPI)
    if fig.canvas.manager and "inline" in matplotlib.get_backend():
        sys.modules["matplotlib.pyplot"].close(fig)  # or pyplot would show it a second time
    data = {"text/plain": f"<Figure: {alt}>", **stored(Image.open(drawn), alt, width)}
    return data, {"image/png": {"alt": alt, "width": width}}
