"""Nested and crossed units: their strata, and the permutations that respect them.

Take "block/(row*col)". The units fill an array with an axis for each factor, and all that matters
is what lies above what: block is above row and above col. One construction then serves every case.

A randomization permutes the levels of each factor, afresh for each level of those above it. A
stratum is a set of factors that holds all that is above its members: block, block:row, block:col
and block:row:col. Its projector averages along the axes that it lacks, takes deviations from the
mean along its lowest ones, and leaves the others alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import factorial, lgamma, prod
from typing import Any

import numpy as np

from ..design import Matrix, Vector
from ..design.formula import parse_formula
from ..errors import LmteachError
from ..text import listed
from .orders import random_orders

MOST_FACTORS = 8
BATCH = 100_000  # values shuffled at a time

Axes = frozenset[int]


def nesting(text: str) -> tuple[tuple[str, ...], tuple[Axes, ...]]:
    """The factors that `text` names and, for each, the positions of those it is nested in.

    >>> nesting("block/plot")
    (('block', 'plot'), (frozenset(), frozenset({0})))
    """
    advice = "Join the names by / to nest and * to cross, as in 'block/(row*col)'."
    try:
        formula = parse_formula(f"0 ~ {text}" if isinstance(text, str) else "", ("pi",))
    except LmteachError:
        raise LmteachError(f"The units {text!r} cannot be read. {advice}") from None
    factors = tuple(dict.fromkeys(formula.mentioned))
    variables = {v for term in formula.terms for v in term}
    plain = all(v.is_column or v.label.startswith(("factor(", "C(")) for v in variables)
    if not factors or not plain or {c for v in variables for c in v.columns} != set(factors):
        raise LmteachError(f"The units {text!r} must be made of plain names. {advice}")
    if len(factors) > MOST_FACTORS:
        raise LmteachError(f"Units take up to {MOST_FACTORS} factors; {text!r} has {len(factors)}.")
    terms = [frozenset(factors.index(c) for v in t for c in v.columns) for t in formula.terms]
    above = [frozenset.intersection(*(t for t in terms if f in t)) for f in range(len(factors))]
    if any(max(axes) > f for f, axes in enumerate(above)):
        raise LmteachError(f"The units {text!r} do not say what is nested in what. {advice}")
    return factors, tuple(axes - {f} for f, axes in enumerate(above))


@dataclass(frozen=True)
class Structure:
    """Factors, the number of levels of each within those above it, and which those are."""

    factors: tuple[str, ...]
    shape: tuple[int, ...]
    above: tuple[Axes, ...]

    @property
    def n(self) -> int:
        """The number of units."""
        return prod(self.shape)

    @cached_property
    def _axes(self) -> dict[str, Axes]:
        """The factors of each stratum that has any degrees of freedom, coarsest first."""
        every = range(len(self.shape))
        sets = (frozenset(s) for size in every for s in combinations(every, size + 1))
        return {
            self._name(axes): axes
            for axes in sets
            if all(self.above[f] <= axes for f in axes) and self._df(axes)
        }

    def _name(self, axes: Axes) -> str:
        return ":".join(self.factors[f] for f in sorted(axes))

    def _lowest(self, axes: Axes) -> Axes:
        return axes.difference(*(self.above[f] for f in axes))

    def _df(self, axes: Axes) -> int:
        return prod(self.shape[f] - (f in self._lowest(axes)) for f in axes)

    @property
    def strata(self) -> dict[str, int]:
        """The degrees of freedom of each stratum, without that of the mean."""
        return {name: self._df(axes) for name, axes in self._axes.items()}

    def project(self, stratum: str, values: Matrix) -> Matrix:
        """S @ values for the stratum's projector S, which is never formed."""
        if stratum not in self._axes:
            raise LmteachError(f"There is no stratum {stratum!r}; there are {listed(self._axes)}.")
        axes, values = self._axes[stratum], self._one_each(values).astype(float)
        whole = values.reshape(*self.shape, -1)
        part = whole.mean(axis=tuple(set(range(len(self.shape))) - axes), keepdims=True)
        for f in self._lowest(axes):
            part = part - part.mean(axis=f, keepdims=True)
        return np.broadcast_to(part, whole.shape).reshape(values.shape).copy()

    def _one_each(self, values: Matrix) -> Matrix:
        values = np.asarray(values)
        if values.shape[:1] != (self.n,):
            raise LmteachError(
                f"There are {self.n:,} units, but the values have the shape {values.shape}. "
                f"Give one for each unit, with {self.factors[-1]} varying fastest."
            )
        return values

    def classes(self, f: int) -> int:
        """How many separate permutations factor f gets: one for each level of those above."""
        return prod(self.shape[g] for g in self.above[f])

    @property
    def log_count(self) -> float:
        """The logarithm of `count`, which may be too large to write out."""
        return sum(self.classes(f) * lgamma(size + 1) for f, size in enumerate(self.shape))

    @property
    def count(self) -> int:
        """The number of randomizations."""
        return prod(factorial(size) ** self.classes(f) for f, size in enumerate(self.shape))

    def shuffle(self, values: Vector, times: int = 1, *, seed: Any) -> Matrix:
        """A row of the units' values for each of so many independent randomizations."""
        rng = np.random.default_rng(seed)
        values, source = self._one_each(values), None
        for f, size in enumerate(self.shape):
            if size > 1:
                own = [m if g == f or g in self.above[f] else 1 for g, m in enumerate(self.shape)]
                moved = random_orders(rng, times * self.classes(f), size).reshape(times, *own)
                if (stride := prod(self.shape[f + 1 :])) > 1:
                    moved *= stride
                source = moved if source is None else source + moved
        if source is None:  # a single unit
            source = np.zeros(times, int)
        return values.take(source).reshape(times, self.n)


def batches(n: int, total: int) -> Iterator[range]:
    """0 to `total` in runs so short that a row of n values for each takes little memory."""
    step = max(BATCH // n, 1)
    return (range(start, min(start + step, total)) for start in range(0, total, step))
