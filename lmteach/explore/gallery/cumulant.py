"""The cumulant function b(θ): its slope is the mean, and its curvature gives the variance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...generalized import families
from ...generalized.links import LINKS
from ...plots.palette import ACCENT, DATA, FIT, INK, RESIDUAL
from .. import (
    Band,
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
    Slider,
    padded,
)
from ..geometry import Limits


@dataclass(frozen=True)
class Member:
    """A family with its b and b′, and the ranges of θ and y to draw."""

    family: families.Family
    formula: str
    b: Callable[[Any], Any]
    slope: Callable[[Any], Any]
    thetas: Limits
    start: float
    ys: Limits


MEMBERS = {
    "Poisson": Member(families.poisson, "exp θ", np.exp, np.exp, (-1, 2), np.log(0.7), (-1, 15)),
    "normal": Member(
        families.gaussian, "θ²/2", lambda t: t**2 / 2, np.positive, (-3, 3), 1, (-6, 6)
    ),
    "binomial": Member(
        families.binomial, "log(1 + exp θ)", lambda t: np.logaddexp(0, t), LINKS["logit"].inverse,
        (-4, 4), -1, (-0.15, 1.15),
    ),
    "Gamma": Member(
        families.gamma, "−log(−θ)", lambda t: -np.log(-t), lambda t: -1 / t, (-2, -0.25), -0.7,
        (0, 10),
    ),
}  # fmt: skip


@dataclass(frozen=True)
class State:
    family: str = "Poisson"
    theta: float = MEMBERS["Poisson"].start
    n: int = 5

    @property
    def a(self) -> float:
        return 1 if self.family == "Poisson" else 1 / self.n


def cumulant() -> Explorer:
    """Slide along b(θ), and compare its slope and curvature with the distribution's moments.

    >>> readouts = cumulant().drag("theta", x=1).readouts
    >>> round(readouts["Slope b′"], 3), round(readouts["Mean of y"], 3)
    (2.718, 2.718)
    """
    return Explorer(
        title="One curve and its distributions",
        instruction="Drag the gold ring along the curve, and compare the readouts.",
        description=(
            "The cumulant function b with its tangent at θ, the graph of its slope, and the "
            "distribution of y at that θ. The slope of b is the mean of y, and its curvature "
            "times a(φ) is the variance."
        ),
        state=State(),
        draw=draw,
        panels=panels,
        controls=controls,
    )


def controls(state: State) -> list[Any]:
    family = Choice(
        "family", "Family", list(MEMBERS), then=lambda s: replace(s, theta=MEMBERS[s.family].start)
    )
    dispersion = Slider("n", "a(φ)", range(20, 0, -1), show=lambda n: f"1/{n}" if n > 1 else "1")
    return [family] if state.family == "Poisson" else [family, dispersion]


def panels(state: State) -> list[Panel]:
    member = MEMBERS[state.family]
    thetas, across = np.linspace(*member.thetas, 41), padded(member.thetas, by=0.05)
    tallest = max(distribution(replace(state, theta=t))[1].max() for t in member.thetas)
    return [
        Panel("b", across, padded(member.b(thetas), by=0.15), xlabel="θ",
              title=f"b(θ) = {member.formula}"),
        Panel("slope", across, padded(member.slope(thetas), by=0.15), xlabel="θ",
              title="Its slope, b′(θ)"),
        Panel("y", member.ys, (0, 1.1 * tallest), title="The distribution at θ",
              xlabel="y, a proportion" if state.family == "binomial" else "y",
              ylabel="probability" if member.family.discrete else "density"),
    ]  # fmt: skip


def distribution(state: State) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced values of y that hold all but a trace of the mass, and the density at each."""
    member = MEMBERS[state.family]
    if member.family.discrete:
        y = np.arange(60.0) if state.family == "Poisson" else np.linspace(0, 1, state.n + 1)
    else:
        y = np.linspace(-12, 12, 2401) if state.family == "normal" else np.arange(0.005, 90, 0.01)
    assert member.family.log_density is not None
    mu = np.full(len(y), member.slope(state.theta))
    return y, np.exp(member.family.log_density(y, mu, state.a))


def draw(state: State) -> Scene:
    member, theta = MEMBERS[state.family], state.theta
    height, slope = member.b(theta), member.slope(theta)
    curvature = float(member.family.variance(np.array(slope)))
    thetas = np.linspace(*member.thetas, 81)
    near = np.ptp(thetas) * np.array([-0.25, 0.25])

    # The moments are summed from the distribution, with no help from b.
    y, density = distribution(state)
    mean = np.average(y, weights=density)
    variance = np.average((y - mean) ** 2, weights=density)
    shown = np.flatnonzero(y <= member.ys[1])
    shape: Mark = Band(y[shown[::4]], 0, density[shown[::4]], colour=DATA, fill=0.45)
    if member.family.discrete:
        shape = Bars(y[shown], density[shown], span=0.7 * min(y[1], 0.25 * y[-1]), colour=DATA)
    sd, level = np.sqrt(variance), density.max() / 2

    def ring(name: str, y: float) -> Handles:
        return Handles(name, theta, y, move=slide, axis="x", colour=ACCENT, hollow=True)

    marks = {
        "b": [
            Line(thetas, member.b(thetas), colour=INK),
            Line(theta + near, height + slope * near, colour=FIT, width=3, label="slope b′"),
            ring("theta", height),
        ],
        "slope": [
            Line(thetas, member.slope(thetas), colour=FIT),
            Line(theta + near, slope + curvature * near, colour=RESIDUAL, width=3,
                 label="curvature b″"),
            ring("slope", slope),
        ],
        "y": [
            shape,
            Rule(x=mean, colour=FIT, width=2.5, label="mean"),
            Segments(mean - sd, level, mean + sd, level, colour=RESIDUAL, width=4, label="± 1 sd"),
        ],
    }  # fmt: skip
    readouts = {
        "θ": Readout(theta, ".2f", ACCENT),
        "Slope b′": Readout(slope, ".3f", FIT),
        "Mean of y": Readout(mean, ".3f", FIT),
        "Curvature b″": Readout(curvature, ".3f", RESIDUAL),
        "a(φ) × b″": Readout(state.a * curvature, ".3f", RESIDUAL),
        "Variance of y": Readout(variance, ".3f", RESIDUAL),
    }
    comment = "The mean and variance of y are summed from the distribution, with no help from b."
    return Scene(marks, readouts, comment=comment)


def slide(state: State, i: int, x: float, y: float) -> State:
    return replace(state, theta=float(np.clip(x, *MEMBERS[state.family].thetas)))
