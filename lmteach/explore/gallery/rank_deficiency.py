"""Squeeze the x's together until the bowl of S is a trough, and see which c′β̂ survive.

Each point slides along the true line and keeps its residual, so the squeeze changes the shape
of S and nothing else: neither the best line nor the RSS moves.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import LmteachError
from ...linear import lm
from ...plots.palette import ACCENT, FIT, INK, RESIDUAL
from .. import (
    Arrows,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Polygon,
    Readout,
    Rule,
    Scene,
    Slider,
    Tex,
    Text,
    Toggle,
)
from ..scene import written

X_BAR, Y_BAR, BEST_SLOPE = 2.0, 6.0, 1.0
OFFSETS = np.linspace(-1.75, 1.75, 8)
NOISE = [0.5, -0.9, 1.2, -0.3, -1.3, 0.8, -0.5, 0.3]
RESIDUALS = np.asarray(lm(X=np.vander(OFFSETS, 2), y=NOISE).residuals)
SLOPES = np.linspace(-1, 3, 61)  # how far the reader can walk
LEVELS = np.array([[2], [8], [18], [32], [50]])  # of the contours, above the RSS
GRID = 0.25  # The tip of c snaps to this, so that a hand can find a right angle exactly.
SPREAD = Slider("spread", "Spread of x", np.linspace(0, 1, 51), show=".2f")


@dataclass(frozen=True)
class State:
    spread: float
    c: tuple[float, float]
    asking: bool
    slope: float = BEST_SLOPE

    @property
    def x(self) -> np.ndarray:
        return X_BAR + self.spread * OFFSETS

    @property
    def y(self) -> np.ndarray:
        return Y_BAR + BEST_SLOPE * (self.x - X_BAR) + RESIDUALS


def on_track(slope: Any) -> np.ndarray:
    """β₀ and β₁ for the line through (x̄, ȳ) with this slope."""
    return np.array([Y_BAR - X_BAR * slope, slope])


def walk(state: State, _: int, beta0: float, beta1: float) -> State:
    """Go to the nearest point of the track."""
    slope = (beta1 - X_BAR * (beta0 - Y_BAR)) / (1 + X_BAR**2)
    return replace(state, slope=float(np.clip(slope, SLOPES[0], SLOPES[-1])))


def turn(state: State, _: int, c0: float, c1: float) -> State:
    return replace(state, c=(GRID * round(c0 / GRID), GRID * round(c1 / GRID)))


def contours(x: np.ndarray) -> Polygon:
    """Where n(β₀ + β₁x̄ − ȳ)² + Sxx(β₁ − β̂₁)² reaches each level: ellipses, or pairs of lines."""
    sxx, angle = np.sum((x - X_BAR) ** 2), np.linspace(0, 2 * np.pi, 120)
    along = np.sqrt(LEVELS / np.maximum(sxx, LEVELS / 64)) * np.cos(angle)  # cut off out of sight
    across = np.copysign(np.sqrt((LEVELS - sxx * along**2).clip(min=0) / len(x)), np.sin(angle))
    beta0, beta1 = on_track(BEST_SLOPE + along)
    return Polygon(
        beta0 + across, beta1, colour=RESIDUAL, width=1, fill=0.12, label="contours of S"
    )


def draw(state: State) -> Scene:
    x, y, beta = state.x, state.y, on_track(state.slope)
    X = np.column_stack([np.ones_like(x), x])
    fit, flat = lm(X=X, y=y), state.spread == 0
    S, profile = np.sum((y - X @ beta) ** 2), np.sum((y[:, None] - X @ on_track(SLOPES)) ** 2, 0)
    rivals = on_track(SLOPES[::5][profile[::5] <= fit.rss + LEVELS[0]])
    marks: dict[str, list[Mark]] = {
        "data": [
            Rule(y=rivals[0], slope=rivals[1], opacity=0.45, label="lines that fit about as well"),
            Rule(y=beta[0], slope=beta[1], colour=FIT, width=2.5, label="your line"),
            Points(x, y, size=5),
        ],
        "bowl": [
            contours(x),
            Rule(
                y=Y_BAR / X_BAR,
                slope=-1 / X_BAR,
                colour=INK,
                dashed=True,
                label="track: lines through (x̄, ȳ)",
            ),
            Handles("beta", *beta, move=walk, colour=FIT, step=(0.25, 0.25), size=8),
        ],
        "height": [
            Line(SLOPES, profile, colour=RESIDUAL),
            Points(state.slope, S, colour=FIT, size=5),
        ],
    }
    readouts = {
        "rank of X": fit.rank,
        "β₀": Readout(beta[0], ".2f", FIT),
        "β₁": Readout(beta[1], ".2f", FIT),
        "S": Readout(S, ".2f", RESIDUAL),
        "least S": Readout(fit.rss, ".2f"),
    }
    comment = shape_comment(state.spread)
    if state.asking:
        marks = {name: marks.get(name, []) + more for name, more in question(state).items()}
        estimable = not any(state.c) or fit.is_estimable(list(state.c))
        readouts["c′β"] = Readout(beta @ state.c, ".2f", ACCENT)
        readouts["estimable"] = "yes" if estimable else "no"
        comment = question_comment(state.c, flat, estimable)
    return Scene(marks, readouts, comment)


def question(state: State) -> dict[str, list[Mark]]:
    """The arrow c, the x at which it asks for the line's height, and c′β along the track."""
    (c0, c1), beta = state.c, on_track(state.slope)
    change = state.c @ (on_track(np.append(SLOPES, state.slope)).T - on_track(BEST_SLOPE)).T
    at = c1 / c0 if c0 else np.nan
    return {
        "data": [
            Rule(x=at, colour=ACCENT, width=2, dashed=True),
            Points(at, beta @ [1, at], colour=ACCENT, size=5, shape="diamond"),
        ],
        "bowl": [
            Line([0, 30 * c0], [0, 30 * c1], colour=ACCENT, width=1),
            Arrows(0, 0, c0, c1, colour=ACCENT, label="the question c"),
            Handles("c", c0, c1, move=turn, colour=ACCENT, step=(GRID, GRID), hollow=True, size=5),
            Text(c0, c1, f"c = ({written(c0)}, {written(c1)})", align="left", dx=12, bold=True),
        ],
        "height": [],
        "answer": [
            Line(SLOPES, change[:-1], colour=ACCENT),
            Points(state.slope, change[-1], colour=FIT, size=5),
        ],
    }


