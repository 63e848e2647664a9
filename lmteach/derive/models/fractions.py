"""The normal equations of a small fit, in exact fractions."""

from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from ...errors import LmteachError
from ...linear import LinearFit
from ...text import counted, listed
from ..checks import defined, proved
from ..notation import Typed, TypedMatrix, plain, times
from ..step import Check, Step
from .equations import Equations, coefficients, combination

MOST_ROWS, MOST_COLUMNS = 1000, 8
ROWS_SHOWN = 6


def _exact(column: Any, name: str) -> list[sp.Rational]:
    """The short decimals or simple fractions that these floats stand for, so that 0.1 is 1/10."""
    rounding = 8 * np.finfo(float).eps * np.abs(column).max()
    fractions = []
    for value in map(float, column):
        short = Fraction(f"{value:.11g}")
        guesses = [Fraction(value).limit_denominator(1000), short]
        if value.is_integer() or float(short) == value:
            guesses = [Fraction(repr(value))]
        close = [guess for guess in guesses if abs(float(guess) - value) <= rounding]
        if not close:
            raise LmteachError(
                f"{name} holds {value!r}, which is not a short decimal or a simple fraction, so "
                "exact fractions would be unreadable. Round it in the table, and fit again."
            )
        fractions.append(sp.Rational(close[0]))
    return fractions


def _data(fit: Any) -> tuple[sp.ImmutableMatrix, sp.ImmutableMatrix, list[sp.Rational]]:
    """X, y less any offset, and the weights."""
    if not isinstance(fit, LinearFit):
        raise LmteachError(
            f'Give a fit made by lt.lm, or a general row such as row="1, x", '
            f"not a {type(fit).__name__}."
        )
    if fit.G is not None:
        raise LmteachError("This fit has a matrix G; see lt.derive.generalized_least_squares().")
    n, p = fit.X.shape
    if n > MOST_ROWS or not 1 <= p <= MOST_COLUMNS:
        raise LmteachError(
            f"X is {n:,} × {p}, but exact fractions are shown for at most {MOST_ROWS:,} rows and "
            f"1 to {MOST_COLUMNS} columns. Fit a smaller model, or read fit.coef."
        )
    X = sp.ImmutableMatrix([_exact(column, repr(name)) for name, column in fit.X.items()]).T
    y = sp.ImmutableMatrix(_exact(fit.y, "The response"))
    y -= sp.ImmutableMatrix(_exact(fit.offset, "The offset"))
    return X, y, _exact(fit.weights, "The column of weights")


def _solves(A: sp.Matrix, b: sp.Matrix, free: list[sp.Symbol]) -> Check:
    """The right side solves Aβ = b, and its free numbers reach every solution."""

    def holds(_: Any, relation: str, right: Any) -> bool:
        beta = sp.Matrix(right.doit())
        directions = beta.jacobian(free).rank() if free else 0
        solves = (A * beta - b).expand().is_zero_matrix
        return bool(relation == "=" and solves and directions == A.cols - A.to_DM().rank())

    return Check("proved", holds)


def fit_equations(fit: Any) -> Equations:
    """X′X, X′y, every solution and RSS, with no rounding."""
    X, y, weights = _data(fit)
    (n, p), weighted = X.shape, any(w != 1 for w in weights)
    XtW = sp.ImmutableMatrix(p, n, lambda j, k: X[k, j] * weights[k])
    A, b = XtW * X, XtW * y
    reduced, pivots = A.row_join(b).to_DM().to_field().rref()
    reduced, rank = reduced.to_Matrix(), len(pivots)
    if rank != fit.rank:
        raise LmteachError(
            f"In exact fractions X has rank {rank}, but to the fit's precision it has rank "
            f"{fit.rank}. Centre or round the nearly dependent columns, and fit again."
        )
    null = [v.as_immutable() for v in reduced[:, :p].nullspace()]
    free = [sp.Symbol("t" if len(null) == 1 else f"t_{k + 1}") for k in range(len(null))]
    one = sp.ImmutableMatrix([reduced[pivots.index(j), p] if j in pivots else 0 for j in range(p)])
    general = sp.MatAdd(one, *map(times, free, null)) if null else one
    solution, beta = general.doit(), coefficients(p)
    at_solution = dict(zip(beta, solution, strict=True))

    X_, y_, W = TypedMatrix("X", n, p), TypedMatrix("y", n, 1), TypedMatrix("W", n, n)
    left = [X_.T, W] if weighted else [X_.T]
    products = {times(*left, X_): X.T * XtW.T, times(*left, y_): (y.T * XtW.T).T}
    steps = [defined(X_, X, "a row for each unit")] if n <= ROWS_SHOWN and p <= 3 else []
    for name, value, reason in zip(products, (A, b), ("each other", "the response"), strict=True):
        steps.append(proved(name, value, f"the columns times {reason}", where=products))
    rows, reason = A.row_join(b), "the normal equations"
    if null:
        rows, reason = reduced[:rank, :], f"elimination leaves {counted(rank, 'equation')}"
    if null or p <= 3:
        for *row, right in rows.tolist():
            steps.append(proved(combination(row, beta), right, reason, where=at_solution))
    how = f"for any {listed(map(plain, free))}" if null else "solve by elimination"
    steps.append(Step(TypedMatrix("β̂", p, 1), general, how, _solves(A, b, free)))
    squares = sum(w * e**2 for w, e in zip(weights, y - X * one, strict=True))
    rss = sum(w * v**2 for w, v in zip(weights, y, strict=True)) - solution.dot(b)
    how = "the same for every solution" if null else "the squared residuals, added"
    steps.append(proved(Typed("RSS"), sp.expand(rss), how, where={Typed("RSS"): squares}))

    given = [f"X has {counted(n, 'row')}, and its columns are {listed(fit.X.columns, most=p)}"]
    if weighted:
        given.append("W is the diagonal matrix of the weights")
    if fit.offset.any():
        given.append("y is the response less the offset")
    ending = f"X has full column rank {p}, so this is the only solution."
    if null:
        ending = (
            f"X has rank {rank} but {counted(p, 'column')}. The estimable functions are the "
            "combinations of the left sides that elimination leaves."
        )
    title = "The normal equations in exact fractions"
    return Equations(title, steps, given, ending, XtX=A, XtY=b, solution=solution)
