"""Separation: when no 0 lies among the 1s, a logistic regression's likelihood has no peak."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import entr, expit, logit

from ...errors import LmteachError
from ...generalized import glm
from ...generalized.families import binomial
from ...generalized.irls import irls
from ...generalized.likelihood import Problem
from ...generalized.links import LINKS
from ...linear.inference import critical_value
from ...plots.palette import ACCENT, DATA, FIT, MUTED
from .. import (
    Band,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Readout,
    Rule,
    Scene,
    Tex,
    padded,
    variables,
    with_item,
)

EXAMPLE = {"x": [1, 1.8, 2.5, 3.2, 3.8, 7.2, 5, 5.7, 6.4, 8, 8.7, 9.4], "y": [0] * 6 + [1] * 6}
DROP = critical_value(0.95, np.inf) ** 2 / 2  # from the peak to the ends of a 95% interval
SHARES = np.linspace(-0.2, 1, 49)  # the slopes that are drawn, as shares of the steepest


@dataclass(frozen=True)
class State:
    x: np.ndarray
    y: np.ndarray
    slope: float  # the reader's
    picked: int


def separation(formula: str | None = None, data: Any = None) -> Explorer:
    """Drag the 0s and 1s apart, and watch the peak of the likelihood leave for infinity.

    >>> explorer = separation()
    >>> round(explorer.readouts["Best slope"], 2)
    0.94
    >>> explorer.drag("point-5", x=4.2).readouts["Best slope"] is None
    True
    """
    given = variables(formula, data, ("y ~ x", EXAMPLE), fitter=partial(glm, family="binomial"))
    if (given.fit.weights != 1).any():
        raise LmteachError("This explorer draws single trials. Give a row for each, with y 0 or 1.")
    x, y, across = given.x, given.y.astype(float), padded(given.x)
    slope, se, _ = peak(x, y)
    steepest = abs(slope) + 9 * se if np.isfinite(se) else 60 / np.ptp(across)
    misfit = int(np.argmax(direction(x, y) * (x - x.mean()) * (1 - 2 * y)))

    def panels(state: State) -> list[Panel]:
        slopes = np.sort(direction(state.x, state.y) * steepest * SHARES[[0, -1]])
        return [
            Panel("data", across, (-0.1, 1.1), title="The data", yticks=[0, 0.5, 1],
                  xlabel=given.xlabel, ylabel=given.ylabel),
            Panel("profile", tuple(slopes), (-7, 0.8), title="The log-likelihood of each slope",
                  xlabel=Tex(r"slope $\beta_1$"), ylabel="log L, less its highest"),
        ]  # fmt: skip

    return Explorer(
        title="Pulling the 0s and 1s apart",
        instruction="Drag the gold point out from among the others. On the right, try a slope.",
        description=(
            f"Responses of 0 and 1 against {given.xlabel}, with a logistic curve. Beside them is "
            "the profile log-likelihood of the slope. It has a peak while the 0s and 1s overlap, "
            "and rises for ever once they do not."
        ),
        note=given.note,
        state=State(x, y, direction(x, y) * 0.35 * steepest, misfit),
        draw=partial(draw, grid=np.linspace(*across, 161), steepest=steepest),
        panels=panels,
    )


def direction(x: np.ndarray, y: np.ndarray) -> float:
    """The sign of the best slope, which is that of the covariance."""
    return -1.0 if (x - x.mean()) @ (y - y.mean()) < 0 else 1.0


def gap(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Where the left group ends and the right begins. They overlap if these are out of order."""
    left = y == (direction(x, y) < 0)
    return x[left].max(initial=-np.inf), x[~left].min(initial=np.inf)


def peak(x: np.ndarray, y: np.ndarray) -> tuple[float, float, float]:
    """The best slope and its standard error, NaN if there is none, and the log-likelihood's top.

    With one x, `gap` settles what `glm` needs a linear program for, so only its loop is called.
    """
    end, start = gap(x, y)
    if end <= start:
        # In the limit every point is fitted exactly, except for those that tie on the boundary.
        tied = y[(x == end) & (x == start)]
        share = tied.mean() if len(tied) else 0
        return np.nan, np.nan, 0 - len(tied) * (entr(share) + entr(1 - share))
    X, ones = np.vander(x - (end + start) / 2, 2), np.ones(len(x))
    with np.errstate(all="ignore"):
        *_, last = irls(Problem(X, y, ones, 0 * ones, binomial, LINKS["logit"]).at(np.zeros(2)))
    return (last.beta + last.step)[0], np.hypot.reduce(last.information.T[0]), -last.deviance / 2


