"""Cheap questions about typed formulas, answered without `simplify`, which may never return."""

from collections.abc import Sequence

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from ...errors import LmteachError
from ..floats import Array, in_floats
from ..size import MOST_OPERATIONS, is_small

POINTS = 600


def refuse_large(formulas: Sequence[sp.Expr]) -> None:
    """Refuse formulas on which algebra would be slow."""
    if sum(map(sp.count_ops, formulas)) > MOST_OPERATIONS:
        raise LmteachError(
            f"The formula has more than {MOST_OPERATIONS} operations. "
            "Give a long part of it a name of its own."
        )


def opened(formula: sp.Expr) -> sp.Expr:
    """The formula multiplied out and its logarithms split, or as it is if that would be slow."""
    parts = [formula, *(arg for call in formula.atoms(sp.Function) for arg in call.args)]
    if not all(is_small(part) for part in parts if isinstance(part, sp.Expr)):
        return formula
    return sp.expand(sp.expand_log(formula, force=True), power_exp=False)


def scatter(symbols: Sequence[sp.Symbol], formulas: Sequence[sp.Expr], seed: int = 0) -> Array:
    """Values for each symbol: in (0, 1), of either sign, and around the formulas' own numbers."""
    rng, shape = np.random.default_rng(seed), (len(symbols), POINTS // 3)
    numbers = {abs(r) for f in formulas for r in f.atoms(sp.Rational) if abs(r) < 10**12}
    scales = rng.choice([1.0, *map(float, sorted(numbers))], shape)
    draws = [
        rng.uniform(0.05, 0.95, shape),
        rng.normal(0, 2, shape),
        scales * rng.normal(0, 2, shape),
    ]
    return np.hstack(draws)


def values(formulas: Sequence[sp.Expr], symbols: Sequence[sp.Symbol], points: Array) -> Array:
    """A row for each point and a column for each formula; NaN where one has no real value."""
    try:
        columns = [in_floats(symbols, f)(*points) + np.zeros(points.shape[1]) for f in formulas]
    except (ArithmeticError, NameError, NotImplementedError, TypeError):
        return np.full((points.shape[1], len(formulas)), np.nan)
    return np.column_stack(columns)


def look_independent(formulas: Sequence[sp.Expr]) -> bool:
    """Whether some points make the formulas' values linearly independent columns."""
    unknown = sorted(sp.Tuple(*formulas).atoms(AppliedUndef), key=str)
    stand_ins = {call: sp.Dummy() for call in unknown}
    formulas = [formula.xreplace(stand_ins) for formula in formulas]
    symbols = sorted(sp.Tuple(*formulas).free_symbols, key=str)
    table = values(formulas, symbols, scatter(symbols, formulas))
    table = table[np.isfinite(table).all(axis=1) & table.any(axis=1)]
    if len(table) < len(formulas):
        return False
    for axis in (0, 1, 0):
        table = table / np.maximum(np.abs(table).max(axis=axis, keepdims=True), 1e-300)
    return np.linalg.matrix_rank(table, rtol=1e-11) == len(formulas)
