"""Shapes: in a Gamma or Beta regression, the spread and the skewness follow the mean."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from ...errors import LmteachError
from ...generalized import families
from ...generalized.links import Link, link_named
from ...plots.palette import ACCENT, DATA, FIT, INK, MUTED, RESIDUAL
from .. import (
    Band,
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
    Slider,
    Toggle,
)
from ..geometry import bell

STATIONS = np.linspace(0, 4, 5)  # the x's at which a density is drawn


@dataclass(frozen=True)
class Law:
    """A family in terms of its mean μ and a precision, and how to draw it."""

    family: Callable[[float], families.Family]
    dispersion: Callable[[float], float]
    link: Link
    linked_mean: Callable[[float, float], float]  # E g(Y), for the link g
    view: tuple[float, float]
    means: tuple[float, float]  # how far the curve can be dragged
    ends: tuple[float, float]  # where it starts
    precision: float


LAWS = {
    "gamma": Law(
        family=lambda nu: families.gamma,
        dispersion=lambda nu: 1 / nu,
        link=link_named("log"),
        linked_mean=lambda mu, nu: np.log(mu / nu) + special.digamma(nu),
        view=(-2, 20),
        means=(0.5, 16),
        ends=(2, 9),
        precision=4,
    ),
    "beta": Law(
        family=families.beta,
        dispersion=lambda phi: 1 / (1 + phi),
        link=link_named("logit"),
        linked_mean=lambda mu, phi: special.digamma(mu * phi) - special.digamma((1 - mu) * phi),
        view=(-0.15, 1.15),
        means=(0.02, 0.98),
        ends=(0.12, 0.85),
        precision=16,
    ),
}


@dataclass(frozen=True)
class State:
    family: str
    ends: tuple[float, ...] = ()  # the means at the first and last stations
    precision: float = 1
    at: float = 3
    normal: bool = False


def shapes(family: str = "gamma") -> Explorer:
    """Drag a mean curve, and see the "gamma" or "beta" densities that ride along it.

    >>> explorer = shapes().drag("probe", x=4).set(precision=9)
    >>> round(explorer.readouts["Mean"], 6), round(explorer.readouts["Standard deviation"], 6)
    (9.0, 3.0)
    """
    if family not in list(LAWS):
        raise LmteachError(f'family is "gamma" or "beta", not {family!r}.')
    return Explorer(
        title="Densities along a curve",
        instruction="Drag the ends of the orange curve, and slide the gold point sideways.",
        description=(
            "A curve of means with five densities drawn sideways along it, narrow where the mean "
            "is near a boundary and wide where it is far from one. Beside it, one density enlarged."
        ),
        state=opening(State(family)),
        draw=draw,
        panels=panels,
        widths=(3, 2),
        controls=lambda state: [
            Choice("family", "Family", {"gamma": "Gamma", "beta": "Beta"}, then=opening),
            Slider(
                "precision",
                "Shape ν" if state.family == "gamma" else "Precision φ",
                2 ** np.linspace(-1, 8, 73),
                show=".1f",
            ),
            Toggle("normal", "Compare a normal"),
        ],
    )


def opening(state: State) -> State:
    law = LAWS[state.family]
    return replace(state, ends=law.ends, precision=law.precision)


def panels(state: State) -> list[Panel]:
    law = LAWS[state.family]
    return [
        Panel("curve", (-0.3, 4.9), law.view, xlabel="x", ylabel="y", grid=False,
              title=f"The mean, under the {law.link.name} link"),
        Panel("density", law.view, (0, 1.1), xlabel="y", ylabel="density", yticks=[], grid=False,
              title="The density on the gold line"),
    ]  # fmt: skip


def densities(state: State, means: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each mean, a row of y's, the density at them, and a height that suits its picture."""
    law, mu = LAWS[state.family], means[:, None]
    family, phi = law.family(state.precision), law.dispersion(state.precision)
    assert family.log_density is not None
    sd, top = np.sqrt(phi * family.variance(mu)), min(family.mean_range[1], law.view[1])
    low, high = np.maximum(mu - 5 * sd, 0), np.minimum(mu + 8 * sd, top)
    y = low + (high - low) * (1 - np.cos(np.linspace(0.02, np.pi - 0.02, 90))) / 2
    f = np.exp(family.log_density(y, mu, phi))
    # A density may be infinite at a boundary, so the height is held to thrice a normal's.
    return y, f, np.clip(f.max(axis=1, keepdims=True), 0.4 / sd, 1.2 / sd)


def draw(state: State) -> Scene:
    law, x = LAWS[state.family], np.linspace(-0.3, 4.9, 60)
    family, (first, last) = law.family(state.precision), law.link.link(np.array(state.ends))

    def mean(x: Any) -> Any:
        return law.link.inverse(first + (last - first) * x / STATIONS[-1])

    mu = float(mean(np.array(state.at)))
    sd = float(np.sqrt(law.dispersion(state.precision) * family.variance(np.array(mu))))
    back = float(law.link.inverse(np.array(law.linked_mean(mu, state.precision))))
    y, f, height = densities(state, np.append(mean(STATIONS), mu))
    f = np.minimum(f / height, 1.1)
    outline = STATIONS[:, None] + 0.7 * np.pad(f[:-1], [(0, 0), (1, 1)])
    bounds = np.array(family.mean_range)
    curve: list[Mark] = [
        Rule(y=bounds[np.isfinite(bounds)], colour=INK),
        Polygon(outline, np.pad(y[:-1], [(0, 0), (1, 1)], "edge"), fill=0.3),
        Rule(x=state.at, colour=ACCENT, width=2, dashed=True),
        Line(x, mean(x), label="mean"),
        Points(STATIONS, mean(STATIONS), colour=FIT, size=3),
        Handles("probe", state.at, law.view[0] / 2, move=slide, axis="x", colour=ACCENT),
        Handles("end", STATIONS[[0, -1]], state.ends, move=lift, axis="y", colour=FIT, hollow=True),
    ]
    name = f"Mean of {law.link.name} Y, transformed back"
    density: list[Mark] = [
        Rule(x=bounds[np.isfinite(bounds)], colour=INK),
        Band(y[-1], 0, f[-1], colour=ACCENT, fill=0.3),
        Line(y[-1], f[-1], colour=ACCENT),
        Rule(x=mu, colour=FIT, width=2.5),
        Rule(x=back, colour=RESIDUAL, width=2.5, dashed=True, label="m" + name[1:]),
    ]
    comment = "Each density is scaled to fit, so compare their widths and shapes."
    if state.normal:
        at, normal = bell(mu, sd)
        density.append(Line(at, normal / height[-1], colour=MUTED, label="normal"))
        outside = 1 - np.diff(special.ndtr((bounds - mu) / sd))[0]
        comment = f"A normal with this mean and variance puts {outside:.1%} on impossible values."
    return Scene(
        marks={"curve": curve, "density": density},
        readouts={
            "Mean": Readout(mu, ".2f", FIT),
            name: Readout(back, ".2f", RESIDUAL),
            "Standard deviation": Readout(sd, ".3f", DATA),
            "Standard deviation ÷ mean": Readout(sd / mu, ".2f"),
        },
        comment=comment,
    )


def slide(state: State, i: int, x: float, y: float) -> State:
    return replace(state, at=float(np.clip(x, STATIONS[0], STATIONS[-1])))


def lift(state: State, i: int, x: float, y: float) -> State:
    y = float(np.clip(y, *LAWS[state.family].means))
    return replace(state, ends=(state.ends[0], y) if i else (y, state.ends[1]))
