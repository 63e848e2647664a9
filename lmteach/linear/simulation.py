"""Repeated samples from a fitted linear model, refitted together."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data.showing import as_typed
from ..design import Matrix, Vector
from ..design.arguments import generator
from ..design.limits import MOST_CELLS
from ..errors import LmteachError
from .inference import critical_value
from .least_squares import LeastSquares


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """One row of `coef`, `se` and `sigma2` for each simulated response."""

    truth: pd.Series
    coef: pd.DataFrame
    se: pd.DataFrame
    sigma2: pd.Series
    df_residual: int

    @property
    def t(self) -> pd.DataFrame:
        """(estimate − truth) / standard error."""
        return (self.coef - self.truth) / self.se

    def coverage(self, level: float = 0.95) -> pd.Series:
        """The share of intervals that hold the true coefficient."""
        inside = self.t.abs() <= critical_value(level, self.df_residual)
        return inside.mean().where(self.truth.notna())

    def __repr__(self) -> str:
        table = {"truth": self.truth, "mean": self.coef.mean(), "sd": self.coef.std()}
        table |= {"mean se": self.se.mean(), "95% coverage": self.coverage()}
        text = pd.DataFrame(table).to_string(float_format="{:.4g}".format)
        return f"{len(self.coef):,} simulated fits\n{text}"


def refits(solved: LeastSquares, Y: Matrix) -> tuple[Matrix, Vector]:
    """The coefficients and RSS of each row of Y: with Q = XT, β̂ = TQ′y and e = y − QQ′y."""
    effects = Y @ solved.basis
    e = Y - effects @ solved.basis.T
    return effects @ solved.polished.T.T, np.einsum("ij,ij->i", e, e)


def simulate(
    solved: LeastSquares,
    truth: pd.Series,
    sigma2: float,
    count: int,
    seed: Any,
    errors: Callable[[np.random.Generator, tuple[int, int]], Matrix] | None,
) -> Simulation:
    """With Y = Xβ + ε, the fit of ε alone gives β̂ − β and the same residuals."""
    if not sigma2 > 0:
        raise LmteachError("The fit is perfect, so it has no error variance to simulate from.")
    (n, p), T = solved.X.shape, solved.polished.T
    most = MOST_CELLS // (10 * p)
    if not isinstance(count, int | np.integer) or not 1 <= count <= most:
        raise LmteachError(f"The number of simulations must be from 1 to {most:,}, not {count!r}.")
    if errors is not None and not callable(errors):
        raise LmteachError("errors is a function, as in lambda rng, shape: rng.normal(size=shape).")
    rng, step = generator(seed), max(1, 1_000_000 // n)
    shifts, rss = np.empty((count, p)), np.empty(count)
    for start in range(0, count, step):
        shape = (min(step, count - start), n)
        epsilon = rng.standard_normal(shape) if errors is None else errors(rng, shape)
        if np.shape(epsilon) != shape:
            raise LmteachError(f"errors(rng, shape) must return an array of that shape, {shape}.")
        shifts[start : start + step], rss[start : start + step] = refits(solved, epsilon)
    df = n - solved.factor.rank
    variances = sigma2 * rss / df
    unit_se = np.where(truth.notna(), np.linalg.norm(T, axis=1), np.nan)
    return Simulation(
        truth,
        as_typed(pd.DataFrame(truth.to_numpy() + np.sqrt(sigma2) * shifts, columns=truth.index)),
        as_typed(pd.DataFrame(np.outer(np.sqrt(variances), unit_se), columns=truth.index)),
        pd.Series(variances, name="sigma2"),
        df,
    )
