"""Leverage: how hard each point pulls the fit towards itself, whatever its y."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...linear import LinearFit, lm
from ...plots.palette import ACCENT, DATA, FIT, MUTED, RESIDUAL
from .. import (
    Bars,
    Choice,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Readout,
    Rule,
    Scene,
    Segments,
    Tex,
    Text,
    Toggle,
    padded,
    places,
    variables,
    with_item,
)

MODELS = {0: "mean", 1: "line", 2: "parabola"}  # by degree
EXAMPLE = {
    "x": [1.0, 1.5, 2.0, 2.4, 2.9, 3.3, 3.8, 4.2, 4.7, 5.2, 10.0],
    "y": [2.9, 2.1, 3.9, 2.9, 4.6, 3.4, 3.9, 5.5, 4.2, 5.4, 7.6],
}


@dataclass(frozen=True)
class State:
    x: np.ndarray
    y: np.ndarray
    rows: tuple[str, ...]
    picked: int
    degree: int = 1
    hold_x: bool = False


def leverage(formula: str | None = None, data: Any = None) -> Explorer:
    """Drag the points, and watch their leverages hᵢᵢ and one row of H = X(X′X)⁻¹X′.

    >>> explorer = leverage().drag("point-10", y=0)
    >>> round(explorer.readouts["Leverage hᵢᵢ"], 3), round(explorer.readouts["Trace of H"], 3)
    (0.739, 2.0)
    """
    given = variables(formula, data, example=("y ~ x", EXAMPLE))
    rows = tuple(f"row {label}" for label in given.rows)
    start = State(given.x, given.y, rows, picked=int(abs(given.x - given.x.mean()).argmax()))
    across, up = padded(given.x, by=0.14), padded(given.y, by=0.35)
    grid = np.linspace(*across, 61)
    first = [fitted(replace(start, degree=degree), grid)[1] for degree in MODELS]

    def panels(state: State) -> list[Panel]:
        top = ceiling(state, grid)
        return [
            Panel("data", across, up, title="The data", xlabel=given.xlabel, ylabel=given.ylabel),
            Panel("bars", across, (0, 1.15 * top), title="Leverage: the diagonal of H",
                  ylabel=Tex("$h_{ii}$"), yticks=[0, top / 2, top]),
            Panel("row", across, (-0.6 * top, 1.15 * top), title="The picked point’s row of H",
                  xlabel=given.xlabel, ylabel=Tex("$h_{ij}$"), yticks=[-top / 2, 0, top / 2, top]),
        ]  # fmt: skip

    return Explorer(
        title="Leverage",
        instruction="Drag a point up and down, then sideways. Double-click to add or remove one.",
        description=(
            f"A scatter plot of {given.ylabel} against {given.xlabel} with its least squares fit "
            "and residuals. Beside it, bars show each point's leverage, which grows with distance "
            "from the mean of x, and the weights that make one point's fitted value."
        ),
        note=given.note,
        state=start,
        draw=partial(draw, grid=grid, first=first, decimals=places(given.y)),
        panels=panels,
        layout="data bars; data row",
        widths=(3, 2),
        heights=(4, 5),
        controls=[
            Choice("degree", "Model", MODELS),
            Toggle("hold_x", "Move up and down only"),
        ],
    )


def fitted(state: State, grid: np.ndarray) -> tuple[LinearFit, np.ndarray]:
    """The fit, and its curve over the grid, which is NaN if the data do not determine it."""
    # Centring and scaling x changes no fitted value, and keeps its powers far from dependent.
    z = (np.append(state.x, grid) - grid.mean()) / np.ptp(grid)
    X, along = np.split(np.vander(z, state.degree + 1, increasing=True), [len(state.x)])
    fit = lm(X=X, y=state.y)
    return fit, along @ fit.coef.to_numpy()


def ceiling(state: State, grid: np.ndarray) -> float:
    """A round limit for leverage, with room for what a point would have at an end of the grid."""
    ends = replace(state, x=np.append(state.x, grid[[0, -1]]), y=np.append(state.y, [0, 0]))
    most = 1.2 * max(fitted(points, grid)[0].leverage.max() for points in (state, ends))
    return next((top for top in (0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6) if top >= most), 1)


def draw(state: State, grid: np.ndarray, first: list[np.ndarray], decimals: str) -> Scene:
    """`first` holds the opening curve of each model, and `decimals` is the format for y."""
    fit, curve = fitted(state, grid)
    x, y, i = state.x, state.y, state.picked
    h, row, y_hat = fit.leverage.to_numpy(), fit.hat_row(i), fit.fitted.to_numpy()
    span, crowded = np.ptp(grid) * min(0.6 / len(x), 0.026), len(x) > 100

    def bars(heights: np.ndarray) -> list[Mark]:
        return [
            Segments(x, 0, x, heights, width=0.7) if crowded else Bars(x, heights, span=span),
            Bars(x[i], heights[i], span=max(span, np.ptp(grid) / 70), colour=ACCENT, fill=1),
            Text(x[i], heights[i], f"{heights[i]:.3f}", dy=11, size=13, bold=True),
        ]

    line = Line(grid, curve, width=3, label="least squares fit")
    points = Handles(
        "point", x, y, picked=i, axis="y" if state.hold_x else None,
        move=move, press=pick, add=add, remove=remove,
    )  # fmt: skip
    moved = not np.array_equal(curve, first[state.degree])
    comment, alert = commentary(state, fit.rank, h[i], moved)
    return Scene(
        marks={
            "data": [
                Line(grid, first[state.degree], colour=MUTED, width=1.5, dashed=True,
                     label="fit at the start"),
                Segments(x, y, x, y_hat, colour=RESIDUAL, width=0.6 if crowded else 2,
                         label="residuals"),
                *([points, line] if crowded else [line, points]),
            ],
            "bars": [Rule(y=h.mean(), colour=DATA, dashed=True, label="mean leverage"), *bars(h)],
            "row": [Rule(y=0), *bars(row)],
        },
        readouts={
            "Leverage hᵢᵢ": Readout(h[i], ".3f"),
            "Trace of H": Readout(h.sum(), ".3f"),
            "Fitted value": Readout(y_hat[i], decimals, FIT),
            "Residual": Readout(y[i] - y_hat[i], decimals, RESIDUAL),
        },
        comment=comment,
        alert=alert,
    )  # fmt: skip


def commentary(state: State, rank: int, h: float, moved: bool) -> tuple[str, bool]:
    """What to notice, and whether something has broken down."""
    if rank <= state.degree:
        return (
            f"Too few different values of x to fix a {MODELS[state.degree]}, so "
            f"none is drawn. H still exists, and its trace is the rank of X, which is now {rank}."
        ), True
    if h > 1 - 1e-9:
        return "With leverage 1, the fit passes through this point wherever you put it.", True
    return (
        f"Raise the picked point ({state.rows[state.picked]}) by 1 and its fitted value rises by "
        f"{h:.3f}." + " No y appears in H, so no bar moves unless an x does." * moved
    ), False


def pick(state: State, i: int) -> State:
    return replace(state, picked=i)


def move(state: State, i: int, x: float, y: float) -> State:
    return replace(state, x=with_item(state.x, i, x), y=with_item(state.y, i, y))


def add(state: State, x: float, y: float) -> State:
    rows, last = (*state.rows, "a new one"), len(state.x)
    return replace(state, x=np.append(state.x, x), y=np.append(state.y, y), rows=rows, picked=last)


def remove(state: State, i: int) -> State:
    if len(state.x) == 1:
        return state
    x, y, rows = np.delete(state.x, i), np.delete(state.y, i), state.rows[:i] + state.rows[i + 1 :]
    return replace(state, x=x, y=y, rows=rows, picked=min(i, len(x) - 1))
