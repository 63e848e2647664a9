"""Fit a line by hand: its squared deviations as real squares, and its place on the map of S."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...linear import lm
from ...plots.palette import ACCENT, FIT, INK, MUTED, RESIDUAL
from .. import (
    Bars,
    Button,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Polygon,
    Readout,
    Scene,
    Segments,
    Tex,
    Toggle,
    padded,
    places,
    variables,
)
from ..panels import Box
from ..primitives import Primitive, rectangles

RADII = np.linspace(0.2, 1.2, 6)[:, None]  # of the contours: S − RSS is radius² × TSS


@dataclass(frozen=True)
class State:
    height: float  # of the line at x̄
    slope: float
    equations: bool = False
    centred: bool = False


@dataclass(frozen=True)
class Problem:
    """What no hand can change: the data, with x measured from its mean, and their best line."""

    x_bar: float
    z: np.ndarray
    y: np.ndarray
    best_slope: float
    rss: float
    size: float  # √TSS, the scale of the map
    tilt: float  # the change of slope that raises S by size²
    grips: np.ndarray  # the z of the line's two handles

    def origin(self, state: State) -> float:
        """How far x̄ lies from the place where the intercept is measured."""
        return 0.0 if state.centred else self.x_bar

    def contours(self, state: State, stretch: float = 1.0) -> np.ndarray:
        """β₀ and β₁ where n(height − ȳ)² + Sxx(slope − β̂₁)² reaches each level."""
        angle = np.linspace(0, 2 * np.pi, 97)
        height = self.y.mean() + RADII * np.cos(angle) * self.size / np.sqrt(len(self.y))
        slope = self.best_slope + RADII * np.sin(angle) * self.tilt * stretch
        return np.array([height - slope * self.origin(state), slope])


@dataclass(frozen=True)
class Squares(Segments):
    """On each upright segment, a square that is square on screen whatever the axes' scales."""

    def primitives(self, box: Box) -> Sequence[Primitive]:
        start, end = self.ends(box)
        return [rectangles(start, end + (start - end)[..., ::-1], self.paint)]


def least_squares(
    formula: str | None = None, data: Any = None, *, equations: bool = False
) -> Explorer:
    """Drag a line to shrink S = Σ(yᵢ − β₀ − β₁xᵢ)². `equations` draws the normal equations.

    >>> round(least_squares().press("Go to the minimum").readouts["β₁"], 3)
    3.932
    """
    given = variables(formula, data, example=("dist ~ speed", "cars"))
    x, y = given.x, given.y
    across, up = padded(x, by=0.12), padded(y, by=0.2)
    z = x - x.mean() if np.ptp(x) else np.zeros_like(x)
    fit = lm(X=np.vander(z, 2, increasing=True), y=y)
    size = float(np.linalg.norm(y - y.mean()) if np.ptp(y) else np.ptp(up))
    best = fit.solutions.minimum_norm.iloc[1]
    problem = Problem(
        x.mean(), z, y, best, fit.rss, size,
        tilt=size / np.linalg.norm(z) if z.any() else np.ptp(up) / np.ptp(across),
        grips=np.interp([0.06, 0.94], [0, 1], across) - x.mean(),
    )  # fmt: skip

    def panels(state: State) -> list[Panel]:
        beta0, beta1 = problem.contours(state)
        name = r"height $\beta_0$ at the mean of x" if state.centred else r"intercept $\beta_0$"
        return [
            Panel("data", across, up, title="The data", xlabel=given.xlabel, ylabel=given.ylabel),
            Panel("map", padded(beta0, by=0.03), padded(beta1, by=0.03),
                  title="Every line is a point", xlabel=Tex(name), ylabel=Tex(r"slope $\beta_1$")),
            Panel("total", (-1, 1), (0, 1.5 * size**2), title="S", xticks=[]),
        ]  # fmt: skip

    return Explorer(
        title="Least squares by hand",
        instruction="Drag either end of the line, or its point on the map, to shrink the squares.",
        description=(
            f"A scatter plot of {given.ylabel} against {given.xlabel}, with a line and a square on "
            "each point's deviation from it. Beside it the line is one point among the elliptical "
            "contours of S, and a bar shows how far S is above its least value."
        ),
        note=given.note,
        state=State(y.mean(), 0.0, bool(equations)),
        draw=partial(draw, problem=problem),
        panels=panels,
        widths=(1.25, 1, 0.3),
        controls=[
            Toggle("equations", "Show the normal equations"),
            Toggle("centred", "Measure x from its mean"),
            Button("Go to the minimum", partial(replace, height=y.mean(), slope=best)),
        ],
    )


