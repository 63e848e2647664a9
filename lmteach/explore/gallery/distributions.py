"""Distributions: a model's claim about shape is about the errors, not the pooled responses."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...linear import lm
from ...plots.palette import DATA, FIT, INK, RESIDUAL
from .. import (
    Bars,
    Button,
    Choice,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Readout,
    Scene,
    Segments,
    padded,
    places,
    variables,
    with_item,
)
from ..geometry import bell


@dataclass(frozen=True)
class State:
    means: np.ndarray
    scatter: str = "as measured"


def distributions(formula: str | None = None, data: Any = None) -> Explorer:
    """Drag the groups' means, and compare the histogram of y with that of the residuals.

    >>> explorer = distributions().drag("mean-1", x=80)
    >>> [round(variance, 1) for variance in explorer.readouts.values()]
    [69.4, 63.2, 6.2]
    """
    given = variables(
        formula, data, example=("childHeight ~ gender", "galton_families"), factor=True
    )
    group, count = given.x, len(given.levels)
    given.check_groups()
    X = np.eye(count)[group]
    fit = lm(X=X, y=given.y)
    means, measured = fit.coef.to_numpy(), fit.residuals.to_numpy()
    rng = np.random.default_rng(1)
    scatters = {"as measured": measured}
    drawn = {"normal": rng.normal(size=len(X)), "skewed": rng.exponential(size=len(X))}
    for name, sample in drawn.items():
        e = lm(X=X, y=sample).residuals.to_numpy()
        scatters[name] = e * measured.std() / e.std() if len(X) > count else measured

    across = padded(given.y, by=0.45)
    around = np.subtract(across, np.mean(across))
    # A round width for the bins, so that each holds equally many of the values a ruler can give.
    wanted = max(measured.std() * 4 / len(X) ** (1 / 3), np.ptp(across) / 80)
    widths = 10 ** np.floor(np.log10(wanted)) * np.array([1, 2, 5, 10])
    width = widths[abs(np.log(widths / wanted)).argmin()]
    lanes = group + rng.uniform(-0.3, 0.3, len(X))

    def panels(state: State) -> list[Panel]:
        counts = 0, 1.3 * histogram(scatters[state.scatter], width)[1].max()
        return [
            Panel("groups", across, (-0.6, count - 0.4), title="Each group and its mean",
                  yticks=dict(enumerate(given.levels)), grid=False),
            Panel("y", across, counts, title="All the responses together", xlabel=given.ylabel,
                  ylabel="count"),
            Panel("left", tuple(around), (-0.6, count - 0.4), title="Each group minus its mean",
                  yticks=[], grid=False),
            Panel("e", tuple(around), counts, title="All the residuals together",
                  xlabel="residual"),
        ]  # fmt: skip

    return Explorer(
        title="Responses and residuals",
        instruction="Drag a group’s orange mean sideways, and watch both histograms.",
        description=(
            f"{given.ylabel} in groups by {given.xlabel}, above a histogram of all the responses, "
            "which splits into humps as the means are pulled apart. Beside it, the histogram of "
            "the residuals stays the same."
        ),
        note=given.note,
        state=State(means),
        draw=partial(draw, X=X, scatters=scatters, lanes=lanes, width=width),
        panels=panels,
        layout="groups left; y e",
        heights=(2, 3),
        controls=[
            Choice("scatter", "Scatter within groups", list(scatters)),
            Button(
                "Make the means equal", lambda s: replace(s, means=np.full(count, means.mean()))
            ),
        ],
    )


def histogram(values: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray]:
    """The centres and counts of the bins that hold anything."""
    bins, counts = np.unique(np.floor(values / width + 0.25), return_counts=True)
    return (bins + 0.25) * width, counts


def beside_a_bell(values: np.ndarray, width: float, colour: str) -> list[Mark]:
    """A histogram, and the normal curve with the same mean, variance and area."""
    bars = Bars(*histogram(values, width), span=0.92 * width, colour=colour)
    if values.std() < width / 100:
        return [bars]
    x, density = bell(values.mean(), values.std())
    label = "normal curve with the same mean and variance"
    return [bars, Line(x, len(values) * width * density, colour=INK, width=2, label=label)]


def draw(
    state: State, X: np.ndarray, scatters: dict[str, np.ndarray], lanes: np.ndarray, width: float
) -> Scene:
    """`X` marks each row's group, and `lanes` is the height at which its point is drawn."""
    y = X @ state.means + scatters[state.scatter]
    fit = lm(X=X, y=y)
    fitted, e = fit.fitted.to_numpy(), fit.residuals.to_numpy()
    rows, size = np.arange(X.shape[1]), 2 if len(y) > 200 else 3.5
    decimals = places([0, (2 * width) ** 2])
    return Scene(
        marks={
            "groups": [
                Points(y, lanes, size=size, opacity=0.45),
                Segments(state.means, rows - 0.42, state.means, rows + 0.42, colour=FIT, width=3),
                Handles("mean", state.means, rows, move=move, axis="x", colour=FIT, hollow=True),
            ],
            "y": beside_a_bell(y, width, DATA),
            "left": [Points(e, lanes, size=size, opacity=0.45, colour=RESIDUAL)],
            "e": beside_a_bell(e, width, RESIDUAL),
        },
        readouts={
            "Variance of y": Readout(y.var(ddof=1), decimals, DATA),
            "Variance of the fitted means": Readout(fitted.var(ddof=1), decimals, FIT),
            "Variance of the residuals": Readout(e.var(ddof=1), decimals, RESIDUAL),
        },
        comment=commentary(np.ptp(state.means), e.std(ddof=1), width),
    )


def commentary(gap: float, sd: float, width: float) -> str:
    if sd < 1e-6 * width:
        return "Every response equals the mean of its group, so there is no scatter to look at."
    if gap < sd / 2:
        return "With the means this close, the two histograms have much the same shape."
    return (
        f"The means span {gap / sd:,.1f} standard deviations of the residuals. "
        "The histogram of y mixes that gap with the scatter; the other shows the scatter alone."
    )


def move(state: State, i: int, x: float, y: float) -> State:
    return replace(state, means=with_item(state.means, i, x))
