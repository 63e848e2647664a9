"""Strata: one field and four treatments, randomized in five ways."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...plots.palette import DATA, FIT, GREEN, INK, MUTED
from ...randomization import Units
from .. import (
    Cells,
    Choice,
    Explorer,
    Mark,
    Panel,
    Readout,
    Rects,
    Scene,
    Segments,
    Slider,
    Text,
    Toggle,
)
from ..controls import counting
from .randomization import SHUFFLE

MOST_SHUFFLES = 10_000
BY_ROWS = np.arange(16)
BY_QUARTERS = BY_ROWS.reshape(2, 2, 2, 2).swapaxes(1, 2).ravel()
ROW, COLUMN = np.divmod(BY_ROWS, 4)
PATCHES = np.array([1.0, -0.7, -0.8, 0.5])[ROW // 2 * 2 + COLUMN // 2]
ROUGHNESS = np.random.default_rng(3).normal(0, 0.5, 16)


@dataclass(frozen=True, eq=False)
class Design:
    """Units, where they lie in the field, and the treatment (0 to 3) written on each label."""

    name: str
    units: Units
    places: np.ndarray
    treatments: np.ndarray
    outlines: tuple[tuple[int, int], ...]  # the width and height of each kind of group
    lesson: str

    @cached_property
    def orders(self) -> np.ndarray:
        return self.units.shuffle(BY_ROWS, MOST_SHUFFLES, seed=1)

    @cached_property
    def factors(self) -> dict[str, np.ndarray]:
        return dict(zip("AB", np.divmod(self.treatments, 2), strict=True))

    @cached_property
    def skeleton(self) -> np.ndarray:
        """A column of strata, one of terms, and one of their degrees of freedom, as text."""
        table = self.units.skeleton("A * B", self.units.design(self.factors))["df"]
        return table.reset_index().to_numpy(str).T


DESIGNS = {
    "complete": Design(
        "complete", Units("plot", plot=16), BY_ROWS, BY_ROWS % 4, (),
        "Any plot may get any treatment, so every difference in the field goes into the one error.",
    ),
    "blocks": Design(
        "blocks", Units("block/plot", block=4, plot=4), BY_QUARTERS, BY_ROWS % 4, ((2, 2),),
        "Each block holds all four treatments, so differences between blocks cancel from every "
        "comparison.",
    ),
    "latin": Design(
        "Latin square", Units("row * col", row=4, col=4), BY_ROWS, (ROW + COLUMN) % 4,
        ((4, 1), (1, 4)),
        "Whole rows and whole columns are shuffled. The slope leaves the error, but the patches "
        "cut across both.",
    ),
    "split": Design(
        "split plot", Units("block/pair/plot", block=4, pair=2, plot=2), BY_QUARTERS, BY_ROWS % 4,
        ((2, 1), (2, 2)),
        "A goes on pairs of plots and B on single ones, so each has its own error. The slope now "
        "falls on A alone.",
    ),
    "strips": Design(
        "strips", Units("block/(row * col)", block=4, row=2, col=2), BY_QUARTERS, BY_ROWS % 4,
        ((2, 1), (1, 2), (2, 2)),
        "In each block A goes on rows and B on columns. A, B and their interaction lie in three "
        "different strata.",
    ),
}  # fmt: skip


@dataclass(frozen=True)
class State:
    design: str = "blocks"
    patches: float = 1.2
    slope: float = 0.9
    shuffles: int = 1
    exact: bool = True


def strata() -> Explorer:
    """Choose a design, and see its shuffles, the covariance that they make, and its skeleton.

    >>> strata().set(design="latin").readouts["Randomizations"]
    576
    """
    names: dict[Any, str] = {key: design.name for key, design in DESIGNS.items()}
    return Explorer(
        title="Strata",
        instruction="Each plot gets a or A, and b or B. Shuffle each design: what moves together?",
        description=(
            "A field of 16 plots of uneven fertility, labelled with two treatment factors. Beside "
            "it, the covariance of the randomized errors, in which plots that move together form "
            "blocks, and a table of the degrees of freedom in each stratum."
        ),
        state=State(),
        draw=draw,
        panels=[
            Panel("field", (-0.05, 4.05), (-0.05, 4.05), title="The field: greener is more fertile",
                  axes=False, equal=True),
            Panel("covariance", title="Covariance of the 16 labels’ errors", axes=False),
            Panel("skeleton", title="Skeleton analysis of variance", axes=False),
        ],
        height=320,
        controls=[
            Choice("design", "Design", names, then=partial(replace, shuffles=1)),
            *counting("shuffles", MOST_SHUFFLES, SHUFFLE, lag=10, per_second=8),
            Slider("patches", "Patches", np.linspace(0, 3, 31), show=".1f"),
            Slider("slope", "Slope", np.linspace(0, 2, 21), show=".1f"),
            Toggle("exact", "Exact"),
        ],
    )  # fmt: skip


def fertility(state: State) -> np.ndarray:
    """The fixed deviation of each plot, row by row from the top."""
    u = state.patches * PATCHES - state.slope * ROW + ROUGHNESS
    return u - u.mean()


def draw(state: State) -> Scene:
    design, field = DESIGNS[state.design], fertility(state)
    u, drawn = field[design.places], design.orders[: state.shuffles]
    V = design.units.covariance(u)
    shown = V if state.exact else u[drawn].T @ u[drawn] / state.shuffles
    readouts: dict[str, Any] = {"Randomizations": design.units.count, "Shuffles": state.shuffles}
    for (name, levels), colour in zip(design.factors.items(), (DATA, FIT), strict=True):
        c = (2 * levels - 1) / 8  # the mean at one level less the mean at the other
        readouts[f"Standard error of {name}"] = Readout(np.sqrt(c @ shown @ c), ".2f", colour)
    source = "" if state.exact else " Covariance and standard errors: from the shuffles so far."
    return Scene(
        marks={
            "field": field_marks(design, field, design.places[drawn[-1]]),
            "covariance": [Cells(shown, limit=V.max(), square=True)],
            "skeleton": table_marks(design.skeleton, design.units.variances(u)),
        },
        readouts=readouts,
        comment=design.lesson + source,
    )


def field_marks(design: Design, field: np.ndarray, plots: np.ndarray) -> list[Mark]:
    """The fertility, the groups that move as one, and the treatments on the `plots` they drew."""
    shade = (field - field.min()).reshape(4, 4) + 0.01
    marks: list[Mark] = [Cells(shade, colour=GREEN, fill=0.55, x=(0, 4), y=(0, 4))]
    for width, height in design.outlines:
        x, y = (grid.ravel() for grid in np.mgrid[0:4:width, 0:4:height])
        weight = 3 if width == height else 1
        marks.append(Rects(x, y, x + width, y + height, colour=INK, width=weight, fill=0))
    x, y = COLUMN[plots] + 0.5, 3.5 - ROW[plots]
    for (name, levels), dx in zip(design.factors.items(), (-14, 14), strict=True):
        for level, letter in enumerate((name.lower(), name)):
            at, colour = levels == level, (DATA if name == "A" else FIT) if level else INK
            marks.append(Text(x[at], y[at], letter, dx=dx, size=16 + 8 * level, bold=bool(level),
                              colour=colour))  # fmt: skip
    return marks


def table_marks(skeleton: np.ndarray, variances: dict[str, float]) -> list[Mark]:
    strata, terms, df = skeleton
    y = 0.96 - 0.105 * np.arange(len(df) + 1)
    first = np.append(True, strata[1:] != strata[:-1])
    rules = y[1:][first] + 0.0525
    columns = [
        (0.0, "left", "stratum", np.where(first, strata, "")),
        (0.45, "left", "term", terms),
        (0.8, "right", "df", df),
        (1.0, "right", "ξ", np.where(first, [f"{variances[s]:.2f}" for s in strata], "")),
    ]
    marks: list[Mark] = [Segments(0, rules, 1, rules, colour=MUTED, width=1)]
    align: Any
    for x, align, heading, cells in columns:
        marks.append(Text(x, y[0], heading, align=align, bold=True))
        marks.append(Text(x, y[1:], cells.tolist(), align=align))
    return marks
