"""The reader's formula and table, as one x and one y to draw."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data import load
from ..design.table import level_name
from ..errors import LmteachError
from ..linear import lm
from ..text import counted, listed

MOST_ROWS = 1000
MOST_GROUPS = 8


@dataclass(frozen=True)
class Variables:
    """x and y with their names, the labels of their rows, and the fit to the whole table.

    For a factor, x holds positions among the `levels`. `kept` holds each row's position in `fit`,
    and `note` says which rows are missing; pass it on to the `Explorer`.
    """

    x: np.ndarray
    y: np.ndarray
    xlabel: str
    ylabel: str
    rows: tuple[str, ...]
    levels: tuple[str, ...]
    kept: np.ndarray
    note: str
    fit: Any

    def check_groups(self) -> None:
        """Refuse more groups than a panel has room to set side by side."""
        if len(self.levels) > MOST_GROUPS:
            raise LmteachError(
                f"There is room for {MOST_GROUPS} groups, but {self.xlabel!r} has "
                f"{len(self.levels)}. Keep the rows of a few of them."
            )


def variables(
    formula: str | None,
    data: Any,
    example: tuple[str, Any],
    *,
    factor: bool = False,
    fitter: Callable[[str, Any], Any] = lm,
    most: int = MOST_ROWS,
) -> Variables:
    """The two variables of "y ~ x", or else of the `example`: a formula, and a table or its name.

    x must be a number, or with `factor` a set of groups. `fitter` reads and checks the response.
    Of more than `most` rows, a fixed random sample is kept.

    >>> cars = variables(None, None, example=("dist ~ log(speed)", "cars"))
    >>> cars.xlabel, cars.ylabel, len(cars.x)
    ('log(speed)', 'dist', 50)
    """
    if formula is None and data is None:
        formula, data = example[0], load(example[1]) if isinstance(example[1], str) else example[1]
    if not isinstance(formula, str) or data is None:
        raise LmteachError(
            'Give a formula and then its table, as ("y ~ x", table), or neither for an example.'
        )
    fit = fitter(formula, data)
    xlabel, x, levels = _explanatory(fit, formula, factor)
    y = fit.y
    outcomes = pd.factorize(y)[0]  # a response of a few categories must not lose a rare one
    kept, note = sample(len(y), x if factor else outcomes if outcomes.max() < 3 else None, most)
    if dropped := len(pd.DataFrame(data) if isinstance(data, dict) else data) - len(y):
        note += f"Left out for a missing value: {counted(dropped, 'row')}."
    rows = tuple(map(str, y.index[kept]))
    return Variables(
        x[kept], y.to_numpy()[kept], xlabel, fit.design.response, rows, levels, kept, note, fit
    )


def sample(n: int, groups: np.ndarray | None, most: int = MOST_ROWS) -> tuple[np.ndarray, str]:
    """The positions of up to `most` of n rows, with no group left empty, and a note if not all."""
    if n <= most:
        return np.arange(n), ""
    order = np.random.default_rng(0).permutation(n)
    if groups is not None:
        firsts = np.unique(groups[order], return_index=True)[1]
        order = np.append(order[firsts], np.delete(order, firsts))
    note = f"The picture and readouts use a random sample of {most:,} of the {n:,} rows. "
    return np.sort(order[:most]), note


def _explanatory(fit: Any, formula: str, factor: bool) -> tuple[str, np.ndarray, tuple[str, ...]]:
    """The name and values of the one term, and its levels if it is a factor."""
    design = fit.design
    terms = {
        name: at for name, at in design.terms.items() if list(at) != [0] or not design.intercept
    }
    kind = "one factor, as in y ~ group" if factor else "one number, as in y ~ x or y ~ log(x)"
    wanted = f"This explorer draws a response against {kind}"
    if len(terms) != 1 or len(design.formula.terms[-1]) != 1:
        raise LmteachError(f"{wanted}, but {formula!r} has {listed(terms) or 'no term'}.")
    if not design.intercept or design.formula.offsets:
        raise LmteachError(f"{wanted}, with an intercept and no offset. Simplify {formula!r}.")
    ((name, at),) = terms.items()
    columns = fit.X.to_numpy()[:, list(at)]
    if factor and not design.levels:
        raise LmteachError(f"{wanted}, but {name!r} is a number. Write factor({name}) for groups.")
    if factor:
        (levels,) = design.levels.values()
        return (
            name,
            (columns @ np.arange(1, len(at) + 1)).astype(int),
            tuple(map(level_name, levels)),
        )
    if design.levels or len(at) != 1:
        found = "holds categories" if design.levels else f"makes {len(at)} columns"
        raise LmteachError(f"{wanted}, but {name!r} {found}. Choose one numeric column.")
    return name, columns[:, 0], ()
