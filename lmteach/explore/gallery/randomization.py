"""Randomization: the units keep their responses, and only the labels move."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from scipy import special

from ...errors import LmteachError
from ...linear.factorization import factorize
from ...plots.palette import ACCENT, CYCLE, INK, MUTED
from ...randomization import Units
from ...randomization.reference import Reference
from .. import (
    Bars,
    Button,
    Cells,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Readout,
    Rule,
    Scene,
    Slider,
    Text,
    Variables,
    padded,
    variables,
    with_item,
)
from ..controls import counting

FEW, MOST_SHUFFLES = 1000, 20_000
MOST_UNITS = 90
SHOWN = 5  # labels whose covariances are drawn
BINS = 32
SHUFFLE = "Shuffle once", "Keep shuffling"


@dataclass(frozen=True)
class State:
    y: np.ndarray
    replicates: int
    shuffles: int
    as_run: bool = True  # whether the units wear the labels that they really had


def randomization(formula: str | None = None, data: Any = None, *, shuffles: int = 300) -> Explorer:
    """Shuffle the treatments among fixed units, and watch the covariance and the F ratios pile up.

    It opens with so many `shuffles` already made.

    >>> round(randomization().readouts["Observed F"], 3)
    4.846
    """
    if shuffles not in range(MOST_SHUFFLES + 1):
        raise LmteachError(f"shuffles is a count from 0 to {MOST_SHUFFLES:,}, not {shuffles!r}.")
    given = variables(
        formula, data, ("weight ~ group", "plantgrowth"), factor=True, most=MOST_UNITS
    )
    sizes = np.unique(given.x, return_counts=True)[1]
    if not 1 < len(sizes) < len(given.x):
        raise LmteachError(f"An F needs two levels of {given.xlabel!r}, and some level repeated.")
    given = replace(given, y=given.y.astype(float))
    up, most = padded(given.y, by=0.3), int(sizes.max())

    @lru_cache(maxsize=16)
    def made(n: int, count: int) -> np.ndarray:
        return Units("unit", unit=n).shuffle(np.arange(n), count, seed=1)

    def orders(n: int, count: int) -> np.ndarray:
        """The first shuffles of n units. They are the same however many are made."""
        return made(n, FEW if count <= FEW else MOST_SHUFFLES)[:count]

    def panels(state: State) -> list[Panel]:
        null = reference(given, state)
        edges, expected = bins(null)
        return [
            Panel("units", (0.3, len(null.y) + 0.7), up, title="Fixed units, random labels",
                  xlabel="unit", ylabel=given.ylabel, xticks=sorted({1, len(null.y)})),
            Panel("covariance", title="Covariance so far ÷ σ²", axes=False),
            Panel("null", (0, edges[-1]), (0, 1.7 * expected.max()), title="F under each shuffle",
                  xlabel="F", yticks=[]),
        ]  # fmt: skip

    fewer = [Slider("replicates", "Units per treatment", range(2, most + 1))] if most > 2 else []
    return Explorer(
        title="Randomization",
        instruction="Shuffle the labels. Then use fewer units, or drag one far from the rest.",
        description=(
            f"Each unit's {given.ylabel}, coloured by its label of {given.xlabel}. Beside it, the "
            "covariance of the errors over many shuffles of the labels, and a histogram of their "
            "F ratios under the curve of the F distribution, with the observed F marked."
        ),
        note=given.note,
        state=State(given.y, most, int(shuffles)),
        draw=partial(draw, given=given, orders=orders),
        panels=panels,
        widths=(8, 8, 8),
        height=340,
        controls=[
            *counting("shuffles", MOST_SHUFFLES, SHUFFLE, lag=25, per_second=20, as_run=False),
            Button("Start again", lambda state: replace(state, shuffles=0, as_run=True)),
            *fewer,
        ],
    )


def in_use(given: Variables, state: State) -> np.ndarray:
    """The positions of the first few units of each treatment."""
    earlier = np.tril(given.x[:, None] == given.x, -1).sum(axis=1)
    return np.flatnonzero(earlier < state.replicates)


def reference(given: Variables, state: State) -> Reference:
    used = in_use(given, state)
    y, labels = state.y[used], given.x[used]
    X = 1.0 * (labels[:, None] == np.unique(labels)[1:])
    X -= X.mean(axis=0)
    deviations = (y - y.mean()) * (np.ptp(y) > 0)
    rounding = float(np.finfo(float).eps * np.linalg.norm(y))
    units = Units("unit", unit=len(y))
    return Reference(units, ("unit",), deviations, X @ factorize(X).T, labels, rounding)


def bins(null: Reference) -> tuple[np.ndarray, np.ndarray]:
    """The histogram's edges, and the share that the F distribution gives to each bin."""
    top = min(np.ceil(special.fdtri(null.df, null.df_residual, 0.998)), 12)
    edges = np.linspace(0, top, BINS + 1)
    return edges, np.diff(special.fdtr(null.df, null.df_residual, edges))


