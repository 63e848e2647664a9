"""The analysis of variance: what each term adds to a smaller model.

Since X = QR, every model made of some columns of X can be fitted to the small problem (R, Rβ̂)
with the same extra sums of squares, whatever the number of rows.
"""

from collections.abc import Iterator, Mapping
from math import prod

import numpy as np
import pandas as pd

from ..data.showing import WithBlanks
from ..design import Design, Model, Vector
from ..design.table import categories, level_name
from ..errors import LmteachError
from .factorization import factorize
from .inference import f_test, ratio
from .least_squares import LeastSquares, orthonormal


def _given(design: Design, type: int) -> Iterator[tuple[str, list[int]]]:
    """Each term but the intercept, with the columns that are in the model before it enters."""
    names = list(design.terms)
    variables = [set(t) for t in design.formula.terms] if design.formula else [{t} for t in names]
    for i in range(design.intercept, len(names)):
        before = [
            j for j in range(len(names))
            if (j < i if type == 1 else not variables[i] <= variables[j] if type == 2 else j != i)
        ]  # fmt: skip
        yield names[i], [column for j in before for column in design.terms[names[j]]]


def extra_squares(design: Design, solved: LeastSquares, type: int) -> dict[str, tuple[int, float]]:
    """Each term's degrees of freedom, as the rank that it adds, and its sum of squares."""
    R, beta = solved.factor.R, solved.beta.copy()
    beta[: int(design.intercept)] = 0  # it is in every model, and may dwarf all the rest
    effects = R @ beta
    if type == 1 and solved.factor.full_rank:  # R is triangular, so each column has its own entry
        terms = list(design.terms.items())[design.intercept :]
        return {name: (len(cols), float(np.sum(effects[list(cols)] ** 2))) for name, cols in terms}

    def fitted(columns: list[int]) -> tuple[int, Vector]:
        if not columns:
            return 0, np.zeros(len(R))
        Q = orthonormal(R[:, columns], factorize(R[:, columns]))[0]
        return Q.shape[1], Q @ (Q.T @ effects)

    table = {}
    for name, before in _given(design, type):
        (rank, small), (more, large) = fitted(before), fitted([*before, *design.terms[name]])
        table[name] = (
            (more - rank, float(np.sum((large - small) ** 2))) if more > rank else (0, 0.0)
        )
    return table


def anova_table(
    terms: Mapping[str, tuple[int, float]], rss: float, df_residual: int
) -> pd.DataFrame:
    """A row for each term's (df, sum of squares), tested against a last row, Residual."""
    scale = float(ratio(rss, df_residual))
    rows = []
    for df, ss in terms.values():
        test = f_test(ss, df, scale, df_residual)
        rows.append((df, ss, float(ratio(ss, df)), test.statistic, test.p_value))
    rows.append((df_residual, rss, scale, np.nan, np.nan))
    return WithBlanks(rows, [*terms, "Residual"], ["df", "ss", "ms", "F", "p"])


def refuse_empty_cells(model: Model) -> None:
    """Type 3 compares unweighted averages of cell means, so each cell needs a mean."""
    design, values = model.design, model.values()
    for term in design.formula.terms if design.formula else ():
        factors = [variable for variable in term if variable in design.levels]
        shape = [len(design.levels[variable]) for variable in factors]
        if len(factors) < 2:
            continue
        cells = np.ravel_multi_index([categories(values[v]).codes for v in factors], shape)
        counts = np.bincount(cells, minlength=prod(shape))
        if not counts.all():
            empty = zip(factors, np.unravel_index(np.argmin(counts), shape), strict=True)
            cell = ", ".join(f"{v.label} = {level_name(design.levels[v][k])}" for v, k in empty)
            raise LmteachError(
                f"Type 3 tests compare averages over every cell, but the cell {cell} is empty. "
                f"Use type=2, or test the contrast you mean with fit.estimate."
            )
