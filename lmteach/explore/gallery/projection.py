"""Three observations are one point in space, and fitting drops it straight onto the model.

The picture is drawn in axes for which the plane of straight lines is level, so that e is upright.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...linear import lm
from ...plots.palette import DATA, FIT, INK, MUTED, RESIDUAL
from .. import (
    Arrows,
    Button,
    Choice,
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
    Surface,
    Text,
    with_item,
)
from ..scene import written

X_VALUES = np.array([-1.0, 0.0, 1.0])
MODELS = {1: "mean", 2: "line", 3: "parabola"}  # by number of columns
SPACE = "the vectors Xβ"
COMMENTS = {
    1: "One column reaches only the multiples of (1, 1, 1). The nearest of them to y is ŷ.",
    2: "Each point of the plane is a straight line’s three heights. The nearest of them to y is ŷ.",
    3: "Three columns reach every point of space, so ŷ = y, H = I and nothing is left for e.",
}
FRAME = np.array([[1, 1, 1], [-1, 0, 1], [1, -2, 1]]) / np.sqrt([[3], [2], [6]])
CENTRE = np.array([0.2, 0.6, 2.2])  # the point about which the picture turns
REACH = np.array([6.4, 3.5])  # of the panel, across and up from its middle
Camera = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class State:
    y: np.ndarray
    p: int = 2
    around: float = -0.25  # where the eye is, in radians
    above: float = 0.45


def design(x: np.ndarray, p: int) -> np.ndarray:
    return np.vander(x, p, increasing=True)


def camera(state: State, in_view: np.ndarray) -> Camera:
    """What gives the page's x and y for points whose last axis holds (y₁, y₂, y₃).

    It stands back if it must, to keep the points `in_view` inside the panel.
    """
    cos, sin = np.cos(state.around), np.sin(state.around)
    up = [-sin * np.sin(state.above), cos * np.sin(state.above), np.cos(state.above)]
    lens = FRAME.T @ np.transpose([[cos, sin, 0], up])
    lens /= max(1, (abs((in_view - CENTRE) @ lens) / (0.93 * REACH)).max())
    return lambda points: np.moveaxis((points - CENTRE) @ lens, -1, 0)


def turn(state: State, dx: float, dy: float) -> State:
    above = float(np.clip(state.above - 0.25 * dy, -np.pi / 2, np.pi / 2))
    return replace(state, around=state.around + 0.25 * dx, above=above)


def move(state: State, i: int, _: float, y: float) -> State:
    return replace(state, y=with_item(state.y, i, round(y, 1)))


def fit_again(state: State) -> State:
    return replace(state, y=lm(X=design(X_VALUES, state.p), y=state.y).fitted.to_numpy())


def ruled(beta: np.ndarray) -> np.ndarray:
    """A net of the vectors Xβ at whole values of β₀ and β₁, as far out as β̂."""
    b0, b1 = (np.arange(min(-1, np.floor(b)), max(3, np.ceil(b)) + 1) for b in beta.round(6))
    return np.stack(np.meshgrid(b0, b1), axis=-1) @ design(X_VALUES, 2).T


def model_space(p: int, net: np.ndarray, seen: Camera) -> list[Mark]:
    """The vectors Xβ: a line, a plane, or all of space."""
    if p == 1:
        return [Line(*seen(np.outer([-4, 7], np.ones(3))), width=6, opacity=0.3, label=SPACE)]
    if p == 3:
        return []
    corners = net[[0, 0, -1, -1], [0, -1, -1, 0]]
    return [
        Polygon(*seen(corners), colour=FIT, width=1, fill=0.12, label=SPACE),
        *(Line(*seen(n), width=0.7, opacity=0.35) for n in (net, net.swapaxes(0, 1))),
    ]


def space(state: State, y_hat: np.ndarray, beta: np.ndarray) -> list[Mark]:
    y, e = state.y, state.y - y_hat
    net = ruled(beta) if state.p == 2 else np.empty((0, 3))
    seen = camera(state, np.vstack([net.reshape(-1, 3), 3.3 * np.eye(3), y, y_hat]))
    origin, tip, foot = seen(np.array([np.zeros(3), y, y_hat])).T
    axes, columns = seen(3 * np.eye(3)), seen(design(X_VALUES, min(state.p, 2)).T)
    names, middle = seen(3.3 * np.eye(3)), (tip + foot) / 2
    marks = [
        *model_space(state.p, net, seen),
        Segments(*origin, *axes, colour=MUTED, width=1, dashed=True),
        Text(names[0, :2], names[1, :2], ["y₁", "y₂"], colour=MUTED, dx=7),
        Text(names[0, 2], names[1, 2], "y₃", colour=MUTED, dx=-4),
        Arrows(*origin, *columns, colour=INK, width=1.5),
        Text(columns[0], columns[1], ["1", "x"][: state.p], dx=-8, dy=-10, bold=True),
    ]
    if min(lengths := np.linalg.norm([e, y_hat], axis=1)) > 0.4:
        rise, back = 0.35 * e / lengths[0], -0.35 * y_hat / lengths[1]
        square = y_hat + np.array([rise, rise + back, back])
        marks.append(Line(*seen(square), colour=INK, width=1.2))
    if np.linalg.norm(tip - foot) > 0.7:
        marks.append(Text(middle[0], middle[1], "e", colour=RESIDUAL, dx=14, size=18, bold=True))
    return [
        *marks,
        Arrows(*origin, *foot, colour=FIT, width=3),
        Arrows(*foot, *tip, colour=RESIDUAL, width=3),
        Arrows(*origin, *tip, colour=DATA, width=3),
        Text(tip[0], tip[1], "y", colour=DATA, dx=-6, dy=14, size=18, bold=True),
        Text(foot[0], foot[1], "ŷ", colour=FIT, dx=12, dy=-10, size=18, bold=True),
        Surface("view", turn=turn),
    ]


def draw(state: State) -> Scene:
    fit, grid = lm(X=design(X_VALUES, state.p), y=state.y), np.linspace(-1.4, 1.4, 29)
    y, y_hat, beta = state.y, fit.fitted.to_numpy(), fit.coef.to_numpy()
    vectors = {"y": (y, DATA), "ŷ": (y_hat, FIT), "e": (y - y_hat, RESIDUAL)}
    data = [
        Line(grid, design(grid, state.p) @ beta, label="the fit"),
        Segments(X_VALUES, y, X_VALUES, y_hat, colour=RESIDUAL, width=3, label="residuals"),
        Points(X_VALUES, y_hat, colour=FIT, size=5),
        Handles("point", X_VALUES, y, move=move, axis="y", step=(0, 0.5)),
        Text(X_VALUES, y, ["y₁", "y₂", "y₃"], dx=-20),
    ]
    readouts = {f"‖{k}‖²": Readout(v @ v, ".2f", ink) for k, (v, ink) in vectors.items()}
    readouts["ŷ′e"] = Readout(y_hat @ (y - y_hat), ".2f")
    readouts["e"] = Readout(f"({', '.join(written(v, '.2f') for v in y - y_hat)})", None, RESIDUAL)
    arrived = state.p < 3 and fit.rss < 1e-12
    comment = "Now y is itself of the form Xβ, so fitting leaves it where it is."
    marks = {"data": data, "space": space(state, y_hat, beta)}
    return Scene(marks, readouts, comment if arrived else COMMENTS[state.p])


def projection() -> Explorer:
    """Three points and their fit, beside the same y, ŷ and e as arrows in three dimensions.

    >>> projection().readouts["e"], projection().press("Replace y by ŷ").readouts["e"]
    ('(1.00, −2.00, 1.00)', '(0.00, 0.00, 0.00)')
    """
    return Explorer(
        title="One fit, seen in two ways",
        instruction="Drag the right-hand picture to turn it. Drag a point on the left to change y.",
        description="Three points with a fitted line. Beside them the three responses are one "
        "arrow y in space, the fitted values are its shadow on a plane, and the residuals are an "
        "arrow from the shadow to y, at right angles to the plane.",
        state=State(np.array([1.0, 0.0, 5.0])),
        draw=draw,
        panels=[
            Panel("data", (-1.4, 1.4), (-1.5, 5.5), title="Three points", xlabel="x", ylabel="y",
                  xticks=X_VALUES),
            Panel("space", *np.outer(REACH, [-1, 1]), title="One point in three dimensions",
                  equal=True, axes=False),
        ],
        widths=(1, 2.1),
        controls=[
            Choice("p", "Model", MODELS),
            Button("Look edge on", lambda state: replace(state, above=0.0)),
            Button("Look from above", lambda state: replace(state, above=np.pi / 2)),
            Button("Replace y by ŷ", fit_again),
        ],
    )  # fmt: skip