def shape_comment(spread: float) -> str:
    if spread == 0:
        return "A trough. The whole track is now its floor: every point of it is a best line."
    if spread < 0.35:
        return "A long, narrow bowl. One line is still best, but very different ones come close."
    return "A bowl. One line is best, and tilting it either way raises S."


def question_comment(c: tuple[float, float], flat: bool, estimable: bool) -> str:
    if not any(c):
        return "With c = 0 you ask nothing: c′β is 0 for every β. Pull the arrow out again."
    if c[0]:
        times = "" if c[0] == 1 else f"{written(c[0])} × "
        asked = f"c′β is {times}the height of the line at x = {written(c[1] / c[0])}."
    else:
        asked = f"c′β is {'' if c[1] == 1 else f'{written(c[1])} × '}the slope."
    if not flat:
        return f"{asked} There is only one best line, so every c′β is estimable."
    if estimable:
        return f"{asked} The arrow is at right angles to the floor, and all the best lines agree."
    return f"{asked} The best lines disagree about it, so it is not estimable."


def panels(state: State) -> list[Panel]:
    walked, slope = (SLOPES[0] - 0.1, SLOPES[-1] + 0.1), Tex(r"slope $\beta_1$")
    return [
        Panel("data", (-0.4, 4.4), (1, 11), title="The data", xlabel="x", ylabel="y"),
        Panel(
            "bowl",
            (-1.5, 8.5),
            (-3, 5),
            title="Every line is a point",
            xlabel=Tex(r"intercept $\beta_0$"),
            ylabel=slope,
            equal=True,
        ),
        Panel("height", walked, (0, 50), title="S along the track", xlabel=slope),
        Panel("answer", walked, (-4, 4), title="Change in c′β", xlabel=slope),
    ][: 4 if state.asking else 3]


def rank_deficiency(spread: float = 1.0, c: tuple[float, float] | None = None) -> Explorer:
    """A straight line fitted to eight points whose x's can be squeezed together.

    `spread` runs from 1 down to 0, where all x are equal. Give `c` to open with that arrow.

    >>> rank_deficiency(spread=0, c=(1, 2)).readouts["estimable"]
    'yes'
    """
    SPREAD.check(spread)
    if c is not None and not (np.shape(c) == (2,) and all(-1.5 <= entry <= 5 for entry in c)):
        raise LmteachError(f"c must be two numbers from −1.5 to 5, such as (1, 2), not {c!r}.")
    c0, c1 = (0, 1) if c is None else c
    return Explorer(
        title="Squeezing the x values",
        instruction="Slide the spread of x down to 0, then drag the orange point along its track."
        if c is None
        else "Drag the orange point along its track. Turn the gold arrow until c′β stays still.",
        description="Eight points with a line, beside the contours of the sum of squares over "
        "intercept and slope. As the x values close up, the contours stretch from ellipses into "
        "parallel lines, and every line through the centre of the data fits equally well.",
        state=State(SPREAD.values[SPREAD.position(spread)], (float(c0), float(c1)), c is not None),
        draw=draw,
        panels=panels,
        controls=[SPREAD, Toggle("asking", "Ask about c′β")],
        layout=lambda state: "data bowl height" + "; data bowl answer" * state.asking,
        widths=(1.05, 1.7, 0.85),
    )
