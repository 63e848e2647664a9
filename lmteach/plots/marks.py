"""What many plots draw: a heading, points, a trend, and labels that keep clear of each other."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from ..text import listed
from .canvas import finish, literal
from .palette import CYCLE, DATA, FIT, INK, MUTED, PAPER

MOST_POINTS = 3_000  # beyond this, points that would cover each other are drawn as one
QUIET = "#59636E"  # for small print, darker than the grey of lines
HALO = [withStroke(linewidth=3, foreground=PAPER)]  # keeps text legible over lines


def heading(ax: Axes, title: str, remark: str) -> None:
    """A title, and under it a remark on how to read the panel."""
    lines = remark.count("\n") + 1
    ax.set_title(title, loc="left", fontsize=11, weight="bold", color=INK, pad=8 + 11.5 * lines)
    ax.annotate(
        remark, (0, 1), (0, 6), "axes fraction", "offset points", size=9, color=QUIET, va="bottom"
    ).set_in_layout(False)


def nothing(ax: Axes, reason: str) -> Figure:
    """Say why a panel is empty."""
    ax.text(0.5, 0.5, fill(reason, 30), ha="center", va="center", color=INK, transform=ax.transAxes)
    ax.set(xticks=[], yticks=[])
    return finish(ax, f"An empty panel: {reason}")


def series(k: int) -> tuple[str, str, str]:
    """The colour, marker and line of the kth level, which differ in more than colour."""
    return CYCLE[k % len(CYCLE)], "os^vPX"[k % 6], "-" if k < len(CYCLE) else "--"


def legend(ax: Axes, lines: list[Line2D], title: str) -> None:
    """A key to the lines, beside the panel so that it covers nothing."""
    ax.legend(
        lines,
        [str(line.get_label()) for line in lines],
        title=literal(title, 20),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=9,
        labelcolor=INK,
    )


def zero_line(ax: Axes) -> None:
    """A horizontal line to compare with."""
    ax.axhline(0, color=MUTED, linewidth=1, linestyle=":", zorder=1)


def _thinned(x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, Any]:
    """The points to draw and their opacity. A crowd keeps one point to each small cell."""
    xy = np.column_stack([x, y]).astype(float)
    xy = xy[np.isfinite(xy).all(axis=1)]
    if len(xy) <= MOST_POINTS:
        return xy, 0.7
    cells = ((xy - xy.min(axis=0)) / np.maximum(np.ptp(xy, axis=0), 1e-300) * 99).astype(int)
    _, first, counts = np.unique(cells @ [100, 1], return_index=True, return_counts=True)
    return xy[first], 0.3 + 0.7 * np.sqrt(counts / counts.max())


def points(ax: Axes, x: ArrayLike, y: ArrayLike, color: str = DATA, **style: Any) -> None:
    """A scatter, with smaller points when there are many."""
    xy, alpha = _thinned(x, y)
    size = np.interp(np.size(x), [40, 300, MOST_POINTS], [24, 12, 6])
    ax.scatter(xy[:, 0], xy[:, 1], size, color, alpha=alpha, linewidths=0, zorder=2, **style)


def groups(x: np.ndarray, count: int) -> np.ndarray:
    """Each value's group, among at most `count` of about equal size. Ties stay together.

    >>> groups(np.array([5.0, 1, 1, 1, 7, 9]), 2)
    array([1, 0, 0, 0, 1, 1])
    """
    rounded = np.round((x - x.min()) / (np.ptp(x) or 1), 10)
    distinct, which, sizes = np.unique(rounded, return_inverse=True, return_counts=True)
    if len(distinct) <= count:
        return which
    middle = (np.cumsum(sizes) - sizes / 2) / len(x)
    return np.unique((middle * count).astype(int), return_inverse=True)[1][which]


def smooth(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A local straight-line fit at each of 60 places; or, if x takes few values, y's means."""
    group = groups(x, 300)
    sizes = np.bincount(group)
    x, y = np.bincount(group, x) / sizes, np.bincount(group, y) / sizes
    if len(x) <= 8:
        return x, y
    grid = np.linspace(x[0], x[-1], 60)
    gap = x - grid[:, None]
    reach = 1.5 * np.sqrt(np.mean(gap**2, axis=1, keepdims=True))  # wider where x is sparse
    w = sizes * np.clip(1 - np.abs(gap / reach) ** 3, 0, None) ** 3
    w /= w.sum(axis=1, keepdims=True)
    centred = gap - (w * gap).sum(axis=1, keepdims=True)
    slope = (w * centred) @ y / np.maximum((w * centred**2).sum(axis=1), 1e-300)
    return grid, w @ y - slope * (w * gap).sum(axis=1)


