"""IRLS, a pass at a time: work out z and the weights from the last line, and fit a line to z."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ...generalized.irls import Pass
from ...generalized.irls import irls as climb
from ...plots.palette import ACCENT, FIT, MUTED, RESIDUAL
from .. import (
    Button,
    Explorer,
    Handles,
    Line,
    Panel,
    Points,
    Readout,
    Scene,
    padded,
    with_item,
)
from ._glm import WRITTEN, Curves, curves

LEAST = 1e-9  # a deviance this near the least has converged


@dataclass(frozen=True)
class State:
    link: str
    path: tuple[np.ndarray, ...]  # the ends of each line so far


def irls(formula: str | None = None, data: Any = None, family: str = "poisson") -> Explorer:
    """Step through iteratively reweighted least squares, from any starting line.

    `family` is "poisson", "binomial" or "gamma". Each has its own links and its own example.

    >>> readouts = irls().press("Next pass", times=6).readouts
    >>> round(readouts["Deviance"], 6) == round(readouts["Least deviance"], 6)
    True
    """
    model = curves(formula, data, family)

    def begin(state: State) -> State:
        return replace(state, path=(model.flat(state.link),))

    def advance(state: State) -> State:
        return replace(state, path=state.path + tuple(p.beta for p in ahead(state, model)[1:]))

    def panels(state: State) -> list[Panel]:
        problem, flat = model.problems[state.link], model.flat(state.link)
        best = model.best(state.link)[0]
        with np.errstate(all="ignore"):
            lines = [flat] if best is None else [flat, best]
            z = np.concatenate([problem.at(ends).working_response for ends in lines])
        up = padded(*lines, np.quantile(z[np.isfinite(z)], [0.01, 0.99]), by=0.2)
        last = 8 * (1 + (len(state.path) - 1) // 8)
        top = np.log10(problem.at(flat).deviance + 1) + 2
        return [
            model.panel("The fit so far"),
            Panel("working", padded(model.span), up, title="The next weighted regression",
                  xlabel=model.given.xlabel, ylabel=f"z, on the scale of {WRITTEN[state.link]}"),
            Panel("progress", padded(0, last), (np.log10(LEAST) - 0.6, top), xlabel="pass",
                  title="Deviance − least", xticks=np.linspace(0, last, 5).tolist(),
                  yticks={-9: "10⁻⁹", -6: "10⁻⁶", -3: "0.001", 0: "1", 3: "1000"}),
        ]  # fmt: skip

    return Explorer(
        title="Fitting by repeated least squares",
        instruction="Press Next pass. Drag the orange line to start from somewhere else.",
        description=(
            "The data with the present curve. Beside them, the working responses, drawn larger "
            "where their weights are larger, with the present line and the weighted least squares "
            "line that will replace it. A third panel follows the deviance from pass to pass."
        ),
        note=model.given.note,
        state=begin(State(next(iter(model.problems)), ())),
        draw=partial(draw, model=model),
        panels=panels,
        widths=(3, 4, 2.2),
        controls=[
            Button("Next pass", advance),
            Button("Go back", lambda s: replace(s, path=s.path[:-1] or s.path)),
            model.choice(then=begin),
        ],
    )


@np.errstate(all="ignore")
def ahead(state: State, model: Curves) -> list[Pass]:
    """The present pass of the library's loop, and the next unless it has stopped."""
    point, least = model.problems[state.link].at(state.path[-1]), model.best(state.link)[1]
    arrived = least is not None and point.deviance <= least + LEAST
    return list(islice(climb(point), 1 if arrived else 2))


@np.errstate(all="ignore")
def draw(state: State, model: Curves) -> Scene:
    problem, ends, x = model.problems[state.link], state.path[-1], model.given.x
    point, (now, *later) = problem.at(ends), ahead(state, model)
    best, least = model.best(state.link)
    z, proposed = point.working_response, ends + now.step
    sizes = (1.5 + 8 * np.sqrt(point.weights / point.weights.max())) * min(1, 100 / len(x)) ** 0.5
    sizes = sizes.clip(min=1)
    deviances = np.array([problem.at(each).deviance for each in state.path])
    excess = np.log10(np.maximum(deviances - (np.nan if least is None else least), LEAST))

    def move(state: State, i: int, x: float, y: float) -> State:
        """A new start, kept to lines whose means are all possible."""
        low, high = np.sort(problem.eta_ends)
        margin = abs(model.flat(state.link)[0]) / 50
        moved = with_item(state.path[-1], i, np.clip(y, low + margin, high - margin))
        with np.errstate(all="ignore"):
            return replace(state, path=(moved,)) if problem.at(moved).deviance < 1e100 else state

    following: dict[str, Any] = {"colour": ACCENT, "dashed": True, "width": 2.5}
    marks = {
        "data": [
            model.points(),
            model.curve(state.link, ends, label="now"),
            model.curve(state.link, proposed, label="next", **following),
        ],
        "working": [
            Points(x, z.clip(-1e12, 1e12), size=sizes, colour=RESIDUAL, opacity=0.7,
                   label="z, sized by weight"),
            Line(model.span, ends, colour=FIT, width=3),
            Line(model.span, proposed, **following),
            Handles("end", model.span, ends, move=move, axis="y", colour=FIT, hollow=True),
        ],
        "progress": [
            Line(range(len(excess)), excess, colour=MUTED),
            Points(range(len(excess)), excess, colour=FIT),
        ],
    }  # fmt: skip
    intercept, slope = model.coefficients(ends)
    readouts = {
        "Pass": Readout(len(state.path) - 1),
        "β₀": Readout(intercept, "#.4g", FIT),
        "β₁": Readout(slope, "#.4g", FIT),
        "Deviance": Readout(now.deviance, ",.4f" if now.deviance < 1e6 else ".3e", FIT),
        "Least deviance": Readout(least, ",.4f"),
    }
    comment = "The dashed line is the weighted least squares fit to z. The next pass moves to it."
    if later and not np.array_equal(later[0].beta, proposed):
        comment = "The dashed line overshoots, so the next pass will go only part of the way to it."
    if not later:
        comment = "Converged: the weighted fit to z gives back the line that z was made from."
        if least is None or now.deviance > least + 1e-6 * (1 + least):
            comment = "Stuck: no step towards the dashed line lowers the deviance. Start elsewhere."
    if best is None:
        comment = "With this link no line is best, so the passes have nothing to converge to."
    return Scene(marks, readouts, comment=comment, alert=best is None)
