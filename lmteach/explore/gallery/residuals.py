"""What each fault in a model does to its residuals, and whether the eye can tell it from chance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from ...errors import LmteachError
from ...linear import LinearFit, lm
from ...plots.palette import ACCENT, INK, RESIDUAL, TRUTH
from .. import (
    Button,
    Choice,
    Explorer,
    Line,
    Mark,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Slider,
    Surface,
    Text,
    Toggle,
    padded,
    variables,
)
from ..panels import Box
from ..primitives import Primitive

X_VALUES = np.linspace(0, 10, 60)
PLOTS = 10  # in a line-up
FAULTS = {"bend": "Curvature", "fan": "Growing spread", "tails": "Heavy tails"}


@dataclass(frozen=True)
class State:
    x: np.ndarray
    y: np.ndarray | None  # the reader's own, or else simulated
    lineup: bool
    bend: float = 0.6
    fan: float = 0.0
    tails: float = 0.0
    seed: int = 1
    quantiles: bool = False
    guess: int | None = None
    score: tuple[int, int] = (0, 0)  # found, and tried


class Pinned(Points):
    """Points off the scale wait at its edge as crosses, until a slider is let go and it grows."""

    def primitives(self, box: Box) -> Sequence[Primitive]:
        x, y = box.nearest(self.x, self.y)
        off = y != np.asarray(self.y)
        crosses = Points(x[off], 0.96 * y[off], colour=self.colour, size=5, shape="cross")
        return [*super().primitives(box), *(crosses.primitives(box) if off.any() else ())]


def residuals(formula: str | None = None, data: Any = None) -> Explorer:
    """Dial faults into simulated data, or find the true residual plot among nine made by chance.

    Given a formula and data, it opens on the line-up for that straight line.

    >>> explorer = residuals().set(lineup=True)
    >>> explorer.click(f"plot-{hiding_place(explorer.state) + 1}").readouts
    {'Found': '1 of 1'}
    """
    given = variables(formula, data, example=("y ~ x", {"x": X_VALUES, "y": X_VALUES}))
    start = State(given.x, None if data is None else given.y, lineup=data is not None)
    if not np.isfinite(fit_to(start, response(start)).standardized_residuals).any():
        raise LmteachError("The line fits these data exactly, so there are no residuals to plot.")
    return Explorer(
        title="Reading residual plots",
        instruction="Move one slider at a time. In the line-up, click the plot that is not chance."
        if data is None
        else "One plot shows the data’s residuals, and nine show chance. Click the odd one out.",
        description="Data with a fitted line, their standardized residuals against x, and a normal "
        "quantile plot. A line-up hides the residuals among nine sets from a model that is right.",
        note=given.note,
        state=start,
        draw=lambda state: draw_lineup(state) if state.lineup else draw(state),
        panels=partial(panels, xlabel=given.xlabel, ylabel=given.ylabel),
        layout=lambda state: "1 2 3 4 5; 6 7 8 9 10" if state.lineup else "data against sorted",
        controls=controls,
    )


def true_mean(state: State) -> np.ndarray:
    return 10 + 4 * state.x + state.bend * ((state.x - 5) ** 2 - 8) / 4


def response(state: State) -> np.ndarray:
    """The reader's y, or normal errors with their tails stretched and their spread tilted."""
    if state.y is not None:
        return state.y
    z = np.random.default_rng([state.seed, 0]).normal(size=len(state.x))
    errors = z * np.exp(state.tails * z**2 / 5 + state.fan * (state.x - 5) / 4)
    return true_mean(state) + errors * np.linalg.norm(z) / np.linalg.norm(errors)


def fit_to(state: State, y: np.ndarray) -> LinearFit:
    return lm(X=np.vander(state.x - state.x.mean(), 2, increasing=True), y=y)


def hiding_place(state: State) -> int:
    return int(np.random.default_rng([state.seed, 1]).integers(PLOTS))


def suspects(state: State) -> list[np.ndarray]:
    """The real standardized residuals among decoys, which need no β or σ: neither affects them."""
    responses = np.random.default_rng([state.seed, 2]).normal(size=(PLOTS, len(state.x)))
    responses[hiding_place(state)] = response(state)
    return [fit_to(state, y).standardized_residuals.to_numpy() for y in responses]


