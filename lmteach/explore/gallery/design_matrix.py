"""The design matrix: each term is a column of X, and the curve is a weighted sum of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...linear import lm
from ...plots.palette import ACCENT, DATA, FIT, RESIDUAL
from .. import (
    Cells,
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
    Toggle,
    padded,
    places,
    variables,
)
from ..scene import written

# Each field of the state that switches a term on, with the term's label and its function.
TERMS: dict[str, tuple[str, Callable[[np.ndarray], np.ndarray]]] = {
    "one": ("1", np.ones_like),
    "x": ("x", np.positive),
    "square": ("x²", np.square),
    "root": ("√x", np.sqrt),
    "log": ("log x", np.log),
    "sine": ("sin x", np.sin),
}
ROWS_SHOWN = 9


@dataclass(frozen=True)
class State:
    at: float
    one: bool = True
    x: bool = True
    square: bool = True
    root: bool = False
    log: bool = False
    sine: bool = False

    @property
    def terms(self) -> list[str]:
        return [field for field in TERMS if getattr(self, field)]


def design_matrix(formula: str | None = None, data: Any = None) -> Explorer:
    """Switch terms on and off, and see the columns of X beside the curve that they make.

    √x and log x are offered where every x has one.

    >>> line = design_matrix().set(square=False).drag("new", x=6)
    >>> line.readouts["General row"], round(line.readouts["Fitted mean"], 1)
    ('(1, x)', -6.5)
    """
    given = variables(formula, data, example=("Volume ~ Girth", "trees"))
    x, y = given.x, given.y
    # The origin is shown if it is near, since a curve with no constant term passes through it.
    across = padded(x, by=0.3)
    if 0 < across[0] < np.ptp(x):
        across = 0, across[1]
    shown = np.argsort(x, kind="stable")[
        np.unique(np.linspace(0, len(x) - 1, ROWS_SHOWN, dtype=int))
    ]
    names = [f"row {given.rows[i]}" for i in shown]
    title = "X" if len(shown) == len(x) else f"X: {len(shown)} of its {len(x):,} rows"
    return Explorer(
        title="The design matrix",
        instruction="Switch terms on and off. Drag the gold ring to make the row for a new x.",
        description=(
            f"{given.ylabel} against {given.xlabel}, with a fitted curve. Beside it is the matrix "
            "X, with a column for each term that is switched on, and below that the row for a new "
            "x, whose entries times the coefficients add up to the height of the curve."
        ),
        note=given.note,
        state=State(at=float(x.min() + 0.85 * np.ptp(x))),
        draw=partial(draw, x=x, y=y, grid=np.linspace(*across, 241), shown=shown, names=names),
        panels=[
            Panel("data", across, padded(y, by=0.35), title="The data and the fitted mean",
                  xlabel="x" if given.xlabel == "x" else f"x = {given.xlabel}",
                  ylabel=given.ylabel),
            Panel("X", title=title, axes=False),
        ],
        controls=[
            Toggle(field, label)
            for field, (label, _) in TERMS.items()
            if np.isfinite(rows(x, [field])).all()
        ],
    )  # fmt: skip


def rows(x: np.ndarray, terms: list[str]) -> np.ndarray:
    """The general row at each x, with NaN where a term has no value."""
    with np.errstate(all="ignore"):
        X = np.array([TERMS[field][1](x) for field in terms]).reshape(-1, len(x)).T
    return np.where(np.isfinite(X), X, np.nan)


def draw(
    state: State,
    x: np.ndarray,
    y: np.ndarray,
    grid: np.ndarray,
    shown: np.ndarray,
    names: list[str],
) -> Scene:
    """`shown` holds the positions of the rows of X that there is room for, and `names` theirs."""
    X, (new,) = rows(x, state.terms), rows(np.array([state.at]), state.terms)
    labels = [TERMS[field][0] for field in state.terms]
    beta, fitted, height, table = np.zeros(0), np.zeros(len(y)), 0.0, []
    if labels:
        fit = lm(X=X, y=y)
        beta, fitted = fit.coef.to_numpy(), fit.fitted.to_numpy()
        known = np.isfinite(new).all() and fit.is_estimable(new)
        height = new @ fit.solutions.minimum_norm.to_numpy() if known else np.nan
        table = cells(X[shown], new, beta, names, labels)
    comment, alert = commentary(beta, new)
    return Scene(
        marks={
            "data": [
                Rule(y=0),
                Rule(x=state.at, colour=ACCENT, dashed=True),
                Segments(x, y, x, fitted, colour=RESIDUAL, width=1 if len(x) <= 100 else 0.6,
                         label="residuals"),
                Points(x, y, size=4 if len(x) <= 100 else 2),
                Line(grid, rows(grid, state.terms) @ beta, width=3, label="fitted mean"),
                Handles("new", state.at, np.nan_to_num(height, nan=y.mean()), move=move, axis="x",
                        colour=ACCENT, hollow=True, label="a new x"),
            ],
            "X": table,
        },
        readouts={
            "General row": f"({', '.join(labels)})",
            "p": len(labels),
            "New x": Readout(state.at, places(x)),
            "Fitted mean": Readout(height, places(y), FIT),
        },
        comment=comment,
        alert=alert,
    )  # fmt: skip


def cells(
    X: np.ndarray, new: np.ndarray, beta: np.ndarray, names: list[str], labels: list[str]
) -> list[Mark]:
    """X, each column shaded on its own scale, and under it the new row times the coefficients."""
    # Padding the labels to one length keeps the columns of the blocks in line.
    below = ["new row", "times β̂", "gives"]
    room = max(map(len, names + below))

    def block(values: np.ndarray, shades: np.ndarray, names: list[str], **more: Any) -> Mark:
        numbers = list(map(written, values.ravel().tolist()))
        padded_names = [name.rjust(room) for name in names]
        return Cells(shades, numbers=numbers, rows=padded_names, limit=1, **more)

    shades, flat = X / np.maximum(abs(X).max(axis=0), 1e-300), np.full((1, len(new)), 0.5)
    return [
        block(X, shades, names, columns=labels, y=(0.29, 1), colour=DATA, negative=DATA),
        block(new, flat, below[:1], y=(0.17, 0.25), colour=ACCENT),
        block(np.array([beta, new * beta]), flat.repeat(2, 0), below[1:], y=(0, 0.16), colour=FIT),
    ]


def commentary(beta: np.ndarray, new: np.ndarray) -> tuple[str, bool]:
    """What to notice, and whether something has broken down."""
    if not len(beta):
        return "With no terms X has no columns, and the model says that every mean is zero.", True
    if np.isnan(beta).any():
        return "At these values of x the columns are dependent, so the data fix no one curve.", True
    if np.isnan(new).any():
        return "A root or a logarithm has no value at this x, so the model has no mean here.", True
    return (
        "Multiply each entry of the new row by its coefficient. "
        "The products add up to the height of the curve at the gold ring."
    ), False


def move(state: State, i: int, x: float, y: float) -> State:
    return replace(state, at=x)
