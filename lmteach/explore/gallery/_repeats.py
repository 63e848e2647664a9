"""Many samples fitted at once, and a ladder of their intervals for the slope."""

from dataclasses import dataclass

import numpy as np

from ...linear.inference import critical_value
from ...linear.least_squares import least_squares
from ...linear.simulation import refits
from ...plots.palette import FIT, MUTED, TRUTH
from .. import Mark, Panel, Points, Rule, Segments, Tex

SAMPLES = 1000
RUNGS = 40


@dataclass(frozen=True)
class Repeats:
    """For each sample: the two coefficients, σ̂², and the slope's standard error and interval."""

    coef: np.ndarray
    sigma2: np.ndarray
    se: np.ndarray
    reach: np.ndarray  # half the width of the 95% interval

    @property
    def slope(self) -> np.ndarray:
        return self.coef[:, 1]

    def covers(self, truth: float) -> np.ndarray:
        return abs(self.slope - truth) <= self.reach


def repeats(X: np.ndarray, Y: np.ndarray) -> Repeats:
    """Least squares for each column of Y on the two columns of X."""
    solved, df = least_squares(X, np.zeros(len(X))), len(X) - 2
    coef, rss = refits(solved, Y.T)
    se = np.sqrt(rss / df) * np.linalg.norm(solved.polished.T[1])  # (X′X)⁻¹ = TT′
    return Repeats(coef, rss / df, se, critical_value(0.95, df) * se)


def ladder_panel(limits: tuple[float, float], xlabel: str | Tex) -> Panel:
    title = "The latest 95% intervals"
    return Panel("ladder", limits, (RUNGS, -1), title=title, xlabel=xlabel, yticks=[], grid=False)


def ladder(fits: Repeats, truth: float, latest: np.ndarray) -> list[Mark]:
    """The intervals of the `latest` samples, from the top down, with the misses picked out."""
    slope, reach, covers = fits.slope[latest], fits.reach[latest], fits.covers(truth)[latest]
    marks: list[Mark] = [Rule(x=truth, colour=TRUTH, width=2)]
    for chosen, colour, width in (covers, MUTED, 1.5), (~covers, FIT, 3):
        at, half, rung = slope[chosen], reach[chosen], np.flatnonzero(chosen)
        marks += [
            Segments(at - half, rung, at + half, rung, colour=colour, width=width),
            Points(at, rung, colour=colour, size=width / 2 + 1.3),
        ]
    return marks