def draw(state: State, given: Variables, orders: Any) -> Scene:
    null, used, count = reference(given, state), in_use(given, state), state.shuffles
    n, varies = len(used), bool(null.y.any())
    drawn = orders(n, count)
    errors = null.y[drawn]
    squares, observed = null.squares(errors), float(null.F(null.observed))
    labels = null.labels if state.as_run else null.labels[drawn[-1].argsort()]
    now = observed if state.as_run else float(null.F(squares[-1]))
    first = errors[:, :SHOWN]
    covariance = np.full((first.shape[1],) * 2, np.nan)
    if count and varies:  # the errors' mean is known to be 0
        covariance = first.T @ first / count / null.y.var(ddof=1)
    names = [f"ε{digit}" for digit in "₁₂₃₄₅"[:n]]
    comment = (
        f"The covariance settles at 1 − 1/n = {1 - 1 / n:.2f} on the diagonal and −1/n = "
        f"−{1 / n:.2f} off it: a good unit under one label is lost to all the others."
    )
    if not count:
        comment = "These are the labels as the experiment was run. Nothing is shuffled yet."
    if not varies:
        comment = "Every unit has the same response, so σ² is 0 and there is no F."
    as_large = null.as_large(squares)
    return Scene(
        marks={
            "units": units_marks(given, state.y, used, labels),
            "covariance": [
                Cells(covariance, numbers=".2f", rows=names, columns=names, limit=0.6, square=True)
            ],
            "null": null_marks(null, null.F(squares), as_large, observed),
        },
        readouts={
            "Shuffles": count,
            "F for these labels": Readout(now, ".2f"),
            "Observed F": Readout(observed, ".2f"),
            "p by shuffling": Readout(
                (as_large.sum() + 1) / (count + 1) if count else None, ".4f", ACCENT
            ),
            "p from F": Readout(special.fdtrc(null.df, null.df_residual, observed), ".4f"),
        },
        comment=comment,
        alert=not varies,
    )


def units_marks(
    given: Variables, y: np.ndarray, used: np.ndarray, labels: np.ndarray
) -> list[Mark]:
    def move(state: State, i: int, _: float, to: float) -> State:
        return replace(state, y=with_item(state.y, used[i], to))

    colours = [CYCLE[label % len(CYCLE)] for label in labels]
    means = [
        Rule(y=y[used][labels == label].mean(), colour=CYCLE[label % len(CYCLE)], width=2.5,
             label=f"mean of {given.levels[label]}" if label < len(CYCLE) else "")
        for label in np.unique(labels)
    ]  # fmt: skip
    x = np.arange(1, len(used) + 1)
    return [*means, Handles("unit", x, y[used], move=move, axis="y", colours=colours)]


def null_marks(null: Reference, F: np.ndarray, as_large: np.ndarray, observed: float) -> list[Mark]:
    edges, expected = bins(null)
    top, middles, span = edges[-1], (edges[1:] + edges[:-1]) / 2, 0.92 * edges[1]
    F = np.minimum(F, top)  # the last bar holds all that lie beyond it
    every, large = (np.histogram(f, edges)[0] / max(len(F), 1) for f in (F, F[as_large]))
    at = min(observed, 0.995 * top) if not np.isnan(observed) else observed
    right = at > 0.6 * top
    return [
        Bars(middles, every, base=large, span=span, colour=MUTED, fill=0.5),
        Bars(middles, large, span=span, colour=ACCENT, fill=1, label="F at least as large"),
        Line(middles, expected, colour=INK, width=2, label="F distribution"),
        Rule(x=at, colour=ACCENT, width=2),
        # Raised in pixels, since the axes keep their old limits while the slider is held.
        Text(at, 0, "observed →" if observed > top else "observed", dy=240,
             align="right" if right else "left", dx=-6 if right else 6, size=13),
    ]  # fmt: skip
