"""From the arguments of `lm` and `glm` to a Model."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import LmteachError
from .arguments import floats
from .arrays import as_matrix, by_columns, design_of
from .expression import column, parse
from .formula import Formula, parse_formula
from .limits import check_size
from .matrix import plan, variables_of
from .model import Model
from .reader import Reader, columns_used
from .rows import Rows, complete_rows
from .table import (
    Values,
    Vector,
    aligned,
    as_table,
    quoted,
    require,
    require_finite,
    rows_named,
    shape_of,
    values_of,
)


def specify(
    formula: Any, data: Any, X: Any, y: Any, weights: Any, offset: Any, coding: str
) -> Model:
    """The model described by a formula and a table, or by X and y."""
    beside = {k: v for k, v in {"weights": weights, "offset": offset}.items() if v is not None}
    if isinstance(formula, str) and data is not None and X is None and y is None:
        model = _from_formula(formula, as_table(data), beside, coding)
    elif formula is None and data is None and X is not None and y is not None:
        model = _from_arrays(X, y, beside)
    else:
        raise LmteachError(
            'Give a formula and then a table, as in ("y ~ x", data), '
            "or else two arrays by name, as in (X=X, y=y)."
        )
    if not isinstance(model.y, pd.Categorical) and model.y.dtype != bool:
        check_size(model.y, model.design.response)
    model.X.flags.writeable = False
    return model


def _formula(text: str, table: pd.DataFrame, reserved: tuple[str, ...]) -> Formula:
    """The formula, whose names are all columns. Forgotten backticks are the likeliest fault."""
    try:
        formula = parse_formula(text, tuple(table.columns), reserved)
        require(table, formula.mentioned)
    except LmteachError:
        outside = " ".join(text.split("`")[::2])
        for name in table.columns:
            if name in outside and quoted(name) != name and any(map(str.isalpha, name)):
                raise LmteachError(
                    f"The name {name!r} has spaces or signs, so write it in backticks: `{name}`."
                ) from None
        raise
    return formula


def _from_formula(text: str, table: pd.DataFrame, beside: dict[str, Any], coding: str) -> Model:
    recipes = {
        role: column(given) if given in table.columns else parse(given)
        for role, given in beside.items()
        if isinstance(given, str)
    }
    loose = _loose({k: v for k, v in beside.items() if k not in recipes}, table.index)
    reserved = [name for recipe in recipes.values() for name in recipe.columns]
    reserved += [str(given.name) for given in beside.values() if isinstance(given, pd.Series)]
    formula = _formula(text, table, tuple(reserved))
    variables, sources = variables_of(formula), {**recipes, **loose}

    given = columns_used(table, [formula.response, *variables, *formula.offsets, *recipes.values()])
    rows = complete_rows(table.index, {k: pd.isna(v.array) for k, v in (given | loose).items()})
    if "weights" in sources:
        rows = _with_weight(rows, Reader(given, rows).numbers(sources["weights"]))
    if not formula.response.is_column:
        rows = _with_trials(rows, Reader(given, rows).read(formula.response))

    reader = Reader(given, rows)
    y = reader.variable(formula.response).copy()
    values = {variable: reader.variable(variable) for variable in variables}
    design = plan(formula, values, len(y), coding, reader.learned)
    X = design.matrix(values, len(y))
    weights = reader.numbers(sources["weights"]) if "weights" in sources else None
    offsets = [*formula.offsets, *([sources["offset"]] if "offset" in sources else [])]
    offset = np.sum([reader.numbers(source) for source in offsets], axis=0) if offsets else None
    # A numeric column that is a term is already copied, into X.
    in_X = {v.label for v in variables if v.is_column and v not in design.levels} - {"Intercept"}
    columns = {
        name: X[:, design.terms[name][0]] if name in in_X and name in design.terms else x.copy()
        for name, x in reader.columns.items()
    }
    return Model(design, X, y, rows, weights, offset, {k: recipes.get(k) for k in beside}, columns)


def _from_arrays(given_X: Any, given_y: Any, beside: dict[str, Any]) -> Model:
    X, index = as_matrix(given_X)
    if isinstance(given_y, pd.Series | pd.DataFrame) and not hasattr(given_X, "iloc"):
        index = given_y.index if len(given_y) == len(X) else index
    y, missing_y = _response(given_y, index)
    loose = _loose(beside, index)
    suspect = not np.isfinite(np.einsum("ij->", X))  # the quickest way to look at every cell
    missing = {"y": missing_y} | {role: pd.isna(v.array) for role, v in loose.items()}
    if suspect:
        missing["X"] = np.asarray(np.isnan(X).any(axis=1))
    rows = complete_rows(index, missing)
    if "weights" in loose:
        rows = _with_weight(rows, Reader({}, rows).numbers(loose["weights"]))
    if y.ndim == 2:
        rows = _with_trials(rows, rows.take(y))
    X = by_columns(rows.take(X))
    y = (values_of(rows.take(y), "y") if isinstance(y, pd.Series) else rows.take(y)).copy()
    if suspect:
        require_finite(X, "X", rows.index)
    if not isinstance(y, pd.Categorical):
        require_finite(y, "y", rows.index)
    numbers = {role: Reader({}, rows).numbers(source) for role, source in loose.items()}
    design = design_of(given_X, X, given_y)
    return Model(
        design, X, y, rows, numbers.get("weights"), numbers.get("offset"), dict.fromkeys(beside)
    )


def _response(y: Any, index: pd.Index) -> tuple[Any, Vector]:
    """y as numbers, a Series, or a matrix of counts like cbind()'s, and where it is missing."""
    if type(y) is np.ndarray and y.shape == index.shape and y.dtype.kind in "iuf":
        return y.astype(float, copy=False), np.isnan(y)
    if len(shape_of(y, "y")) == 2 and len(y) == len(index):
        columns = [y[name] for name in y] if isinstance(y, pd.DataFrame) else np.asarray(y).T
        if len(columns) > 1:
            counts = np.column_stack([floats(aligned(c, "y", index), "y") for c in columns])
            return counts, np.isnan(counts).any(axis=1)
        y = columns[0]
    y = aligned(y, "y", index)
    return y, pd.isna(y.array)


def _loose(beside: dict[str, Any], index: pd.Index) -> dict[str, pd.Series]:
    return {role: aligned(values, role, index).rename(role) for role, values in beside.items()}


def _with_weight(rows: Rows, weights: Vector) -> Rows:
    if (weights < 0).any():
        raise LmteachError(
            f"Weights are precisions, so none can be negative, but in "
            f"{rows_named(rows.index, weights < 0)} weights go down to {weights.min():g}."
        )
    return rows.without(weights == 0, "for having zero weight")


def _with_trials(rows: Rows, y: Values) -> Rows:
    return rows.without(~y.any(axis=1), "for having no trials") if y.ndim == 2 else rows
