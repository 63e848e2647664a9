"""The structure of the units in a table, and each row's place in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..design import Vector
from ..design.table import level_name, require, rows_named
from ..errors import LmteachError
from ..text import counted, listed
from .blocks import WITHIN, Blocks
from .structure import Axes, Structure, nesting

WHY = (
    "Randomization can exchange only groups that are alike, so the strata need equal groups and "
    "no missing plot. Check units=, or fit the blocks as terms with lt.lm."
)


class Grouped(Structure):
    """A structure whose last factor is the rows themselves, within all the others."""

    def _name(self, axes: Axes) -> str:
        return self.factors[-1] if len(self.shape) - 1 in axes else super()._name(axes)


@dataclass(frozen=True, eq=False)
class Layout:
    """Row `order[i]` of the table is unit i of `units`."""

    units: Structure
    order: Vector


def lay_out(table: pd.DataFrame, text: str | None) -> Layout:
    """Place the rows by the columns that `text` names. Nested labels may repeat or be unique.

    >>> found = lay_out(pd.DataFrame({"pair": list("abab")}), "pair")
    >>> found.units.strata, found.order.tolist()
    ({'pair': 1, 'Within': 2}, [0, 2, 1, 3])
    """
    factors, above = _factors(table, text)
    levels: list[Vector] = []
    shape: list[int] = []
    for name, axes in zip(factors, above, strict=True):
        group = _cells([levels[g] for g in sorted(axes)], len(table))
        pair = _cells([group, pd.factorize(table[name], sort=True)[0]], len(table))
        sizes = np.bincount(group[np.unique(pair, return_index=True)[1]])
        outer = [factors[g] for g in sorted(axes)]
        _require_equal(table, outer, group, sizes, f"{name!r} value")
        levels.append(pair % sizes[0])
        shape.append(int(sizes[0]))
        _require_crossed(table, factors[: len(shape)], levels, shape, above)
    cell = _cells(levels, len(table))
    sizes = np.bincount(cell)
    _require_equal(table, list(factors), cell, sizes, "row")
    rows = f"{WITHIN}_" if WITHIN in factors else WITHIN
    every = frozenset(range(len(factors)))
    units = Grouped((*factors, rows), (*shape, int(sizes[0])), (*above, every))
    return Layout(units, np.argsort(cell, kind="stable"))


def smallest_groups(table: pd.DataFrame, text: str | None) -> tuple[Blocks, Vector]:
    """The rows that agree in every column that `text` names, and an order that gathers them."""
    codes = [pd.factorize(table[name], sort=True)[0] for name in _factors(table, text)[0]]
    cell = _cells(codes, len(table))
    return Blocks(np.bincount(cell)), np.argsort(cell, kind="stable")


def _factors(table: pd.DataFrame, text: str | None) -> tuple[tuple[str, ...], tuple[Axes, ...]]:
    factors, above = ((), ()) if text is None else nesting(text)
    require(table, factors)
    if not len(table):
        raise LmteachError("The data have no rows.")
    for name in factors:
        if (missing := table[name].isna().to_numpy()).any():
            where = rows_named(table.index, missing)
            raise LmteachError(f"{name!r} is missing in {where}. Every unit needs its place.")
    return factors, above


def _cells(codes: list[Vector], n: int) -> Vector:
    """Number the combinations that occur, with the last code varying fastest."""
    cell = np.zeros(n, int)
    for code in codes:
        cell = np.unique(cell * (code.max() + 1) + code, return_inverse=True)[1]
    return cell


def _place(table: pd.DataFrame, names: list[str], row: object) -> str:
    return ", ".join(f"{name} = {level_name(table[name].iloc[row])}" for name in names)


def _require_equal(
    table: pd.DataFrame, names: list[str], group: Vector, sizes: Vector, noun: str
) -> None:
    if sizes.min() < sizes.max():
        small, large = (
            f"{_place(table, names, np.argmax(group == g))} has {counted(sizes[g], noun)}"
            for g in (sizes.argmin(), sizes.argmax())
        )
        groups = listed(map(repr, names))
        raise LmteachError(f"The groups made by {groups} are unequal: {small}, but {large}. {WHY}")


def _require_crossed(
    table: pd.DataFrame,
    names: tuple[str, ...],
    levels: list[Vector],
    shape: list[int],
    above: tuple[Axes, ...],
) -> None:
    """Refuse unless every level of the newest factor meets every combination of the others."""
    others = _cells(levels[:-1], len(table))
    met = np.bincount(np.unique(others * shape[-1] + levels[-1]) // shape[-1])
    if met.min() == shape[-1]:
        return
    here = others == met.argmin()
    absent = ~np.isin(levels[-1], levels[-1][here])
    for g in above[len(names) - 1]:
        absent &= levels[g] == levels[g][here.argmax()]
    outer, last = list(names[:-1]), names[-1]
    nested = f" If {last!r} is nested, write / before it." if met.sum() == shape[-1] else ""
    raise LmteachError(
        f"The units cross {last!r} with {listed(map(repr, outer))}, but no row has "
        f"{_place(table, outer, here.argmax())}, {_place(table, [last], absent.argmax())}."
        f"{nested} {WHY}"
    )
