"""The analysis of variance in strata: project y and X into each stratum, and fit there."""

from typing import Any

import numpy as np
import pandas as pd

from ..data.showing import WithBlanks
from ..design import Vector
from ..errors import LmteachError
from ..linear.anova import anova_table
from .experiment import Experiment, read_experiment, span


def strata_anova(formula: str, data: Any, units: str | None = None) -> pd.DataFrame:
    """Each term's sequential sum of squares, tested against the residual of its own stratum.

    `units` names the columns that group the rows, and the rows are the last stratum. A formula
    with no response, such as "~ V * N", gives the skeleton: the degrees of freedom alone.

    >>> from lmteach import load
    >>> table = strata_anova("Y ~ V * N", load("oats"), units="B/V")
    >>> table.loc["B:V", "df"].to_dict(), float(table.loc[("B:V", "V"), "p"].round(3))
    ({'V': 2, 'Residual': 10}, 0.272)
    """
    skeleton = isinstance(formula, str) and formula.lstrip().startswith("~")
    experiment = read_experiment(f"0 {formula}" if skeleton else formula, data, units)
    if not experiment.units.strata:
        raise LmteachError("One row leaves nothing to compare, so there are no strata.")
    if notes := experiment.model.rows.notes:
        raise LmteachError(f"{notes[0]} The strata need every plot; lt.lm does not.")
    tables = {stratum: _within(experiment, stratum) for stratum in experiment.units.strata}
    table = WithBlanks(pd.concat(tables, names=["stratum", "term"]))
    return table[["df"]] if skeleton else table


def _within(experiment: Experiment, stratum: str) -> pd.DataFrame:
    units, design = experiment.units, experiment.model.design
    y = units.project(stratum, experiment.y)
    noise = 10 * experiment.rounding + 1e-14 * np.linalg.norm(experiment.y)

    def squares(v: Vector) -> float:
        return float(v @ v) if np.linalg.norm(v) > noise else 0.0

    terms, rank, fitted = {}, 0, np.zeros(units.n)
    for name, columns in list(design.terms.items())[design.intercept :]:
        Q = span(units.project(stratum, experiment.basis(columns[-1] + 1)))
        if Q.shape[1] > rank:
            larger = Q @ (Q.T @ y)
            terms[name] = (Q.shape[1] - rank, squares(larger - fitted))
            rank, fitted = Q.shape[1], larger
    table = anova_table(terms, squares(y - fitted), units.strata[stratum] - rank)
    return table[table["df"] > 0]
