"""Whitening: what correlated errors do to a fitted trend, and what allowing for them repairs."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from ...plots.palette import DATA, FIT, INK, MUTED, TRUTH
from .. import (
    Bars,
    Button,
    Explorer,
    Line,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Slider,
    ellipse,
)
from ..geometry import bell
from ._repeats import RUNGS, SAMPLES, ladder, ladder_panel, repeats

YEARS = np.arange(1875, 1973)
X = np.vander((YEARS - YEARS.mean()) / 100, 2, increasing=True)  # so slopes are per century
STOPS = np.linspace(-0.6, 0.9, 76)
TRUE = Slider("rho", "True ρ", STOPS, show=".2f")
PAIRS = 150  # enough to show the ellipse; more would slow each frame
REACH = 4.0  # of the axes for the slope


@dataclass(frozen=True)
class State:
    rho: float
    assumed: float = 0.0
    shown: int = 663  # it falls much as Lake Huron does, and ends a typical run of 40


def whitening(rho: float = 0.8) -> Explorer:
    """Fit trends to 1,000 series that have none, whose errors have Gᵢⱼ = ρ^|i − j| and σ = 1.

    It opens at the true `rho`. Each series is whitened by the G of an assumed ρ; assuming 0 is
    ordinary least squares.

    >>> explorer = whitening()
    >>> explorer.readouts["True coverage"] < 0.55
    True
    >>> round(explorer.set(assumed=0.8).readouts["True coverage"], 2)
    0.95
    """
    TRUE.check(rho)
    return Explorer(
        title="Correlated errors",
        instruction="These lakes have no trend. Move the true ρ, then bring the assumed ρ to it.",
        description=(
            "One of 1,000 simulated lakes with no trend, and a histogram of their fitted slopes, "
            "centred on zero. At ρ = 0.8 it is far wider than the standard errors claim: "
            "neighbouring errors lie in a tilted ellipse, and about half of the 95% intervals "
            "miss zero."
        ),
        state=State(rho),
        draw=draw,
        panels=panels,
        layout="series pairs ladder; slopes pairs ladder",
        widths=(9, 8, 6),
        heights=(10, 11),
        height=340,
        controls=[
            TRUE,
            Slider("assumed", "Assumed ρ", STOPS, show=".2f"),
            Button("Assume the truth", lambda state: replace(state, assumed=state.rho)),
            Button("Another lake", lambda state: replace(state, shown=(state.shown + 1) % SAMPLES)),
        ],
    )


def panels(state: State) -> list[Panel]:
    slopes, unit = (-REACH, REACH), "slope (ft per century)"
    errors = "Errors, after whitening" if state.assumed else "Errors of successive years"
    return [
        Panel("series", (1873, 1974), (-3.6, 3.6), title="One lake, year by year",
              ylabel="level (ft)", yticks=[-2, 0, 2]),
        Panel("slopes", slopes, (0, 1.15), title="The slopes of 1,000 lakes", xlabel=unit,
              yticks=[]),
        Panel("pairs", (-4, 4), (-4, 4), title=errors, xlabel="one year", ylabel="the next year",
              equal=True),
        ladder_panel(slopes, unit),
    ]  # fmt: skip


@cache
def shocks() -> np.ndarray:
    return np.random.default_rng(9).normal(size=(len(YEARS), SAMPLES))


@lru_cache(maxsize=1)
def lakes(rho: float) -> np.ndarray:
    """A column for each lake: each year keeps ρ of the last one's error, and adds a new shock."""
    Y = np.sqrt(1 - rho**2) * shocks()
    Y[0] = shocks()[0]
    for i in range(1, len(Y)):
        Y[i] += rho * Y[i - 1]
    return Y


def whiten(A: np.ndarray, rho: float) -> np.ndarray:
    """L⁻¹A for the triangular L with LL′ = G: it takes from each row ρ times the row before."""
    return np.vstack([A[:1], (A[1:] - rho * A[:-1]) / np.sqrt(1 - rho**2)])


def neighbours(rho: float, assumed: float) -> np.ndarray:
    """The covariance matrix of two successive whitened errors."""
    W = whiten(np.eye(3), assumed)[1:]
    return W @ rho ** abs(np.subtract.outer(range(3), range(3))) @ W.T


def draw(state: State) -> Scene:
    Y = lakes(state.rho)
    Z = whiten(Y, state.assumed)
    fits, pair = repeats(whiten(X, state.assumed), Z), neighbours(state.rho, state.assumed)
    sd, claimed = fits.slope.std(ddof=1), np.sqrt(np.mean(fits.se**2))

    # Both shapes have the same area, and the taller just fills the panel.
    density, edges = np.histogram(fits.slope, np.linspace(-4 * sd, 4 * sd, 25), density=True)
    (grid, claim), scale = bell(0, claimed), np.sqrt(2 * np.pi) * min(sd, claimed)
    return Scene(
        marks={
            "series": [
                Rule(y=0, colour=TRUTH, width=2, label="truth"),
                Line(YEARS, Y[:, state.shown], colour=DATA, width=1.5),
                Line(YEARS, X @ fits.coef[state.shown], label="fitted trend"),
            ],
            "slopes": [
                Bars(edges[:-1] + sd / 6, scale * density, span=sd / 3, colour=FIT, fill=0.55),
                Line(grid, scale * claim, colour=INK, width=1.5,
                     label="spread that the standard errors claim"),
                Rule(x=0, colour=TRUTH, width=2),
            ],
            "pairs": [
                Points(Z[1, :PAIRS], Z[2, :PAIRS], size=2.5, opacity=0.6),
                Line(*ellipse([0, 0], np.eye(2), 2.5), colour=MUTED, width=1.5, dashed=True,
                     label="uncorrelated errors"),
                Line(*ellipse([0, 0], pair, 2.5), colour=DATA),
            ],
            "ladder": ladder(fits, 0, state.shown - np.arange(RUNGS)),
        },
        readouts={
            "Correlation left": Readout(pair[0, 1] / pair[0, 0], ".2f", DATA),
            "Mean slope": Readout(fits.slope.mean(), ".2f", FIT),
            "SD of slopes": Readout(sd, ".2f", FIT),
            "Claimed SD": Readout(claimed, ".2f"),
            "Claimed coverage": Readout(0.95, ".0%"),
            "True coverage": Readout(fits.covers(0).mean(), ".1%"),
        },
        comment=commentary(state),
    )  # fmt: skip


def commentary(state: State) -> str:
    method = "Ordinary least squares" if state.assumed == 0 else "The fit"
    if np.isclose(state.assumed, state.rho):
        return "The assumed G is right: the ellipse is a circle, and about 1 interval in 20 misses."
    if state.assumed < state.rho:
        return f"{method} assumes too low a ρ, so its intervals are too short. Orange ones miss."
    return f"{method} assumes too high a ρ, so its intervals are longer than they need be."
