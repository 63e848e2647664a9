"""Quantile residuals, which are standard normal whenever the model is right."""

from typing import Any

import numpy as np
from scipy import special

from ..design import Vector
from ..design.arguments import generator
from ..errors import LmteachError
from .families import Family


def normal_scores(upper: Vector, jump: Any, seed: Any) -> Vector:
    """Φ⁻¹ of F(y), drawn at random from within the jump that F makes at a discrete y."""
    u = upper - jump * generator(seed).random(len(upper))
    return special.ndtri(np.clip(u, 1e-15, 1 - 1e-15))  # beyond ±8, F cannot be told from 0 or 1


def quantile_residuals(family: Family, y: Vector, mu: Vector, phi: Vector, seed: Any) -> Vector:
    if family.log_density is None:
        raise LmteachError(
            f"Quantile residuals need a distribution, and {family} gives only a mean and a "
            f"variance. Use pearson_residuals or standardized_residuals."
        )
    with np.errstate(all="ignore"):
        upper = family.cdf(y, mu, phi) if family.cdf else _accumulated(family, y, mu, phi)
        jump = np.exp(family.log_density(y, mu, phi)) if family.discrete else 0
    return normal_scores(upper, jump, seed)


def _accumulated(family: Family, y: Vector, mu: Vector, phi: Vector) -> Vector:
    """F(y) for a family that has only its density, by summing or integrating up to y."""
    from scipy.integrate import tanhsinh

    def density(y: Vector, mu: Vector, phi: Vector) -> Vector:
        assert family.log_density is not None
        return np.exp(family.log_density(*np.broadcast_arrays(y, mu, phi)))

    low, high = family.mean_range
    if not family.discrete:
        below = y < mu  # integrate the near tail, so as not to step over a narrow peak
        tail = tanhsinh(density, np.where(below, low, y), np.where(below, y, high), args=(mu, phi))
        return np.where(below, tail.integral, 1 - tail.integral)
    total = np.zeros(len(y))
    for steps in range(int(y.max() - max(low, y.min() - 1000)) + 1):
        left = y - steps >= low
        total[left] += density(y[left] - steps, mu[left], phi[left])
    return total
