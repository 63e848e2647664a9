"""Three categories: straight lines of log-odds, and the path of probabilities that they make."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import log_softmax, softmax

from ...data import load
from ...design.table import level_name
from ...errors import LmteachError
from ...generalized import glm
from ...plots.palette import ACCENT, BLUE, GREEN, INK, MUTED, PURPLE
from ...text import listed, shortened
from .. import (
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
    Rule,
    Scene,
    Segments,
    Slider,
    Text,
    padded,
    variables,
    with_item,
)

COLOURS = (BLUE, GREEN, PURPLE)
CORNERS = np.array([[0, 1, 0.5], [0, 0, np.sqrt(0.75)]])  # a column for each category
ALONG = np.linspace(0, 1, 81)  # from the smallest x to the largest


@dataclass(frozen=True)
class State:
    """`ends` has a row for each category: its η at the smallest x and at the largest."""

    ends: np.ndarray
    baseline: str
    at: float


def simplex(formula: str | None = None, data: Any = None) -> Explorer:
    """Change the baseline of a three-category logit: the lines move, and the probabilities stay.

    >>> explorer = simplex()
    >>> before = explorer.readouts["Deviance"]
    >>> abs(explorer.set(baseline="fulltime").readouts["Deviance"] - before) < 1e-9
    True
    """
    women = load("womenlf").query("children == 'absent'")
    fitter = partial(glm, family="multinomial")
    given = variables(formula, data, ("partic ~ hincome", women), fitter=fitter)
    levels = [level for level in given.fit.levels if (given.y == level).any()]
    names = [level_name(level) for level in levels]
    if len(names) != 3:
        raise LmteachError(
            f"A triangle has room for three categories, but {given.ylabel!r} has "
            f"{listed(names)}. Merge some, or choose another response."
        )
    Y = np.array([given.y == level for level in levels])
    low, high = (given.x.min(), given.x.max()) if np.ptp(given.x) else padded(given.x)
    where = (given.x - low) / (high - low)
    coef = fitter(X=np.column_stack([1 - where, where]), y=Y.argmax(axis=0)).coef.to_numpy()
    found = bool(np.isfinite(coef).all())
    best = np.vstack([[0, 0], coef.T]) if found else np.log(Y.mean(axis=1))[:, None] * [1, 1]
    reach, across = max(4, 1.15 * np.ptp(best, axis=0).max()), padded([low, high], by=0.04)
    stops = np.linspace(low, high, 69)

    def draw(state: State) -> Scene:
        base = names.index(state.baseline)
        ends = state.ends - state.ends[base]
        here = softmax(between(ends, (state.at - low) / (high - low)), axis=0)
        P, grid = softmax(between(ends, ALONG), axis=0), low + ALONG * (high - low)
        lines: list[Mark] = [Rule(x=state.at, colour=ACCENT)]
        curves, slopes = list(lines), {}
        for k, (name, colour) in enumerate(zip(names, COLOURS, strict=True)):
            lines.append(Line([low, high], ends[k], colour=colour, width=3, dashed=k == base))
            curves.append(Line(grid, P[k], colour=colour, width=3, label=name))
            curves.append(Points(state.at, here[k], colour=colour))
            if k != base:
                move = partial(tilt, k=k, base=base)
                lines.append(Handles(f"line{k}", [low, high], ends[k], move=move, axis="y",
                                     colour=colour, hollow=True))  # fmt: skip
                slopes[f"Slope, {name}"] = Readout(
                    np.diff(ends[k])[0] / (high - low), "#.3g", colour
                )
        chances = {f"P({names[k]})": Readout(here[k, 0], ".3f", COLOURS[k]) for k in range(3)}
        deviance = -2 * log_softmax(between(ends, where), axis=0)[Y].sum()
        comment = f"The slopes are those of the log-odds against {shortened(names[base], 30)}. "
        if not found:
            comment = "These lines are no estimate: the categories are separated, or x is constant."
        elif np.allclose(ends, best - best[base]):
            comment += "This is the maximum likelihood fit."
        else:
            comment += "You have left the best fit, so the deviance has risen."
        return Scene(
            {"lines": lines, "curves": curves, "triangle": triangle(P, here, names, low, high)},
            readouts={**slopes, **chances, "Deviance": Readout(deviance, ",.2f")},
            comment=comment,
            alert=not found,
        )

    panels = [
        Panel("lines", across, (-reach, reach), title="Log-odds against the baseline"),
        Panel("curves", across, (0, 1), title="Probabilities", xlabel=given.xlabel),
        Panel("triangle", (-0.14, 1.14), (-0.1, 0.96), equal=True, axes=False),
    ]
    return Explorer(
        title="Three probabilities in a triangle",
        instruction="Change the baseline. Then drag the end of a line, or of the path.",
        description=(
            f"Log-odds of the three categories of {given.ylabel} as straight lines in "
            f"{given.xlabel}, the probabilities that they give, and the same probabilities as a "
            "path in a triangle. A change of baseline moves the lines and nothing else."
        ),
        note=given.note,
        state=State(best, names[0], stops[28]),
        draw=draw,
        panels=panels,
        layout="lines triangle; curves triangle",
        heights=(1, 1),
        controls=[
            Choice("baseline", "Baseline", names),
            Slider("at", shortened(given.xlabel, 20), stops, show=".4g"),
            *([Button("Best fit", lambda state: replace(state, ends=best))] if found else []),
        ],
    )


def between(ends: np.ndarray, shares: Any) -> np.ndarray:
    """Each category's η, so far along its straight line."""
    return ends[:, :1] + np.diff(ends) * shares


def triangle(P: np.ndarray, here: np.ndarray, names: list[str], *limits: float) -> list[Mark]:
    """A set of probabilities is drawn at the average of the corners, with those as weights."""
    path, point = CORNERS @ P, CORNERS @ here
    # The perpendicular to the side opposite a corner has that corner's probability as its length.
    feet = point - 1.5 * (CORNERS - CORNERS.mean(axis=1, keepdims=True)) * here.T
    marks: list[Mark] = [Polygon(*CORNERS, colour=MUTED, fill=0, width=1.5)]
    for k, (name, colour) in enumerate(zip(names, COLOURS, strict=True)):
        marks.append(Segments(*point, *feet[:, k], colour=colour, width=2.5))
        (x, y), dy = CORNERS[:, k], 14 if k == 2 else -17
        marks.append(Text(x, y, shortened(name, 14), colour=colour, bold=True, dy=dy))
    x, y = path[:, [0, -1]]
    return [
        *marks,
        Line(*path, colour=INK, width=2.5),
        Handles("end", x, y, move=carry, colour=INK, hollow=True),
        Points(*point, colour=ACCENT, size=6),
        Text(x, y, [f"{limit:.4g}" for limit in limits], dx=13, align="left", size=13),
    ]


def tilt(state: State, i: int, x: float, y: float, k: int, base: int) -> State:
    """Set the log-odds of category k against the baseline, at end i."""
    row = with_item(state.ends[k], i, state.ends[base, i] + y)
    return replace(state, ends=np.where(np.arange(3)[:, None] == k, row, state.ends))


def carry(state: State, i: int, x: float, y: float) -> State:
    """Move end i of the path, which stops short of the sides: no finite log-odds reach them."""
    p = np.linalg.solve(np.vstack([CORNERS, np.ones(3)]), [x, y, 1])
    column = np.log(p.clip(0.005, 1))[:, None]
    return replace(state, ends=np.where(np.arange(2) == i, column, state.ends))
