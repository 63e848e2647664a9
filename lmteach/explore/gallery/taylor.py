"""Taylor's theorem: through a small enough window, a smooth curve is a polynomial."""

from dataclasses import dataclass, replace
from functools import cache
from math import factorial

import numpy as np

from ...data import load
from ...linear import lm
from ...plots.palette import ACCENT, FIT, RESIDUAL, TRUTH
from .. import (
    Band,
    Button,
    Choice,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Readout,
    Rects,
    Scene,
    Slider,
    padded,
)

ACROSS, UP = (0.0, 1.2), (0.0, 280.0)
NARROWEST, WIDEST = 0.025, 1.6
CORNER = 0.4


@cache
def enzyme_law() -> np.ndarray:
    """V and K in the rate Vx/(K + x), by least squares on the cells treated with puromycin.

    Each pass fits the residuals to the rate's derivatives in V and K, which is Taylor's idea too.

    >>> enzyme_law().round(3).tolist()
    [212.684, 0.064]
    """
    x, y = load("puromycin").query("state == 'treated'")[["conc", "rate"]].to_numpy().T
    theta = np.array([y.max(), x.min()])
    for _ in range(12):
        V, K = theta
        share = x / (K + x)
        theta += lm(
            X=np.column_stack([share, -V * share / (K + x)]), y=y - V * share
        ).coef.to_numpy()
    return theta


def enzyme(x: np.ndarray, k: int) -> np.ndarray:
    """The kth derivative of Vx/(K + x) = V − VK/(K + x)."""
    V, K = enzyme_law()
    return V * (k == 0) - V * K * (-1) ** k * factorial(k) / (K + x) ** (k + 1)


def wave(x: np.ndarray, k: int) -> np.ndarray:
    """The kth derivative of 140 + 80 sin 8x."""
    return 140 * (k == 0) + 80 * 8**k * np.sin(8 * x + k * np.pi / 2)


def corner(x: np.ndarray, k: int) -> np.ndarray:
    """The kth derivative of 500 min(x, 0.4), which has none at the corner."""
    if k == 0:
        return 500 * np.minimum(x, CORNER)
    return np.where(x == CORNER, np.nan, 500 * (k == 1) * (x < CORNER))


CURVES = {"enzyme": enzyme, "wave": wave, "corner": corner}


@dataclass(frozen=True)
class State:
    centre: float = 0.3
    width: float = 0.4
    degree: int = 1
    curve: str = "enzyme"


def taylor() -> Explorer:
    """Move and widen a window, and compare a curve with its Taylor polynomial inside it.

    >>> explorer = taylor()
    >>> [round(explorer.set(width=w).readouts["Largest gap"], 2) for w in (0.4, 0.1, 0.05)]
    [25.07, 0.82, 0.19]
    """
    return Explorer(
        title="A curve through a window",
        instruction="Drag the orange ring to move the window, and a gold one to change its width.",
        description=(
            "A curved mean function, with a window on it and the Taylor polynomial about the "
            "window's centre. Beside it the window is magnified. The gap between the curve and "
            "the polynomial closes quickly as the window narrows."
        ),
        state=State(),
        draw=draw,
        panels=[
            Panel("whole", ACROSS, UP, title="The whole curve", xlabel="x", ylabel="mean"),
            Panel("window", (-1, 1), (0, 1), title="The window, magnified to fill the frame",
                  xticks={-0.85: "left edge", 0: "a", 0.85: "right edge"}, yticks=[], grid=False),
        ],
        widths=(3, 2),
        controls=[
            Choice("curve", "True curve", list(CURVES)),
            Choice("degree", "Degree", [1, 2, 3]),
            Slider("width", "Width", np.geomspace(NARROWEST, WIDEST, 49), show=".3f"),
            Button("Halve the width", lambda state: resized(state, state.width / 2)),
        ],
    )  # fmt: skip


def polynomial(state: State, x: np.ndarray) -> np.ndarray:
    """The sum of g⁽ᵏ⁾(a)(x − a)ᵏ/k! up to the degree, where a is the centre."""
    g, a = CURVES[state.curve], np.array(state.centre)
    return np.sum([g(a, k) * (x - a) ** k / factorial(k) for k in range(state.degree + 1)], axis=0)


def draw(state: State) -> Scene:
    g, a, half = CURVES[state.curve], state.centre, state.width / 2
    edges = np.clip([a - half, a + half], *ACROSS)
    whole, x = np.linspace(*ACROSS, 241), np.linspace(edges[0], edges[1], 121)
    true, near = g(x, 0), polynomial(state, x)
    (low, high), gap = padded(true, near), abs(true - near).max()

    def curves(x: np.ndarray, true: np.ndarray, near: np.ndarray) -> list[Mark]:
        return [
            Band(x, true, near, colour=RESIDUAL, fill=0.4, label="the gap"),
            Line(x, true, colour=TRUTH, width=3, label="true mean"),
            Line(x, near, width=3, label="Taylor polynomial"),
        ]

    comment, alert = commentary(state, edges)
    return Scene(
        marks={
            "whole": [
                Rects(edges[0], UP[0], edges[1], UP[1], colour=ACCENT, fill=0.1),
                Line(whole, g(whole, 0), colour=TRUTH, width=2),
                Line(whole, polynomial(state, whole).clip(-1e4, 1e4), width=1.2, dashed=True),
                *curves(x, true, near),
                Handles("edge", edges, [20, 45], move=widen, axis="x", colour=ACCENT, hollow=True),
                Handles("centre", a, g(np.array(a), 0), move=move, axis="x", colour=FIT,
                        hollow=True),
            ],
            "window": curves((x - a) / half, *(np.array([true, near]) - low) / (high - low)),
        },
        readouts={
            "Centre a": Readout(a, ".3f"),
            "Parameters p": state.degree + 1,
            "Largest gap": Readout(gap, None if gap > 1e-9 else ".0f", RESIDUAL),
        },
        comment=comment,
        alert=alert,
    )  # fmt: skip


def commentary(state: State, edges: np.ndarray) -> tuple[str, bool]:
    """What to notice, and whether the theorem's condition has failed."""
    if state.curve != "corner" and state.width == State.width:
        return "The polynomial matches the curve at a. Change the width, and watch the gap.", False
    if state.curve != "corner":
        return (
            "Once the window is narrow, halving its width divides the gap by about "
            f"{2 ** (state.degree + 1)}, or more. Outside it, the dashed curve promises nothing."
        ), False
    if state.centre == CORNER:
        return "The curve has no derivative at its corner, so there is no Taylor polynomial.", True
    if edges[0] < CORNER < edges[1]:
        return "The curve is not smooth in this window, and a higher degree does not help.", True
    return "This window misses the corner, and the curve inside it is exactly straight.", False


def resized(state: State, width: float) -> State:
    return replace(state, width=float(np.clip(width, NARROWEST, WIDEST)))


def widen(state: State, i: int, x: float, y: float) -> State:
    return resized(state, 2 * (x - state.centre if i else state.centre - x))


def move(state: State, i: int, x: float, y: float) -> State:
    return replace(state, centre=x)
