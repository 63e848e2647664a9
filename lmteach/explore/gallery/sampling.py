"""Sampling: what β̂, σ̂² and an interval would do if the data were collected again and again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ...errors import LmteachError
from ...linear import lm
from ...plots.palette import FIT, INK, TRUTH
from .. import (
    Button,
    Choice,
    Explorer,
    Line,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Slider,
    Tex,
    ellipse,
    padded,
    places,
    variables,
)
from ..controls import counting
from ._repeats import RUNGS, SAMPLES, Repeats, ladder, ladder_panel, repeats

SEED = 8
UNEQUAL = "unequal spread"
# Each has mean 0 and variance 1.
ERRORS: dict[str, Callable[[np.random.Generator, tuple[int, int]], np.ndarray]] = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape) - 1,
    "two humps": lambda rng, shape: rng.normal(rng.choice([-0.96, 0.96], shape), 0.28),
    "long tails": lambda rng, shape: rng.standard_t(5, shape) * np.sqrt(3 / 5),
    UNEQUAL: lambda rng, shape: rng.normal(size=shape),  # scaled in `World.samples`
}
SIZES = (5, 6, 8, 10, 15, 20, 30, 50, 75, 100, 150, 200)
RADIUS = np.sqrt(-2 * np.log(0.05))  # of the circle that holds 95% of two standard normals


@dataclass(frozen=True)
class State:
    n: int
    errors: str = "normal"
    count: int = RUNGS


@dataclass(frozen=True)
class Samples:
    """The x's, a column of Y for each sample, their fits, and σ²(X′X)⁻¹."""

    x: np.ndarray
    Y: np.ndarray
    fits: Repeats
    covariance: np.ndarray


@dataclass(frozen=True)
class World:
    """A known truth, from which samples are drawn."""

    x: np.ndarray
    beta: np.ndarray
    sigma: float

    def samples(self, n: int, errors: np.ndarray, unequal: bool) -> Samples:
        """Samples at n evenly spaced quantiles of x."""
        x = np.quantile(self.x, np.linspace(0, 1, n))
        X = np.vander(x, 2, increasing=True)
        # Unequal spread grows with the distance from x̄, and the variances still average σ².
        spread = abs(x - x.mean())[:, None] / x.std() if unequal else 1
        Y = (X @ self.beta)[:, None] + self.sigma * spread * errors[:n]
        fit = lm(X=X, y=Y[:, 0])
        return Samples(x, Y, repeats(X, Y), fit.cov.to_numpy() * self.sigma**2 / fit.sigma2)


