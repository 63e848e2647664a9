"""The randomization test: how rare is this F among the assignments that might have been made?"""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from time import monotonic
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..design import Vector
from ..errors import LmteachError
from ..linear.inference import p_text
from ..text import listed, number
from .assignments import MOST, assignments
from .blocks import Blocks
from .experiment import Experiment, read_experiment
from .reference import reference

MOST_DRAWS = 100_000_000
PATIENCE = 2.0  # seconds before progress is shown, and between reports of it


@dataclass(frozen=True, eq=False, repr=False)
class RandomizationTest:
    """Of `assignments` tried, `as_large` gave an F at least as large as `statistic`."""

    statistic: float
    df: int
    df_residual: int
    strata: tuple[str, ...]  # those in which the treatments differ
    exact: bool
    assignments: int
    as_large: int
    null: Vector  # F under each assignment tried, or under the first 200,000
    notes: list[str]

    @property
    def p_value(self) -> float:
        """b/B if exact. A sample also counts the assignment that was made: (b + 1)/(B + 1)."""
        made = not self.exact
        return (self.as_large + made) / (self.assignments + made)

    @property
    def se(self) -> float:
        """The Monte Carlo standard error of the p-value."""
        p = self.p_value
        return 0.0 if self.exact else float(np.sqrt(p * (1 - p) / self.assignments))

    @property
    def normal_p_value(self) -> float:
        """The p-value from the F distribution, which applies only within one stratum."""
        p = special.fdtrc(self.df, self.df_residual, self.statistic)
        return float(p) if len(self.strata) == 1 else np.nan

    def __repr__(self) -> str:
        how, tried = "exact", f"all {self.assignments:,}"
        if not self.exact:
            how = f"Monte Carlo standard error {number(self.se, 2)}"
            tried = f"{self.assignments:,} random"
        lines = [
            f"F = {number(self.statistic)} on {self.df} and {self.df_residual} df",
            f"{self.as_large:,} of {tried} assignments give an F as large.",
            f"p = {p_text(self.p_value)} ({how})",
        ]
        if not np.isnan(self.normal_p_value):
            lines.append(f"The F distribution gives {p_text(self.normal_p_value)}.")
        return "\n".join([*lines, *self.notes])


def randomization_test(
    formula: str,
    data: Any,
    units: str | None = None,
    *,
    seed: Any = 0,
    draws: int = 99_999,
    sample: bool = False,
) -> RandomizationTest:
    """Test that no treatment has any effect on any unit, by the F for all the terms together.

    The treatments are reassigned only as `units` allows; if its groups are unequal, only within
    the smallest. The test is exact for up to 200,000 distinct assignments. Beyond that, or if
    `sample` is true, it tries `draws` random ones.

    >>> data = {"y": [1, 2, 3, 7, 8, 9], "diet": list("aaabbb")}
    >>> randomization_test("y ~ diet", data).p_value
    0.1
    """
    if not isinstance(draws, Integral) or not 1 <= draws <= MOST_DRAWS:
        raise LmteachError(f"draws is a whole number from 1 to {MOST_DRAWS:,}, not {draws!r}.")
    experiment = read_experiment(formula, data, units, unequal=True)
    _refuse_blocks(experiment)
    _refuse_covariates(experiment)
    found = reference(experiment)
    every = None if sample else assignments(found.units, found.labels)
    total = every.count if every else int(draws)
    batches = found.listed(every) if every else found.drawn(total, seed)
    as_large, kept = 0, []
    for done, squares in _with_progress(batches, total):
        as_large += int(found.as_large(squares).sum())
        if done < MOST:
            kept.append(squares[: MOST - done])

    names = listed(experiment.model.design.variables)
    among = "freely among the rows" if units is None else f"as the units {units!r} allow"
    if isinstance(found.units, Blocks):
        among = f"only within the groups of {units!r}, which are unequal or incomplete"
    notes = [*experiment.model.rows.notes, f"The test reassigns {names} {among}."]
    if len(found.strata) > 1:
        notes.append(f"F pools the strata {listed(found.strata)}, so it has no F distribution.")
    if not found.y.any():
        notes.append("The response does not vary where the treatments do, so there is no F.")
    return RandomizationTest(
        float(found.F(found.observed)), found.df, found.df_residual, found.strata,
        every is not None, total, as_large, found.F(np.concatenate(kept)), notes,
    )  # fmt: skip


def _with_progress(batches: Iterator[Vector], total: int) -> Iterator[tuple[int, Vector]]:
    """Each batch with the number done before it. A long run reports on a line that it erases."""
    done, last, line = 0, monotonic(), ""
    for batch in batches:
        yield done, batch
        done += len(batch)
        if monotonic() - last >= PATIENCE:
            last, line = monotonic(), f"{done:,} of {total:,} assignments tried"
            print(f"\r{line}", end="", flush=True)
    if line:
        print(f"\r{' ' * len(line)}\r", end="", flush=True)


def _refuse_blocks(experiment: Experiment) -> None:
    """A column that tells the groups of units apart is no treatment, as V in "B/V" is."""
    units, model = experiment.units, experiment.model
    if isinstance(units, Blocks):  # there it is refused for varying only between the groups
        return
    for f, name in enumerate(units.factors[:-1]):
        groups = units.classes(f) * units.shape[f]
        if name in model.design.variables and len(pd.unique(model.columns[name])) == groups:
            raise LmteachError(
                f"{name!r} labels the units, so it is not a treatment that was assigned to them. "
                f"Take it out of the formula: units= already allows for it."
            )


def _refuse_covariates(experiment: Experiment) -> None:
    """Beside a factor, a number that seldom repeats was measured, and was not assigned."""
    model = experiment.model
    grouped = {name for variable in model.design.levels for name in variable.columns}
    for name in model.design.variables:
        if (
            grouped
            and name not in grouped
            and 2 * len(pd.unique(model.columns[name])) > len(model.X)
        ):
            raise LmteachError(
                f"{name!r} seldom repeats, so it looks like a covariate, and the design did not "
                f"randomize it. The test would count its effect as the treatments'. Adjust the "
                f"response for it instead: test the residuals of a fit on {name!r} alone."
            )