def trend(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    """A smooth line through the points, where there are enough of them to suggest one."""
    known = np.isfinite(x) & np.isfinite(y)
    if known.sum() >= 10 and np.ptp(x[known]):
        ax.plot(*smooth(x[known], y[known]), color=FIT, linewidth=1.6, zorder=3, scaley=False)


def notable(score: np.ndarray, above: float, most: int = 3) -> np.ndarray:
    """The positions of the few largest scores that exceed a threshold, largest first."""
    beyond = np.flatnonzero(score > above)
    return beyond[np.argsort(-score[beyond].round(9), kind="stable")[:most]]


def named(rows: np.ndarray, index: Sequence, what: str = "the largest residuals") -> str:
    """A clause for the alt text on the rows that are labelled."""
    return f"; rows with {what}: {listed(index[i] for i in rows)}" if len(rows) else ""


def name_rows(ax: Axes, x: np.ndarray, y: np.ndarray, rows: np.ndarray, index: Sequence) -> None:
    """Write the labels of some rows beside their points."""
    crowd, _ = _thinned(x, y)
    earlier: list[_Label] = []
    for i in rows:
        label = _Label(literal(index[i], 20), (x[i], y[i]), crowd, list(earlier))
        ax.add_artist(label)
        earlier.append(label)


class _Label(Annotation):
    """A label that finds its place as it is drawn, when the panel's size is known."""

    SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))

    def __init__(self, text: str, xy: tuple, crowd: np.ndarray, earlier: list["_Label"]) -> None:
        leader = {"arrowstyle": "-", "color": MUTED, "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3}
        super().__init__(
            text, xy, (0, 0), textcoords="offset points", arrowprops=leader, size=8.5, color=INK
        )
        self.set(in_layout=False, zorder=5, path_effects=HALO)
        self.crowd, self.earlier = crowd, earlier
        self.box = Bbox.null()

    def draw(self, renderer: Any) -> None:
        assert self.axes is not None and self.arrow_patch is not None
        panel, crowd = self.axes.bbox, self.axes.transData.transform(self.crowd)
        point = renderer.points_to_pixels(1)

        def cost(place: tuple[int, int, int]) -> float:
            box = self._move(renderer, *place).padded(3 * point)
            outside = not (panel.contains(*box.min) and panel.contains(*box.max))
            covered = ((crowd > box.min) & (crowd < box.max)).all(axis=1).sum()
            clashes = sum(box.overlaps(other.box) for other in self.earlier)
            return 1000 * clashes + 100 * outside + min(covered, 90) + place[0] / 20

        best = min(((far, *side) for far in (5, 14, 26) for side in self.SIDES), key=cost)
        self.box = self._move(renderer, *best)
        self.arrow_patch.set_visible(best[0] > 5)
        super().draw(renderer)

    def _move(self, renderer: Any, far: int, right: int, up: int) -> Bbox:
        self.xyann = (far * right, far * up)
        self.set(ha=("center", "left", "right")[right], va=("center", "bottom", "top")[up])
        self.update_positions(renderer)
        return Text.get_window_extent(self, renderer)
