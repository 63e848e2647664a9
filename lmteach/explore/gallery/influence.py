"""Influence: how far the fit moves when one point is left out."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...linear import LinearFit
from ...plots.palette import ACCENT, INK, RESIDUAL
from .. import (
    Band,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Segments,
    Tex,
    padded,
    variables,
)
from .leverage import State, add, ceiling, fitted, move, pick, remove

EXAMPLE = {
    "x": [1.0, 1.4, 1.8, 2.1, 2.5, 2.8, 3.1, 3.4, 3.7, 4.1, 4.4, 4.8, 5.2, 5.6, 9.5],
    "y": [2.9, 2.0, 3.6, 2.6, 4.1, 2.9, 3.8, 4.7, 3.3, 4.9, 3.9, 5.4, 4.3, 5.5, 3.6],
}
SHADES = {0.5: (0.13, "D above 0.5"), 1: (0.26, "D above 1")}
CROWD = 100  # points, beyond which leverages are tiny and the dots would hide the lines
LEVERAGES = np.linspace(0.02, 1, 80) ** 2


def influence(formula: str | None = None, data: Any = None) -> Explorer:
    """Drag a point over the contours of its Cook's distance, and see the line with and without it.

    >>> explorer = influence()
    >>> explorer.readouts["Cook’s D"] > 1, explorer.drag("point-14", y=7.4).readouts["Cook’s D"] > 1
    (True, False)
    """
    given = variables(formula, data, example=("y ~ x", EXAMPLE))
    start = State(given.x, given.y, tuple(f"row {label}" for label in given.rows), picked=0)
    across, up = padded(given.x, by=0.14), padded(given.y, by=0.9 if data is None else 0.5)
    grid = np.linspace(*across, 161)
    cook = fitted(start, grid)[0].cooks_distance.fillna(0)

    def panels(state: State) -> list[Panel]:
        top = max(4, np.ceil(fitted(state, grid)[0].standardized_residuals.fillna(0).abs().max()))
        right = ceiling(state, grid) if len(state.x) > CROWD else 1
        return [
            Panel("data", across, up, title="The data", xlabel=given.xlabel, ylabel=given.ylabel),
            Panel("map", (0, right), (-1.05 * top, 1.05 * top), title="Residual against leverage",
                  xlabel=Tex("leverage $h_{ii}$"), ylabel="standardized residual"),
        ]  # fmt: skip

    return Explorer(
        title="With and without one point",
        instruction="Drag the gold point into and out of the shade. Click another to pick it.",
        description=(
            f"A scatter plot of {given.ylabel} against {given.xlabel}, with the lines fitted with "
            "and without one point. Shading marks where that point would have a large Cook's "
            "distance: far from the others in x, and also far from their line."
        ),
        note=given.note,
        state=replace(start, picked=int(cook.round(9).argmax())),
        draw=partial(draw, grid=grid, height=np.ptp(up)),
        panels=panels,
        widths=(3, 2),
    )


def shade(x: np.ndarray, centre: Any, gap: np.ndarray, far: float, level: float) -> list[Mark]:
    """What lies more than `gap` above or below `centre`, where `far` is out of sight."""
    fill, label = SHADES[level]
    return [
        Band(x, centre + side * gap.clip(max=far), centre + side * far, colour=RESIDUAL, fill=fill,
             label=label)
        for side in (1, -1)
    ]  # fmt: skip


def miss_needed(others: LinearFit, x: np.ndarray, at: np.ndarray, level: float) -> np.ndarray:
    """How far a point at each of `at` must be from the others' line for its D to reach `level`.

    A miss d gives D = d²h / 2σ̂², where (n − 2)σ̂² is the others' RSS plus d²(1 − h). So D is
    bounded, and where h is small no miss is enough.
    """
    v = 1 / len(x) + (at - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    h = v / (1 + v)
    room = h * (len(x) - 1) - 2 * level * (1 - h)
    return np.where(room > 0, np.sqrt(2 * level * others.rss / room.clip(min=1e-12)), np.inf)


def draw(state: State, grid: np.ndarray, height: float) -> Scene:
    x, y, i, rest = state.x, state.y, state.picked, remove(state, state.picked)
    (fit, line), (others, without) = fitted(state, grid), fitted(rest, grid)
    h, r = fit.leverage.to_numpy(), fit.standardized_residuals.to_numpy()
    cook, crowded = fit.cooks_distance.to_numpy()[i], len(x) > CROWD
    data: list[Mark] = []
    chart: list[Mark] = []
    for level in SHADES:
        edge = np.sqrt(level * fit.rank * (1 - LEVERAGES) / LEVERAGES)
        chart += shade(LEVERAGES, 0, edge, 50, level)
        if others.rank == 2 and np.isfinite(cook):
            gap = miss_needed(others, rest.x, grid, level)
            data += shade(grid, without, gap, 3 * height + np.ptp(without), level)
    lines: list[Mark] = [
        Segments(x[i], y[i], x[i], np.interp(x[i], grid, without), colour=ACCENT, dashed=True),
        Line(grid, without, colour=INK, width=2, dashed=True, label="fit without the gold point"),
        Line(grid, line, width=3, label="fit with it"),
    ]
    points = Handles("point", x, y, picked=i, move=move, press=pick, add=add, remove=remove)
    data += [points, *lines] if crowded else [*lines, points]
    chart += [Rule(y=0), Points(h, r, size=2 if crowded else 4)]
    chart += [Points(h[i], r[i], colour=ACCENT, size=7)]
    slope, slope_without = ((ends[-1] - ends[0]) / np.ptp(grid) for ends in (line, without))
    readouts = {
        "Leverage": Readout(h[i], ".4f" if crowded else ".2f"),
        "Standardized residual": Readout(r[i], ".2f"),
        "Cook’s D": Readout(cook, ".3f" if crowded else ".2f", RESIDUAL),
        "Slope with": Readout(slope, ".3g"),
        "Slope without": Readout(slope_without, ".3g"),
    }
    comment, alert = commentary(state.rows[i], fit, h[i], r[i], cook)
    return Scene({"data": data, "map": chart}, readouts, comment, alert)


def commentary(row: str, fit: LinearFit, h: float, r: float, cook: float) -> tuple[str, bool]:
    """What to notice, and whether something has broken down."""
    if fit.rank < 2:
        return "All the x values are equal, so the data determine no line.", True
    if h == 1:
        return "Leverage 1: without this point there is no line to compare with.", True
    if np.isnan(cook):
        return "The line fits every point exactly, so there is no scatter to measure by.", True
    if cook > 0.5:
        verdict = "is influential: its residual and leverage together move the line"
    elif abs(r) > 2 and h <= 4 / fit.n:
        verdict = "has a large residual, but too little leverage to turn the line far"
    elif cook > 0.15:
        verdict = "moves the line noticeably, although its D is not above 0.5"
    elif h > 4 / fit.n:
        verdict = "has high leverage, but the fit is much the same without it"
    else:
        verdict = "has an ordinary residual and ordinary leverage"
    return f"The gold point ({row}) {verdict}.", False