def profile(x: np.ndarray, y: np.ndarray, slopes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each slope the best intercept, by Newton's method, and the log-likelihood there."""
    # A steep curve crosses ½ about where it leaves the right number of points on each side.
    cuts = np.where(slopes > 0, *np.quantile(x, [1 - y.mean(), y.mean()], method="hazen"))
    eta = slopes[:, None] * (x - cuts[:, None])
    odds, shift = np.exp(np.clip(-eta, -300, 300)), logit(y.mean()) / (1 + abs(slopes) * x.std())
    for _ in range(50):
        mu = 1 / (1 + odds * np.exp(-shift)[:, None])
        score, information = y.sum() - mu.sum(axis=1), np.einsum("ij,ij->i", mu, 1 - mu)
        step = np.clip(score / (information + 1e-12), -1.5, 1.5)
        shift += step
        if (score * step).max() < 1e-4:
            break
    wrong = (1 - 2 * y) * (eta + shift[:, None])
    losses = np.maximum(wrong, 0) + np.log1p(np.exp(-np.minimum(abs(wrong), 40)))
    return shift - slopes * cuts, -losses.sum(axis=1)


def draw(state: State, grid: np.ndarray, steepest: float) -> Scene:
    x, y = state.x, state.y
    points = Handles("point", x, y, picked=state.picked, move=move, press=pick)
    slope, se, top = peak(x, y)
    readouts = {
        "Best slope": Readout(slope if np.isfinite(slope) else None, "#.3g", FIT),
        "Standard error": Readout(se if np.isfinite(se) else None, "#.3g"),
        "Highest log L": Readout(top, ".3f", FIT),
    }
    if np.ptp(y) == 0 or np.ptp(x) == 0:
        same = "response" if np.ptp(y) == 0 else "x"
        comment = f"Every {same} is the same, so the data say nothing about the slope."
        return Scene({"data": [points]}, readouts, comment=comment, alert=True)

    slopes = direction(x, y) * steepest * SHARES
    intercepts, heights = profile(x, y, np.append(slopes, [state.slope, np.nan_to_num(slope)]))
    curve, yours = heights[:-2] - top, heights[-2]
    fine = np.linspace(slopes[0], slopes[-1], 400)
    within = np.interp(np.linspace(0, len(slopes) - 1, 400), range(len(slopes)), curve)
    left: list[Mark] = [
        Line(grid, expit(intercepts[-2] + state.slope * grid), colour=ACCENT, dashed=True,
             label="your slope"),
    ]  # fmt: skip
    right: list[Mark] = [
        Band(fine[within > -DROP], -DROP, within[within > -DROP], colour=DATA,
             label="95% profile interval"),
        Rule(y=[0, -DROP], dashed=True),
        Line(slopes, curve, colour=DATA, width=3),
        Handles("slope", state.slope, yours - top, move=steer, axis="x", colour=ACCENT,
                hollow=True),
    ]  # fmt: skip
    if np.isfinite(slope):
        left.append(Line(grid, expit(intercepts[-1] + slope * grid), width=3, label="best fit"))
        right.insert(2, Rule(x=slope, colour=FIT, width=2))
        comment = "The 0s and 1s overlap. A very steep curve fits some point very badly, "
        comment += f"so the likelihood has a peak{', off the panel' * int(abs(slope) > steepest)}."
    else:
        left.insert(0, Band(gap(x, y), -1, 2, colour=MUTED, label="gap"))
        comment = "Separated. A steeper curve always fits better, so the highest log-likelihood is "
        comment += "never reached, and there is no best slope."
    readouts["Your slope"] = Readout(state.slope, "#.3g", ACCENT)
    readouts["Your log L"] = Readout(yours, ".3f", ACCENT)
    marks = {"data": [*left, points], "profile": right}
    return Scene(marks, readouts, comment=comment, alert=not np.isfinite(slope))


def pick(state: State, i: int) -> State:
    return replace(state, picked=i)


def move(state: State, i: int, x: float, y: float) -> State:
    """A point slides along its line, and jumps to the other when it is pulled past half way."""
    return replace(state, x=with_item(state.x, i, x), y=with_item(state.y, i, float(y > 0.5)))


def steer(state: State, i: int, x: float, y: float) -> State:
    return replace(state, slope=x)