def draw(state: State, problem: Problem) -> Scene:
    z, y, grips, origin = problem.z, problem.y, problem.grips, problem.origin(state)
    x, line, ends = z + problem.x_bar, *(state.height + state.slope * at for at in (z, grips))
    d, beta0 = y - line, state.height - state.slope * origin

    def swing(state: State, i: int, _: float, to: float) -> State:
        slope = (to - ends[1 - i]) / (grips[i] - grips[1 - i])
        return replace(state, height=to - slope * grips[i], slope=slope)

    def place(state: State, _: int, beta0: float, beta1: float) -> State:
        return replace(state, height=beta0 + beta1 * origin, slope=beta1)

    contours = problem.contours(state, stretch=1 if z.any() else 30)  # a trough has no ends
    marks: dict[str, list[Mark]] = {
        "data": [
            Squares(x, y, x, line, colour=RESIDUAL, width=0.8 if len(x) <= 100 else 0.2, fill=0.16,
                    label="squared deviations"),
            Points(x, y, size=3.5 if len(x) <= 100 else 2),
            Line(grips + x.mean(), ends, colour=FIT, width=3, label="your line"),
            Handles("end", grips + x.mean(), ends, move=swing, axis="y", colour=FIT, hollow=True),
        ],
        "map": [
            Polygon(contours[0], contours[1], colour=RESIDUAL, width=1, fill=0.08),
            *(equations(state, problem) if state.equations else []),
            Handles("beta", beta0, state.slope, move=place, colour=FIT, size=7),
        ],
        "total": [
            Bars(0, d @ d, span=1.3, colour=RESIDUAL),
            Bars(0, problem.rss, span=1.3, colour=MUTED, fill=1, label="least possible S"),
        ],
    }  # fmt: skip
    squares = places([0, problem.size**2 / 10])
    readouts = {
        "β₀": Readout(beta0, places([0, np.ptp(padded(y)) / 10]), FIT),
        "β₁": Readout(state.slope, places([0, problem.tilt]), FIT),
        "S": Readout(d @ d, squares, RESIDUAL),
        "least S": Readout(problem.rss, squares),
    }
    if state.equations:
        readouts["Σd"] = Readout(d.sum(), places(y))
        readouts["Σxd"] = Readout((z + origin) @ d, places(y * abs(z).max()), ACCENT)
    return Scene(marks, readouts, commentary(d @ d, problem), alert=not z.any())


def equations(state: State, problem: Problem) -> list[Mark]:
    """The line on the map along which each normal equation holds, for the deviations d."""
    x = problem.z + problem.origin(state)
    best = np.array([problem.y.mean() - problem.best_slope * x.mean(), problem.best_slope])
    spans = np.ptp(problem.contours(state), axis=(1, 2))

    def holding(column: np.ndarray, **style: Any) -> Line:
        along = np.array([column @ x, -column.sum()])  # at right angles to this row of X′X
        reach = along / (abs(along / spans).max() or 1)
        return Line(*np.transpose([best - reach, best + reach]), width=2, **style)

    first = holding(np.ones_like(x), colour=INK, dashed=True, label="Σd = 0")
    return [first, holding(x, colour=ACCENT, label="Σxd = 0")]


def commentary(S: float, problem: Problem) -> str:
    excess = (S - problem.rss) / problem.size**2
    if not problem.z.any():
        return "All the x are equal, so every line through their mean response fits equally well."
    if excess < 1e-12:
        return "This is the least squares line. Any move, in any direction, adds to the total area."
    if excess < 0.01:
        return "Very close. Near the bottom the bowl is almost level, so S changes slowly."
    return "S is the total area of the squares. Lines on the same contour have the same S."
