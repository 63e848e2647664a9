"""Residuals put on a common scale, and each row's influence, all without refitting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..design import Vector
from .inference import ratio


def settled(leverage: Vector) -> Vector:
    """Leverages with those that are 1 but for rounding made exactly 1."""
    return np.where(leverage > 1 - 1e-11, 1.0, leverage)


@dataclass(frozen=True, eq=False)
class Influence:
    """In a linear model both kinds of residual are e, and `dispersion` is σ̂²."""

    leverage: Vector
    residuals: Vector  # whose squares add up to the RSS, or to the deviance
    pearson: Vector
    dispersion: float
    rank: int
    dispersion_is_estimated: bool

    @cached_property
    def _spare(self) -> Vector:
        """1 − h, or NaN where the fit must pass through the point."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    @cached_property
    def standardized(self) -> Vector:
        """e / (σ̂ √(1 − h))."""
        return ratio(self.residuals, np.sqrt(self.dispersion * self._spare))

    @cached_property
    def studentized(self) -> Vector:
        """As `standardized`, but with σ estimated from the other rows."""
        squares = self.residuals**2
        gain = squares + self.leverage * self.pearson**2 / self._spare  # from leaving the row out
        if self.dispersion_is_estimated:
            rest = squares.sum() - squares / self._spare
            rest[rest < 1e-13 * squares.sum()] = 0  # the other rows are fitted perfectly
            gain = ratio(gain, ratio(rest, max(len(rest) - self.rank - 1, 0)))
        return np.sign(self.residuals) * np.sqrt(gain)

    @cached_property
    def cooks_distance(self) -> Vector:
        """e² h / (p σ̂² (1 − h)²)."""
        return ratio(self.leverage * (self.pearson / self._spare) ** 2, self.rank * self.dispersion)
