"""Which rows are fitted, and an account of those that are not."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LmteachError
from ..text import listed
from .table import Vector, rows_named


@dataclass(frozen=True)
class Rows:
    """The labels of all the rows given, which of them are kept, and why the others are not."""

    given: pd.Index
    kept: Vector
    notes: tuple[str, ...] = ()

    @cached_property
    def index(self) -> pd.Index:
        """The labels of the kept rows."""
        return self.take(self.given)

    def take(self, values: Any) -> Any:
        """The kept rows of something that has one entry for each row given."""
        return values if self.kept.all() else values[self.kept]

    def without(self, which: Vector, why: str) -> "Rows":
        """These rows less some; `which` has an entry for each row kept so far."""
        if not which.any():
            return self
        if which.all():
            raise LmteachError(f"No row is left to fit: all {len(which):,} are left out {why}.")
        kept = self.kept.copy()
        kept[kept] = ~which
        note = (
            f"{which.sum():,} of {len(kept):,} rows {'is' if which.sum() == 1 else 'are'} "
            f"left out {why} ({rows_named(self.index, which)})."
        )
        return Rows(self.given, kept, (*self.notes, note))


def complete_rows(index: pd.Index, missing: Mapping[str, Vector]) -> Rows:
    """The rows in which no value is missing."""
    if len(index) == 0:
        raise LmteachError("The data have no rows.")
    rows = Rows(index, np.ones(len(index), bool))
    gaps = {name: mask for name, mask in missing.items() if mask.any()}
    if not gaps:
        return rows
    why = f"for a missing value in {listed(map(repr, gaps))}"
    return rows.without(np.logical_or.reduce(list(gaps.values())), why)
