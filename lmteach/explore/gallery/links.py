"""Links: a straight line in g(μ) is a curve in μ, and y itself is never transformed."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...linear import lm
from ...plots.palette import DATA, FIT, MUTED, RESIDUAL
from ...text import counted
from .. import (
    Button,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Readout,
    Scene,
    Toggle,
    padded,
    places,
    with_item,
)
from ._glm import WRITTEN, Curves, between, curves

STAIRS = np.repeat(np.linspace(0, 1, 6), 2)  # five equal steps in x


@dataclass(frozen=True)
class State:
    link: str
    ends: np.ndarray
    transform: bool = False


def links(formula: str | None = None, data: Any = None, family: str = "poisson") -> Explorer:
    """Move a line on the scale of the link, and see the curve that it makes among the data.

    `family` is "poisson", "binomial" or "gamma". Each has its own links and its own example.

    >>> readouts = links().readouts
    >>> round(readouts["Total of μ"], 6), readouts["Total of y"]
    (102.0, 102.0)
    """
    model = curves(formula, data, family)

    def fitted(state: State) -> State:
        ends = model.best(state.link)[0]
        return replace(state, ends=model.flat(state.link) if ends is None else ends)

    def panels(state: State) -> list[Panel]:
        up = padded(fitted(state).ends, transformed(model, state.link), by=0.25)
        return [
            Panel("link", padded(model.span), up, title="On the scale of the link",
                  xlabel=model.given.xlabel, ylabel=f"η = {WRITTEN[state.link]}"),
            model.panel("On the scale of the data"),
        ]  # fmt: skip

    return Explorer(
        title="One line on two scales",
        instruction="Drag the ends of the line, and follow its steps on both scales.",
        description=(
            "On the left, a straight line for the link of the mean, which climbs by equal steps. "
            "On the right, the same line as a curve for the mean among the untransformed data."
        ),
        note=model.given.note,
        state=fitted(State(next(iter(model.problems)), np.zeros(2))),
        draw=partial(draw, model=model),
        panels=panels,
        controls=[
            model.choice(then=fitted),
            Button("Best fit", fitted),
            Toggle("transform", "Compare with transforming y"),
        ],
    )


@np.errstate(all="ignore")
def transformed(model: Curves, link: str) -> np.ndarray:
    """g(y), which is infinite for a count of 0 under the log."""
    return model.problems[link].link.link(model.problems[link].y)


def draw(state: State, model: Curves) -> Scene:
    problem, (best, least) = model.problems[state.link], model.best(state.link)
    across, up = between(model.span, STAIRS[1:]), between(state.ends, STAIRS[:-1])
    heights = model.means(state.link, up).clip(max=100 * problem.y.max())
    left: list[Mark] = [
        Line(across, up, colour=MUTED, width=1.5, label="equal steps in x"),
        Line(model.span, state.ends, colour=FIT, width=3, label="η = β₀ + β₁x"),
    ]
    right: list[Mark] = [
        model.points(),
        Line(across, heights, colour=MUTED, width=1.5),
        model.curve(state.link, state.ends, label="the mean, μ"),
    ]
    mu, (low, high) = model.means(state.link, problem.X @ state.ends), problem.mean_range
    slack = 1e-12 * problem.y.max()  # A best fit may put a mean on the very edge of its range.
    valid = bool(np.all(np.isfinite(mu) & (mu >= low - slack)))
    deviance = total = None
    if valid:
        mu = mu.clip(low + 1e-200, high - 1e-16)
        deviance = problem.weights @ problem.family.unit_deviance(problem.y, mu)
        total = problem.weights @ mu
    form = places([0, problem.y.max()])
    readouts = {
        "Slope β₁": Readout(model.coefficients(state.ends)[1], "#.3g", FIT),
        "Deviance": Readout(deviance, ",.2f" if (deviance or 0) < 1e9 else ".2e", FIT),
        "Least deviance": Readout(least, ",.2f"),
        "Total of y": Readout(problem.weights @ problem.y, form, DATA),
        "Total of μ": Readout(total, form if (total or 0) < 1e12 else ".2e", FIT),
    }
    comment = "The line describes the mean. It is judged on the right, against y as it was seen."
    if state.transform:
        gy = transformed(model, state.link)
        kept = np.isfinite(gy)
        left.append(Points(model.given.x, gy, colour=RESIDUAL, hollow=True, label="g(y)"))
        ends, back = np.full(2, np.nan), np.nan
        if len(set(model.given.x[kept])) > 1:
            ends = lm(X=problem.X[kept], y=gy[kept], weights=problem.weights[kept]).coef.to_numpy()
            back = problem.weights @ model.means(state.link, problem.X @ ends)
        style: dict[str, Any] = {"colour": RESIDUAL, "dashed": True, "width": 2.5}
        left.append(Line(model.span, ends, **style))
        right.append(model.curve(state.link, ends, label="least squares on g(y)", **style))
        readouts["Total from g(y)"] = Readout(back, form, RESIDUAL)
        comment = "The dashed line is fitted to g(y) by least squares, and then transformed back."
        if not kept.all():
            comment += f" It leaves out {counted(int(np.sum(~kept)), 'row')} with infinite g(y)."
        if np.isnan(back):
            comment = "Least squares on g(y) has too few finite values, or gives impossible means."
    if best is None:
        comment = "With this link no line is best: the fit improves for ever as the line moves off."
    if not valid:
        comment = "Part of this line gives no possible mean, so it has no likelihood or deviance."
    left.append(
        Handles("end", model.span, state.ends, move=move, axis="y", colour=FIT, hollow=True)
    )
    marks = {"link": left, "data": right}
    return Scene(marks, readouts, comment=comment, alert=best is None or not valid)


def move(state: State, i: int, x: float, y: float) -> State:
    return replace(state, ends=with_item(state.ends, i, y))
