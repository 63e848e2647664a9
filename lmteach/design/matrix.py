"""The design: how a row of the table becomes a row of X.

Each variable gives a block of columns: a number gives itself, a factor its indicators or its
contrasts. A term's columns are all the products of one column from each of its blocks.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LmteachError
from ..text import listed
from .expression import Expression
from .formula import Formula, Term
from .limits import check_design
from .table import Matrix, Values, Vector, categories, level_name

CODINGS = ("baseline", "sum", "full")


@dataclass(frozen=True, eq=False)
class Design:
    """The names of a model's parts and, if it came from a formula, the recipe for a row of X."""

    response: str
    labels: tuple[str, ...]  # of the columns of X
    terms: Mapping[str, Sequence[int]]  # each term's columns
    intercept: bool  # whether the first column is the constant
    formula: Formula | None = None
    coding: str = "baseline"
    levels: Mapping[Expression, list[Any]] = field(default_factory=dict)
    codings: tuple[tuple[str, ...], ...] = ()  # for each term, of each of its variables
    learned: dict = field(default_factory=dict)

    @property
    def variables(self) -> tuple[str, ...]:
        """The columns of the table that the right side uses."""
        if self.formula is None:
            return self.labels[self.intercept :]
        used = (*variables_of(self.formula), *self.formula.offsets)
        return tuple(dict.fromkeys(name for variable in used for name in variable.columns))

    def matrix(self, values: Mapping[Expression, Values], n: int) -> Matrix:
        """X, from the value of each variable in each of n rows."""
        assert self.formula is not None
        values = {v: self._as_fitted(v, x) for v, x in values.items()}
        X = np.ones((n, len(self.labels)), order="F")
        for term, codings, columns in zip(
            self.formula.terms, self.codings, self.terms.values(), strict=True
        ):
            width = 1
            for variable, coding in zip(term, codings, strict=True):
                block = _block(values[variable], len(self.levels.get(variable, ())), coding)
                so_far = X[:, columns[0] : columns[0] + width]
                for k in reversed(range(len(block))):  # the first variable varies fastest
                    start = columns[0] + k * width
                    np.multiply(so_far, block[k][:, None], out=X[:, start : start + width])
                width *= len(block)
        return X

    def _as_fitted(self, variable: Expression, values: Values) -> Vector:
        """Numbers as they are, and a factor as positions among its fitted levels."""
        if variable not in self.levels:
            if isinstance(values, pd.Categorical):
                raise LmteachError(
                    f"{variable.label!r} was fitted as a number, "
                    f"but here it holds {str(values[0])!r}."
                )
            return values
        values = categories(values)
        position = {level: i for i, level in enumerate(self.levels[variable])}
        if new := [level for level in values.categories if level not in position]:
            if level_name(new[0]) in map(level_name, position):
                raise LmteachError(
                    f"{variable.label!r} holds {new[0]!r} here, but its fitted levels are "
                    f"{listed(map(repr, position))}. Text and numbers are different levels."
                )
            raise LmteachError(
                f"{variable.label!r} has the level {new[0]!r}, which the fit has not seen, so it "
                f"has no coefficient. The fitted levels are {listed(map(level_name, position))}."
            )
        return np.array([position[level] for level in values.categories], np.int32)[values.codes]


def variables_of(formula: Formula) -> list[Expression]:
    """The distinct variables in a formula's terms."""
    return list(dict.fromkeys(variable for term in formula.terms for variable in term))


def _block(x: Values, levels: int, coding: str) -> list[Vector]:
    if coding == "number":
        return list(x.reshape(len(x), -1).T)
    if coding == "sum":
        last = (x == levels - 1).astype(np.int8)
        return [(x == k) - last for k in range(levels - 1)]
    return [x == k for k in range(coding == "baseline", levels)]


def _suffixes(x: Values, levels: list[Any] | None, coding: str) -> list[str]:
    if levels is None:
        return [""] if x.ndim == 1 else [f"[{k + 1}]" for k in range(x.shape[1])]
    kept = {"baseline": levels[1:], "sum": levels[:-1], "full": levels}[coding]
    return [f"[{level_name(level)}]" for level in kept]


def _needs_every_level(
    variable: Expression, term: Term, earlier: Sequence[Term], factors: Any
) -> bool:
    """A factor may lose a level only if the earlier terms span what that level would add."""
    margin = set(term) - {variable}
    return not any(margin <= set(t) and all(v in factors for v in set(t) - margin) for t in earlier)


def plan(
    formula: Formula, values: Mapping[Expression, Values], n: int, coding: str, learned: dict
) -> Design:
    """Settle the levels, codings and column labels from the n rows to be fitted."""
    if coding not in CODINGS:
        raise LmteachError(f"coding={coding!r} is not one of {listed(map(repr, CODINGS))}.")
    levels = {
        variable: categories(x).categories.tolist()
        for variable, x in values.items()
        if isinstance(x, pd.Categorical) or x.dtype == bool
    }
    labels: list[str] = []
    terms: dict[str, Sequence[int]] = {}
    all_codings = []
    for i, term in enumerate(formula.terms):
        codings = tuple(
            "number" if v not in levels
            else "full" if _needs_every_level(v, term, formula.terms[:i], levels)
            else coding
            for v in term
        )  # fmt: skip
        blocks = []
        for v, how in zip(term, codings, strict=True):
            name = "`Intercept`" if v.label == "Intercept" else v.label
            blocks.append([name + suffix for suffix in _suffixes(values[v], levels.get(v), how)])
            if not blocks[-1]:
                raise LmteachError(
                    f"{v.label!r} has only the level {levels[v][0]!r} in the rows that are fitted, "
                    f"so there is nothing to compare. Take it out of the formula."
                )
        name = (
            ":".join("`Intercept`" if v.label == "Intercept" else v.label for v in term)
            or "Intercept"
        )
        width = prod(map(len, blocks))
        check_design(n, len(labels) + width, f"The term {name} gives {width:,} of them.")
        terms[name] = range(len(labels), len(labels) + width)
        labels += [":".join(reversed(parts)) or name for parts in product(*reversed(blocks))]
        all_codings.append(codings)
    if not labels:
        raise LmteachError(f"{formula.text!r} has no terms. For just a mean, write 'y ~ 1'.")
    return Design(
        formula.response.label, tuple(labels), terms, () in formula.terms,
        formula, coding, levels, tuple(all_codings), learned,
    )  # fmt: skip
