"""The user's table, read a column at a time as numbers, truth values or categories."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import LmteachError
from ..text import listed

Vector: TypeAlias = NDArray[Any]
Matrix: TypeAlias = NDArray[Any]
Values: TypeAlias = Any  # an array of floats or of truth values, or a pd.Categorical

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_LOOKS_NUMERIC = r"\s*[-+−]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?\s*"


def as_table(data: Any) -> pd.DataFrame:
    """A pandas table with text column names, from a pandas or polars frame or a dict."""
    if isinstance(data, pd.Series):  # one row
        data = data.to_frame().T.infer_objects()
    elif hasattr(data, "get_columns"):
        data = pd.DataFrame({column.name: _from_polars(column) for column in data.get_columns()})
    elif isinstance(data, Mapping):
        one_row = not any(map(pd.api.types.is_list_like, data.values()))
        try:
            data = pd.DataFrame([data] if one_row else dict(data))
        except (TypeError, ValueError):
            shapes = {name: np.asarray(values, object).shape for name, values in data.items()}
            sizes = listed(f"{k!r} has {' × '.join(map(str, s)) or 1}" for k, s in shapes.items())
            raise LmteachError(f"The columns must be equally long lists, but {sizes}.") from None
    if not isinstance(data, pd.DataFrame):
        raise LmteachError(
            f"The data must be a table (a DataFrame or a dict of columns), not "
            f"{type(data).__name__}. lt.load(name) and lt.read_data(file) each give one."
        )
    return data if data.columns.inferred_type == "string" else data.rename(columns=str)


def _from_polars(column: Any) -> Any:
    if hasattr(column.dtype, "categories") and type(column.dtype).__name__ == "Enum":
        return pd.Categorical(column.to_list(), column.dtype.categories.to_list())
    return column.to_numpy()


def require(table: pd.DataFrame, names: Iterable[str]) -> None:
    """Refuse unless each name is exactly one column of the table."""
    for name in names:
        if name not in table.columns:
            have = list(table.columns)
            close = [c for c in have if name.lower() in (c.strip().lower(), *c.lower().split())]
            close = close or get_close_matches(name, have, n=1)
            hint = f"Did you mean {quoted(close[0])}? " if close else ""
            if name in table.index.names:
                hint = "It labels the rows; data.reset_index() makes it a column. "
            raise LmteachError(
                f"The table has no column {name!r}. {hint}"
                f"Its columns are {listed(have, 12) or 'none'}."
            )
        if not isinstance(table.columns.get_loc(name), int):
            raise LmteachError(f"The table has two columns named {name!r}. Rename one of them.")


def quoted(name: str) -> str:
    """A column's name as it must be typed in a formula."""
    return name if name.replace(".", "_").isidentifier() else f"`{name}`"


def values_of(column: pd.Series, name: str) -> Values:
    """A column with no missing values, as floats, truth values or a Categorical."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    kind = pd.api.types.infer_dtype(column)
    if kind in _NUMBERS:
        return column.to_numpy(dtype=float)
    if kind == "boolean":
        return column.to_numpy(dtype=bool)
    if kind in ("string", "mixed", "mixed-integer"):
        return categories(column if kind == "string" else column.astype(str))
    mend = "Turn it into numbers or text first."
    if kind.startswith(("date", "time", "period")):
        mend = "Turn it into a number first, such as the days since the first date."
    raise LmteachError(f"{name!r} holds {kind} values, which a model cannot use. {mend}")


def categories(values: Any) -> pd.Categorical:
    """The levels in use: in a Categorical's own order, else sorted (text by code point)."""
    if isinstance(values, pd.Categorical):
        used = np.bincount(values.codes, minlength=len(values.categories)) > 0
        return values if used.all() else values.remove_unused_categories()
    codes, levels = pd.factorize(values, sort=True)
    return pd.Categorical.from_codes(codes, levels, validate=False)


def level_name(level: Any) -> str:
    """A level as it is written in labels: 2, not 2.0."""
    return str(int(level) if isinstance(level, float) and level.is_integer() else level)


def refuse_numbers_as_text(values: pd.Categorical, name: str, index: pd.Index) -> None:
    """Refuse a text column that is mostly numbers, since it was hardly meant as categories."""
    levels = values.categories.astype(str)
    numeric = np.asarray(levels.str.fullmatch(_LOOKS_NUMERIC))[values.codes]
    if 2 * numeric.sum() <= len(values):
        return
    as_factor = f"write factor({quoted(name)}) for categories"
    if numeric.all():
        raise LmteachError(
            f"{name!r} is text, but all its values look like numbers, such as {str(values[0])!r}. "
            f"Convert it with pd.to_numeric (after mending any commas), or {as_factor}."
        )
    odd = int(np.argmin(numeric))
    raise LmteachError(
        f"{name!r} is text, but {numeric.sum():,} of its {len(values):,} values are numbers; row "
        f"{index[odd]} holds {values[odd]!r}. Make that cell empty to treat it as missing, "
        f"or {as_factor}."
    )


def rows_named(index: pd.Index, which: Vector) -> str:
    """'row 3' or 'rows 3 and 7', by the table's own labels."""
    labels = index[which]
    shown = (
        listed(labels) if len(labels) <= 7 else listed([*labels[:5], f"{len(labels) - 5:,} more"])
    )
    return f"row {shown}" if len(labels) == 1 else f"rows {shown}"


def require_finite(values: Vector, name: str, index: pd.Index) -> None:
    """Refuse inf or NaN where every input was present, as from log(0)."""
    finite = np.isfinite(values)
    if not finite.all():
        bad = np.asarray(~finite.reshape(len(values), -1).all(axis=1))
        raise LmteachError(
            f"{name} is {values[~finite][0]} in {rows_named(index, bad)}, though no value is "
            f"missing there. Mend the data or the formula, or leave such rows out yourself."
        )


def shape_of(values: Any, name: str) -> tuple[int, ...]:
    """The shape of an array, or of lists within lists."""
    try:
        return np.shape(values)
    except ValueError:
        raise LmteachError(f"{name} has rows of different lengths.") from None


def aligned(values: Any, name: str, index: pd.Index) -> pd.Series:
    """A vector given beside the table: a Series is matched by label, an array by position."""
    if isinstance(values, pd.Series):
        if values.index.equals(index):
            return values
        if values.index.is_unique and index.isin(values.index).all():
            return values.reindex(index)
        if len(values) < len(index) and values.index.isin(index).all():
            raise LmteachError(
                f"{name} has no value for {rows_named(index, ~index.isin(values.index))}. If it "
                f"comes from a fit that left those out, use that fit's rows: data.loc[fit.y.index]."
            )
        raise LmteachError(
            f"{name} is a Series whose row labels do not match the table's. Give it the same "
            f"labels, or pass {name}.to_numpy() to match rows by position."
        )
    if (shape := shape_of(values, name)) != (len(index),):
        given = f"its shape is {shape}" if shape else f"it is {values!r}"
        raise LmteachError(
            f"{name} needs one value for each of the {len(index):,} rows, but {given}."
        )
    return pd.Series(values, index, copy=False)
