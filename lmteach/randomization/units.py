"""Experimental units before there are any data: their covariance, and plans for them."""

from collections.abc import Mapping
from math import log, prod
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..design import Matrix, Vector
from ..design.table import as_table
from ..errors import LmteachError
from ..text import counted, listed
from .anova import strata_anova
from .assignments import MOST, collect
from .structure import Structure, nesting

MOST_UNITS = 1_000_000
MOST_ROWS = 4000  # of an n × n matrix


class Units(Structure):
    """Units that nest (/) and cross (*), with the number of each factor within those above it.

    Wherever units are listed, the last factor varies fastest.

    >>> units = Units("block/plot", block=3, plot=4)
    >>> units.strata, units.count
    ({'block': 2, 'block:plot': 9}, 82944)
    """

    formula: str

    def __init__(self, formula: str, /, **sizes: int) -> None:
        factors, above = nesting(formula)
        for name in factors:
            size = sizes.get(name)
            if not isinstance(size, Integral) or size < 1:
                found = f", not {size!r}" if name in sizes else ""
                raise LmteachError(f"{name!r} needs a whole number, such as {name}=4{found}.")
        if spare := [name for name in sizes if name not in factors]:
            raise LmteachError(f"{spare[0]!r} has a size, but is not in the units {formula!r}.")
        shape = tuple(int(sizes[name]) for name in factors)
        if prod(shape) > MOST_UNITS:
            raise LmteachError(f"That is {prod(shape):,} units; the most is {MOST_UNITS:,}.")
        super().__init__(factors, shape, above)
        object.__setattr__(self, "formula", formula)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{f}={m}" for f, m in zip(self.factors, self.shape, strict=True))
        strata = listed((f"{name} ({df} df)" for name, df in self.strata.items()), most=20)
        return f"Units({self.formula!r}, {sizes})\n{counted(self.n, 'unit')}; strata {strata}"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each unit, with its level of each factor, counted from 1."""
        return pd.DataFrame(np.indices(self.shape).reshape(-1, self.n).T + 1, columns=self.factors)

    def projector(self, stratum: str) -> Matrix:
        """The n × n matrix S that projects into a stratum."""
        return self.project(stratum, self._identity())

    def _identity(self) -> Matrix:
        if self.n > MOST_ROWS:
            raise LmteachError(
                f"An n × n matrix is formed for up to {MOST_ROWS:,} units, and there are "
                f"{self.n:,}. project() and variances() need no such matrix."
            )
        return np.eye(self.n)

    def variances(self, u: Vector) -> dict[str, float]:
        """The variance ξ = u′Su / rank S of each stratum, for the unit effects u.

        >>> Units("block/plot", block=2, plot=2).variances([1, 3, 5, 7])
        {'block': 16.0, 'block:plot': 2.0}
        """
        u = np.ravel(u)
        if u.dtype.kind not in "biuf" or not np.isfinite(u).all():
            raise LmteachError("The unit effects must all be finite numbers.")
        u = self._one_each(u) - u.mean()
        return {s: float(np.sum(self.project(s, u) ** 2) / df) for s, df in self.strata.items()}

    def covariance(self, u: Vector) -> Matrix:
        """V(ε) = Σ ξ S over the strata: the covariance of the unit effects u once randomized.

        >>> Units("plot", plot=2).covariance([1, 5]).tolist()
        [[4.0, -4.0], [-4.0, 4.0]]
        """
        variances, V = self.variances(u), 0 * self._identity()
        for stratum, xi in variances.items():
            V += xi * self.projector(stratum)
        return V

    def randomizations(self) -> Matrix:
        """Every randomization, as a row: in row r, label i goes to unit r[i], counted from 0.

        >>> Units("row * col", row=2, col=2).randomizations().tolist()
        [[0, 1, 2, 3], [1, 0, 3, 2], [2, 3, 0, 1], [3, 2, 1, 0]]
        """
        few = self.log_count < log(MOST + 1)
        found = collect(self, np.arange(self.n, dtype=">u2")) if few else None
        if found is None:
            raise LmteachError(
                f"There are about 10^{self.log_count / log(10):.0f} randomizations, and at most "
                f"{MOST:,} are listed. Draw some with shuffle(values, times, seed=1)."
            )
        return found.astype(int)

    def design(self, treatments: Any) -> pd.DataFrame:
        """The combinatorial design: the treatments written on the unit labels, not yet randomized.

        `treatments` maps each name to a list, which is repeated along the units, or to
        {factor: list}, with an item for each level of that factor. A table serves too.

        >>> pots = Units("pot/plant", pot=2, plant=2)
        >>> pots.design({"soil": {"pot": ["clay", "sand"]}})["soil"].tolist()
        ['clay', 'clay', 'sand', 'sand']
        """
        table = self.table
        given = treatments if isinstance(treatments, Mapping) else as_table(treatments)
        for name, values in given.items():
            if name in self.factors:
                raise LmteachError(f"{name!r} names a factor of the units. Rename the treatment.")
            labels = self._written(name, values)
            table[name] = pd.Categorical(labels, pd.Series(labels).dropna().unique())
        table.attrs["units"] = self.formula
        return table

    def _written(self, name: str, values: Any) -> Vector:
        level, size, what = np.arange(self.n), self.n, "units"
        if isinstance(values, Mapping):
            if len(values) != 1 or next(iter(values)) not in self.factors:
                raise LmteachError(f"Apply {name!r} to just one of {listed(self.factors)}.")
            ((factor, values),) = values.items()
            f = self.factors.index(factor)
            level, size = np.unravel_index(level, self.shape)[f], self.shape[f]
            what = f"levels of {factor!r}"
        labels = np.ravel(values)
        if len(labels) < 2 or size % len(labels):
            raise LmteachError(
                f"{name!r} has {counted(len(labels), 'value')} for {size:,} {what}. Give a list "
                f"with one for each, or a shorter one that repeats a whole number of times."
            )
        return labels[level % len(labels)]

    def plan(self, treatments: Any, *, seed: Any) -> pd.DataFrame:
        """The `design` after one randomization: a row for each unit, with its treatments.

        >>> plan = Units("block/plot", block=2, plot=3).plan({"feed": list("ABC")}, seed=1)
        >>> sorted(plan.query("block == 2")["feed"])
        ['A', 'B', 'C']
        """
        table, (order,) = self.design(treatments), self.shuffle(np.arange(self.n), seed=seed)
        for name in table.columns[len(self.factors) :]:
            table[name] = table[name].array[order]
        return table

    def skeleton(self, terms: str, plan: Any) -> pd.DataFrame:
        """The degrees of freedom of `terms`, such as "V * N", in each stratum of a plan."""
        return strata_anova(f"~ {terms.rpartition('~')[2]}", plan, self.formula)
