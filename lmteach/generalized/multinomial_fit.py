"""A fitted multinomial logit model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from ..data.showing import as_typed
from ..design import Matrix, Model, Vector
from ..design.arguments import names_checked
from ..design.functions import learn_factor
from ..design.limits import check_design
from ..design.table import level_name
from ..errors import LmteachError
from ..linear.equation import Equation, predictor
from ..linear.fit import warn_undetermined
from ..text import listed, tex
from .likelihood_fit import LikelihoodFit
from .multinomial import MultinomialProblem, probabilities, solve_multinomial, spread
from .quantile import normal_scores
from .solution import Solution

MOST_LEVELS = 50


def fit_multinomial(model: Model, baseline: Any) -> "MultinomialFit":
    name, (n, p) = model.design.response, model.X.shape
    if model.offset is not None or model.y.ndim != 1:
        raise LmteachError(
            "A multinomial model takes one column of categories, and no offset. For a table of "
            "counts, give a row for each category with its count in weights=."
        )
    y = learn_factor(model.y, baseline)(model.y)
    levels = len(y.categories)
    if y.categories.dtype == float and (y.categories % 1 == 0).all():  # codes: 2, not 2.0
        y = y.rename_categories(int)
    if not 2 <= levels <= MOST_LEVELS:
        raise LmteachError(
            f"A multinomial response has 2 to {MOST_LEVELS} levels, but {name!r} has {levels:,}."
        )
    check_design(n * levels // 10, p * (levels - 1), f"{name!r} has {levels} levels.")
    Y = y.codes == np.arange(levels)[:, None]
    weights = np.broadcast_to(1.0, n) if model.weights is None else model.weights
    problem = MultinomialProblem(model.X, Y, weights, np.broadcast_to(0.0, Y.shape))
    return MultinomialFit(model, problem, solve_multinomial(problem), y)


@dataclass(frozen=True, eq=False, repr=False)
class MultinomialFit(LikelihoodFit):
    """`coef` has a column for each level but the baseline, and `fitted` one for every level."""

    _y: pd.Categorical

    def _solve(self, problem: Any, quick: bool = True) -> Solution:
        return solve_multinomial(problem, quick)

    @property
    def levels(self) -> list[Any]:
        """The levels of the response, the baseline first."""
        return self._y.categories.tolist()

    @property
    def _per_column(self) -> int:
        return len(self.levels) - 1

    @property
    def _n_parameters(self) -> int:
        return self.rank * self._per_column

    @cached_property
    def _names(self) -> pd.Index:
        return pd.MultiIndex.from_product([self.levels[1:], self._labels])

    def _by_coefficient(self, values: Vector) -> pd.DataFrame:
        table = values.reshape(self._per_column, -1).T
        return as_typed(pd.DataFrame(table, self._labels, self.levels[1:], copy=True))

    def _by_level(self, values: Matrix) -> pd.DataFrame:
        return as_typed(pd.DataFrame(values.T, self._model.rows.index, self.levels, copy=True))

    @cached_property
    def _P(self) -> Matrix:
        return probabilities(self._solution.eta)

    @property
    def y(self) -> pd.Series:
        """The level of each fitted row."""
        return self._by_row(self._y, self.design.response)

    @property
    def fitted(self) -> pd.DataFrame:
        """The fitted probability of each level."""
        return self._by_level(self._P)

    @property
    def residuals(self) -> pd.DataFrame:
        """Each level's indicator less its fitted probability."""
        return self._by_level(self._problem.Y - self._P)

    @property
    def pearson_residuals(self) -> pd.DataFrame:
        """(indicator − p) √(w / p), for each level."""
        P = self._P
        return self._by_level(
            (self._problem.Y - P) * np.sqrt(self._problem.weights / np.where(P > 0, P, 1))
        )

    @property
    def _observed(self) -> Vector:
        return (self._problem.Y * self._P).sum(axis=0)

    @property
    def deviance_residuals(self) -> pd.Series:
        """The square root of each row's share of the deviance. Unordered levels give no sign."""
        return self._by_row(
            np.sqrt(-2 * self._problem.weights * np.log(self._observed)), "deviance"
        )

    def quantile_residuals(self, seed: Any = None) -> pd.Series:
        """Randomized quantile residuals, taking the levels in their order."""
        upper = (self._problem.Y * self._P.cumsum(axis=0)).sum(axis=0)
        return self._by_row(normal_scores(upper, self._observed, seed), "quantile")

    @property
    def loglik(self) -> float:
        return -self.deviance / 2

    @names_checked
    def predict(self, new: Any = None) -> pd.DataFrame:
        """The probability of each level in each new row."""
        if new is None:
            return self.fitted
        X, index = self._model.new_X(new)
        present = ~np.isnan(X).any(axis=1)
        eta = np.vstack([np.zeros(len(X)), self._beta.reshape(self._per_column, -1) @ X.T])
        unknown = present & ~self._columns.in_row_space(X)
        if (runaway := self._solution.runaway) is not None:
            rows, e = np.flatnonzero(present & ~unknown), np.eye(len(eta))[:, :, None]
            open_pairs = []
            for j, k in permutations(range(len(eta)), 2):
                lead = spread(e[j] - e[k], X[rows])
                infinite = ~self._information.in_row_space(lead)
                eta[k, rows[infinite][runaway.limits(lead[infinite]) == np.inf]] = -np.inf
                open_pairs.append((j, k, rows[infinite]))
            for (
                j,
                k,
                those,
            ) in open_pairs:  # two levels still in the race, at odds that are not finite
                unknown[those] |= np.isfinite(eta[j, those] + eta[k, those])
        eta[:, unknown | ~present] = np.nan
        warn_undetermined(index, unknown)
        return as_typed(pd.DataFrame(probabilities(eta).T, index, self.levels))

    def equation(self, estimates: bool = False) -> Equation:
        """The distribution, and each level's log-odds against the baseline."""
        names, pi = (
            [tex(level_name(level)) for level in self.levels],
            r"\hat\pi" if estimates else r"\pi",
        )
        lines = [rf"{tex(self.design.response)}_i &\sim \text{{Multinomial}}(1, \pi_i)"]
        shown = self._shown.reshape(self._per_column, -1)
        for name, beta in zip(names[1:], shown, strict=True) if estimates else [("k", None)]:
            right = predictor(self._model, beta, rf",\,{name}")
            lines.append(
                rf"\log \frac{{{pi}_{{i,\,{name}}}}}{{{pi}_{{i,\,{names[0]}}}}} &= {right}"
            )
        return Equation(lines)

    def _title(self) -> str:
        return "Multinomial logit model"

    def _facts(self) -> list[str]:
        return [
            *super()._facts(),
            f"Coefficients are log-odds against the baseline, {level_name(self.levels[0])}",
            "Not a GLM in the strict form: y and θ are vectors, with an entry for each other level",
        ]

    def _notes(self) -> Iterator[str]:
        yield from super()._notes()
        lost = np.isinf(self._solution.eta).any(axis=1)
        levels = listed(map(level_name, self._y.categories[lost]))
        yield from self._runaway_note(
            f"it keeps rising as the probability of {levels} falls to 0 in some rows"
        )
