"""Code one factor in several ways: X and β̂ change, and the fitted means do not."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...linear import lm
from ...plots.palette import ACCENT, FIT, MUTED
from ...text import shortened
from .. import (
    Arrows,
    Cells,
    Choice,
    Explorer,
    Handles,
    Mark,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Segments,
    Text,
    Variables,
    padded,
    places,
    variables,
)
from ..scene import written

CODINGS = {"means": "cell means", "baseline": "baseline", "sum": "sum"}
NAMES = [f"β{digit}" for digit in "₀₁₂₃₄₅₆₇₈"]  # β₀ is the intercept, and βₖ belongs to group k


@dataclass(frozen=True)
class State:
    y: np.ndarray
    left_out: str  # the group that has no column of its own, unless the coding is cell means
    coding: str = "baseline"


def codings(formula: str | None = None, data: Any = None) -> Explorer:
    """Switch the coding of a factor with up to eight levels, and drag its groups up and down.

    >>> explorer = codings().set(left_out="trt2")
    >>> round(explorer.readouts["β₀"], 3), round(explorer.readouts["RSS"], 3)
    (5.526, 10.492)
    """
    given = variables(formula, data, example=("weight ~ group", "plantgrowth"), factor=True)
    levels, up = given.levels, padded(given.y, by=0.1)
    given.check_groups()
    ticks = {k: shortened(level, 48 / len(levels)) for k, level in enumerate(levels)}

    def as_in_lm(state: State) -> State:
        return replace(state, left_out=levels[-1 if state.coding == "sum" else 0])

    def controls(state: State) -> list[Choice]:
        label = "Baseline" if state.coding == "baseline" else "Group coded −1"
        left_out = [] if state.coding == "means" else [Choice("left_out", label, levels)]
        return [Choice("coding", "Coding", CODINGS, then=as_in_lm), *left_out]

    return Explorer(
        title="Coding a factor",
        instruction="Switch the coding and the baseline. Then drag a group's mean up or down.",
        description=(
            f"{given.ylabel} in each group of {given.xlabel}, with arrows for the coefficients "
            "that lead to the fitted means. Beside it, one row of X for each group is multiplied "
            "by the coefficients. Both change with the coding, and their product does not."
        ),
        note=given.note,
        state=State(given.y, levels[0]),
        draw=partial(draw, given=given, up=up),
        panels=[
            Panel("data", (-0.5, len(levels) - 0.3), up, title="The data and the fit",
                  xlabel=given.xlabel, ylabel=given.ylabel, xticks=ticks),
            Panel("product", title="One row of X for each group", axes=False),
        ],
        widths=(1.15, 1),
        controls=controls,
    )  # fmt: skip


def coded(coding: str, groups: int, left_out: int) -> tuple[np.ndarray, list[int]]:
    """A row of X for each group, and the subscript of each column's coefficient.

    >>> coded("sum", groups=3, left_out=2)[0].tolist()
    [[1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [1.0, -1.0, -1.0]]
    """
    columns = np.column_stack([np.ones(groups), np.eye(groups)])
    if coding == "sum":
        columns[left_out, 1:] = -1
    dropped = 0 if coding == "means" else left_out + 1
    kept = [j for j in range(groups + 1) if j != dropped]
    return columns[:, kept], kept


def draw(state: State, given: Variables, up: tuple[float, float]) -> Scene:
    group, at = given.x.astype(int), np.arange(len(given.levels))
    rows, kept = coded(state.coding, len(at), given.levels.index(state.left_out))
    fit, decimals = lm(X=rows[group], y=state.y), places(given.y)
    beta = fit.coef.to_numpy()
    means, level = rows @ beta, 0.0 if state.coding == "means" else beta[0]

    def lift(state: State, k: int, _: float, to: float) -> State:
        return replace(state, y=state.y + (to - means[k]) * (group == k))

    jitter = np.random.default_rng(0).uniform(-0.38, -0.1, len(group))
    start, names = np.clip(level, *up), [NAMES[j] for j in kept]
    rest = "−" + " − ".join(names[1:]) if len(at) < 4 else "−sum"
    steps = [NAMES[k + 1] if k + 1 in kept else rest * (state.coding == "sum") for k in at]
    marks: list[Mark] = [
        Points(group + jitter, state.y, size=4 if len(group) < 100 else 2.5, opacity=0.6),
        Segments(at - 0.42, means, at + 0.3, means, colour=FIT, width=3, label="fitted means"),
        Arrows(at + 0.2, start, at + 0.2, means, colour=ACCENT, label="steps to the means"),
        Text(at + 0.2, (start + means) / 2, steps, dx=9, align="left", bold=True, size=15),
        Handles("mean", at, means, move=lift, axis="y", colour=FIT, hollow=True, size=6),
    ]
    if state.coding != "means":
        marks.insert(0, Rule(y=level, colour=MUTED, width=1.5, dashed=True, label="intercept β₀"))

    def column(values: np.ndarray, heading: str, x: tuple[float, float], **style: Any) -> Cells:
        numbers = [written(value, decimals) for value in values]
        return Cells(np.ones((len(at), 1)), numbers=numbers, columns=[heading], x=x, y=tall,
                     fill=0.5, **style)  # fmt: skip

    tall = (max(0, 0.8 - 0.2 * len(at)), 0.95)
    product = [
        Cells(rows, numbers=".0f", rows=[shortened(name, 10) for name in given.levels],
              columns=names, negative=MUTED, x=(0, 0.53), y=tall),
        column(beta, "estimates", (0.57, 0.8), colour=ACCENT, rows=names),
        column(means, "fitted", (0.84, 1), colour=FIT),
        Text([0.585, 0.83], tall[1], ["×", "="], size=18, dy=-11),
    ]  # fmt: skip
    readouts = {name: Readout(b, decimals, ACCENT) for name, b in zip(names, beta, strict=True)}
    readouts["RSS"] = Readout(fit.rss, places([0, np.var(given.y) * len(group) / 10]))
    return Scene({"data": marks, "product": product}, readouts, meaning(state))


def meaning(state: State) -> str:
    name = shortened(state.left_out, 20)
    if state.coding == "means":
        return "There is no intercept. Each coefficient is a group's mean, measured from zero."
    if state.coding == "baseline":
        return f"β₀ is the mean of {name}. Each other coefficient is a difference from {name}."
    return f"β₀ is the average of the group means. The step to {name} is minus the sum of the rest."