def plot(x: np.ndarray, r: np.ndarray, quantiles: bool, size: float) -> list[Mark]:
    """Residuals against x, or against the values expected of a sorted normal sample."""
    if quantiles:
        ranks = np.where(np.isnan(r), np.nan, r.argsort(kind="stable").argsort() + 1)
        x = ndtri((ranks - 0.375) / (np.isfinite(r).sum() + 0.25))
    size *= min(1, (100 / len(r)) ** 0.3)
    return [Rule(y=0, slope=int(quantiles)), Pinned(x, r, colour=RESIDUAL, size=size)]


def draw(state: State) -> Scene:
    x, y = state.x, response(state)
    fit = fit_to(state, y)
    r, line = fit.standardized_residuals.to_numpy(), fit.fitted.to_numpy()
    data: list[Mark] = [Points(x, y, size=3), Line(x, line, width=2, label="fitted line")]
    comment = "These are the data’s own residuals."
    if state.y is None:
        data.append(Line(x, true_mean(state), colour=TRUTH, dashed=True, label="true mean"))
        faults = [name.lower() for field, name in FAULTS.items() if getattr(state, field)]
        comment = f"Wrong with the model: {', '.join(faults) or 'nothing. Any pattern is chance'}."
    marks = {"data": data, "against": plot(x, r, False, 3.5), "sorted": plot(x, r, True, 3.5)}
    largest = Readout(np.nanmax(abs(r)), ".2f", RESIDUAL)
    readouts = {"R²": Readout(fit.r_squared, ".3f"), "Largest standardized residual": largest}
    return Scene(marks, readouts, comment)


def draw_lineup(state: State) -> Scene:
    real, marks = hiding_place(state), {}
    for k, r in enumerate(suspects(state)):
        own = plot(state.x, r, state.quantiles, 2.5)
        if state.guess is not None and k in (real, state.guess):
            word, colour = ("the data", ACCENT) if k == real else ("chance", INK)
            own.append(Text(0.5, 0.93, word, colour=colour, relative=True, bold=True, size=16))
        marks[str(k + 1)] = [*own, Surface(f"plot-{k + 1}", press=partial(accuse, k=k))]
    comment = "If the model is right, you have one chance in ten of picking the data."
    if state.guess == real:
        comment = f"Yes, plot {real + 1}. Either the model is wrong, or that was one-in-ten luck."
    elif state.guess is not None:
        comment = f"No, the data are in plot {real + 1}. The pattern that you chose was chance."
    return Scene(marks, {"Found": "{} of {}".format(*state.score)}, comment)


def accuse(state: State, *_: float, k: int) -> State:
    if state.guess is not None:
        return state
    found, tried = state.score
    return replace(state, guess=k, score=(found + (k == hiding_place(state)), tried + 1))


def afresh(state: State) -> State:
    return replace(state, seed=state.seed + 1, guess=None)


def panels(state: State, xlabel: str, ylabel: str) -> list[Panel]:
    y, across = response(state), padded(state.x)
    r = suspects(state) if state.lineup else fit_to(state, y).standardized_residuals
    top = max(3.5 if state.lineup else 4.5, np.ceil(np.nanmax(np.abs(r))) + 0.5)
    up, normal = (-top, top), padded(ndtri(np.array([0.5, len(y) + 0.5]) / (len(y) + 1)))
    if state.lineup:
        across = normal if state.quantiles else across
        return [
            Panel(str(k), across, up, title=str(k), xticks=[], yticks=[], grid=False)
            for k in range(1, PLOTS + 1)
        ]
    heights, name = (5, 58) if state.y is None else padded(y), "standardized residual"
    return [
        Panel("data", across, heights, title="The data", xlabel=xlabel, ylabel=ylabel),
        Panel("against", across, up, title="Residuals", xlabel=xlabel, ylabel=name),
        Panel("sorted", normal, up, title="Normal quantile plot", xlabel="normal quantile"),
    ]


def controls(state: State) -> list[Any]:
    # A new sample goes into each line-up, since the reader has already seen the old one.
    lineup = Toggle("lineup", "Line-up", then=afresh)
    if state.lineup:
        kinds = {False: "against x", True: "normal quantiles"}
        return [lineup, Choice("quantiles", "Plot", kinds), Button("New line-up", afresh)]
    if state.y is not None:
        return [lineup]
    dials = [Slider(*fault, np.linspace(0, 1, 21), show=".2f") for fault in FAULTS.items()]
    return [lineup, *dials, Button("New sample", afresh)]