def sampling(formula: str | None = None, data: Any = None) -> Explorer:
    """Take a fitted line as the truth, draw new responses about it, and refit each sample.

    >>> explorer = sampling().set(errors="skewed").press("All 1,000")
    >>> round(explorer.readouts["Mean slope"], 1), round(explorer.readouts["Formula’s SD"], 3)
    (3.9, 0.416)
    """
    given = variables(formula, data, example=("dist ~ speed", "cars"))
    fit = lm(X=np.vander(given.x, 2, increasing=True), y=given.y)
    if fit.rank < 2 or not fit.sigma2 > 0:
        raise LmteachError(
            "These data give no line and σ to sample from. They need two different values of "
            f"{given.xlabel!r}, and at least three points that are not all on one line."
        )
    world, sizes = World(given.x, fit.coef.to_numpy(), np.sqrt(fit.sigma2)), sorted({*SIZES, fit.n})

    @cache
    def drawn(errors: str) -> np.ndarray:
        return ERRORS[errors](np.random.default_rng(SEED), (sizes[-1], SAMPLES))

    @lru_cache(maxsize=4)
    def samples(n: int, errors: str) -> Samples:
        return world.samples(n, drawn(errors), errors == UNEQUAL)

    def panels(state: State) -> list[Panel]:
        # The axes stay put as n grows, so that the cloud can be seen to shrink.
        sd = np.sqrt(np.diag(samples(state.n, state.errors).covariance))
        reach = np.maximum(5 * fit.se.to_numpy(), 4 * sd)
        intercepts, slopes = zip(world.beta - reach, world.beta + reach, strict=True)
        up = padded(fit.fitted - 2.5 * world.sigma, fit.fitted + 3 * world.sigma)
        slope = Tex(r"slope $\hat\beta_1$")
        return [
            Panel("data", padded(given.x), up, title="The latest sample", xlabel=given.xlabel,
                  ylabel=given.ylabel),
            Panel("cloud", slopes, intercepts, title="One dot for each sample", xlabel=slope,
                  ylabel=Tex(r"intercept $\hat\beta_0$")),
            ladder_panel(padded(slopes, by=0.1), slope),
        ]  # fmt: skip

    return Explorer(
        title="Repeated samples",
        instruction="Keep sampling, and watch the estimates pile up. Then change the errors.",
        description=(
            f"Simulated samples of {given.ylabel} against {given.xlabel} about a known line. Their "
            "estimates form a cloud centred on the truth, and about one in twenty of their "
            "intervals for the slope misses it."
        ),
        note=given.note,
        state=State(fit.n),
        draw=lambda state: draw(state, world, samples(state.n, state.errors)),
        panels=panels,
        widths=(4, 4, 3),
        height=340,
        controls=[
            Choice("errors", "Errors", list(ERRORS)),
            Slider("n", "Points, n", sizes),
            *counting("count", SAMPLES, ("One more", "Keep sampling"), lag=60, per_second=20),
            Button(f"All {SAMPLES:,}", lambda state: replace(state, count=SAMPLES)),
        ],
    )


def draw(state: State, world: World, samples: Samples) -> Scene:
    count, fits, (intercept, slope) = state.count, samples.fits, world.beta
    (b0, b1), latest = fits.coef[:count].T, count - 1 - np.arange(RUNGS)
    sd = np.sqrt(samples.covariance[1, 1])
    decimals, unequal = places([0, sd]), state.errors == UNEQUAL
    comment = (
        "The errors are widest at the two ends. The cloud is still centred, but V(ε) is not σ²I, "
        "so the formula is wrong."
        if unequal
        else f"The true slope is {slope:{decimals}}, and the orange intervals miss it. The ellipse "
        "is drawn from σ²(X′X)⁻¹, not from the dots."
    )
    return Scene(
        marks={
            "data": [
                Rule(y=b0[latest], slope=b1[latest], colour=FIT, width=1, opacity=0.2),
                Points(samples.x, samples.Y[:, count - 1], size=3.5 if state.n <= 100 else 2),
                Rule(y=intercept, slope=slope, colour=TRUTH, width=3, label="truth"),
                Rule(y=b0[-1], slope=b1[-1], colour=FIT, width=2.5, label="least squares"),
            ],
            "cloud": [
                Points(b1, b0, colour=FIT, size=3 if count < 200 else 2, opacity=0.5),
                Line(*ellipse(world.beta, samples.covariance, RADIUS)[::-1], colour=INK, width=1.2,
                     dashed=True, label="95% of the dots, by the formula"),
                Points(slope, intercept, colour=TRUTH, size=5, shape="diamond"),
                Points(b1[-1], b0[-1], colour=INK, size=5, hollow=True, label="latest"),
            ],
            "ladder": ladder(fits, slope, latest),
        },
        readouts={
            "Samples": count,
            "Mean slope": Readout(b1.mean(), decimals, FIT),
            "SD of slopes": Readout(b1.std(ddof=1), decimals, FIT),
            "Formula’s SD": Readout(sd, decimals),
            "Mean σ̂²/σ²": Readout(fits.sigma2[:count].mean() / world.sigma**2, ".2f"),
            "Coverage": Readout(fits.covers(slope)[:count].mean(), ".1%"),
        },
        comment=comment,
        alert=unequal,
    )  # fmt: skip
