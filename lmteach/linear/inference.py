"""Estimates, intervals and tests. Infinite degrees of freedom turn t into z and F into χ²."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ..errors import LmteachError
from ..text import number


def critical_value(level: float, df: float) -> float:
    """The t, or z, that a two-sided interval of this level reaches."""
    if not (isinstance(level, float | np.floating) and 0 < level < 1):
        raise LmteachError(f"level is a probability between 0 and 1, such as 0.95, not {level}.")
    if level <= 0.1:
        raise LmteachError(
            f"level is the confidence and not α, so {level:g} asks for a {100 * level:g}% "
            f"interval. Write level={1 - level:g}."
        )
    return float(special.stdtrit(df, (1 + level) / 2)) if df > 0 else np.nan


def ratio(a: Any, b: Any) -> Any:
    """a / b, but NaN where b is zero: the data then give no yardstick."""
    return a / np.where(b == 0, np.nan, b)


def two_sided(t: Any, df: float) -> Any:
    return 2 * special.stdtr(df, -np.abs(t))


def p_text(p: float) -> str:
    return "<1e-16" if p < 1e-16 else number(p, 3)


@dataclass(frozen=True, repr=False)
class Estimate:
    """The estimate of c′β, its standard error, and the test that it is zero."""

    name: str
    value: float
    se: float
    df: float

    @property
    def statistic(self) -> float:
        return float(ratio(self.value, self.se))

    @property
    def p_value(self) -> float:
        return float(two_sided(self.statistic, self.df))

    def conf_int(self, level: float = 0.95) -> tuple[float, float]:
        reach = critical_value(level, self.df) * self.se
        return self.value - reach, self.value + reach

    def __repr__(self) -> str:
        lower, upper = map(number, self.conf_int())
        return (
            f"{self.name} = {number(self.value)}\n"
            f"standard error {number(self.se)}, 95% interval {lower} to {upper}, "
            f"p {p_text(self.p_value)}"
        )


@dataclass(frozen=True, repr=False)
class Test:
    """A test of a hypothesis, by F if `kind` says so and else against χ²."""

    __test__ = False  # not for pytest

    kind: str
    statistic: float
    df: int
    df_residual: int
    p_value: float
    note: str = ""

    def __repr__(self) -> str:
        df = f"{self.df} and {self.df_residual}" if self.kind == "F" else self.df
        result = f"{self.kind} = {number(self.statistic)} on {df} df, p {p_text(self.p_value)}"
        return f"{result}\n{self.note}".strip()


def f_test(extra: float, df: int, scale: float, df_residual: int) -> Test:
    """F = (extra / df) / scale, for an extra sum of squares or deviance."""
    F = float(ratio(ratio(extra, df), scale))
    return Test("F", F, df, df_residual, float(special.fdtrc(df, df_residual, F)))


def chi_squared_test(kind: str, statistic: float, df: int, df_residual: int) -> Test:
    p = float(special.chdtrc(df, statistic)) if df else np.nan
    return Test(f"{kind} χ²", statistic, df, df_residual, p)
