"""What linear and generalized linear fits share: one linear predictor for each row."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..design import Matrix, Vector
from ..design.arguments import floats, names_checked
from ..design.table import rows_named
from ..errors import LmteachError
from ..text import number
from .combinations import combinations, written
from .factorization import factorize
from .fit import Fit, warn_undetermined
from .inference import Estimate, Test, chi_squared_test, critical_value, f_test
from .influence import Influence
from .solutions import dependencies


class Predictor(Fit):
    """A fit with one linear predictor for each row: it estimates c′β and predicts."""

    @property
    def _y(self) -> Vector:
        raise NotImplementedError

    @property
    def _mu(self) -> Vector:
        raise NotImplementedError

    def _mean(self, eta: Matrix) -> Matrix:
        """The mean for a value of the linear predictor."""
        return eta

    @property
    def y(self) -> pd.Series:
        """The response in the fitted rows."""
        return self._by_row(self._y, self.design.response)

    @property
    def fitted(self) -> pd.Series:
        """The fitted means, on the scale of y."""
        return self._by_row(self._mu, "fitted")

    @property
    def residuals(self) -> pd.Series:
        """y − fitted."""
        return self._by_row(self._y - self._mu, "residual")

    def is_estimable(self, c: Any) -> bool:
        """Whether the data determine c′β; c is numbers, or text in the coefficients' names."""
        return bool(self._information.in_row_space(combinations(c, self.design.labels)[0]).all())

    def _estimable(self, C: Any) -> tuple[Matrix, Vector]:
        C, d = combinations(C, self.design.labels)
        for c in C[~self._information.in_row_space(C)]:
            if self._columns.in_row_space(c[None])[0]:
                raise LmteachError(
                    f"{written(c, self.design.labels)} has no finite estimate. See fit.notes."
                )
            example = dependencies(self._columns, self.design.labels, 1)[0]
            raise LmteachError(
                f"{written(c, self.design.labels)} is not estimable: c is not in the row space of "
                f"X, so equally good solutions give it different values. The columns are "
                f"dependent ({example}), and c must obey the same equations."
            )
        return C, d

    def estimate(self, c: Any) -> Estimate:
        """The estimate of c′β, which must be estimable.

        >>> import lmteach as lt
        >>> fit = lt.lm("weight ~ group", lt.load("plantgrowth"), coding="full")
        >>> fit.estimate("group[trt2] - group[ctrl]")
        -group[ctrl] + group[trt2] = 0.494
        standard error 0.2788, 95% interval -0.07801 to 1.066, p 0.0877
        """
        C, d = self._estimable(c)
        if len(C) != 1:
            raise LmteachError(f"estimate takes one combination, not {len(C)}; test takes several.")
        name = written(C[0], self.design.labels) + (
            f" {'+-'[int(d[0] > 0)]} {number(abs(d[0]))}" if d[0] else ""
        )
        se = np.sqrt(self._scale * self._information.variances(C)[0])
        return Estimate(name, float(C[0] @ self._beta - d[0]), float(se), self._df)

    def test(self, C: Any, d: Any = 0) -> Test:
        """The Wald test of Cβ = d, for rows of numbers or texts such as "a - b = 1"."""
        C, typed = self._estimable(C)
        if np.size(d) not in (1, len(C)):
            raise LmteachError(f"C has {len(C)} rows, so d needs as many values, not {np.size(d)}.")
        d = typed + floats(d, "d").ravel()
        # Cβ̂ has covariance σ²AA′ for A = CT, and rows of C that repeat others add no df.
        spread = factorize((C @ self._information.T).T)
        if not spread.in_row_space(d[None])[0]:
            raise LmteachError("The equations Cβ = d contradict one another: no β meets them all.")
        extra = float(np.sum((spread.T.T @ (C @ self._beta - d)) ** 2))
        if self._df == np.inf:
            return chi_squared_test("Wald", extra / self._scale, spread.rank, self.df_residual)
        return f_test(extra, spread.rank, self._scale, self.df_residual)

    def _predictor(self, new: Any, offset: Any) -> tuple[Matrix, Vector, pd.Index]:
        model = self._model
        if new is None and offset is not None:
            raise LmteachError("offset= is for new rows, so give them too, as in fit.data.")
        if new is None:
            X, index, total = model.X, model.rows.index, model.offset_or_zero
        else:
            X, index = model.new_X(new)
            total = model.new_offset(new, index, offset)
        eta = X @ self._beta + total
        if not self._information.full_rank:
            unknown = ~self._information.in_row_space(X) & ~np.isnan(eta)
            eta[unknown] = self._limits(X[unknown])
            warn_undetermined(index, unknown & np.isnan(eta))
        return X, eta, index

    def _limits(self, X: Matrix) -> Vector:
        """The linear predictor of rows outside the row space: NaN, unless it is surely infinite."""
        return np.full(len(X), np.nan)

    @names_checked
    def predict(self, new: Any = None, *, offset: Any = None) -> pd.Series:
        """The estimated mean of each new row; NaN where the data do not determine it."""
        _, eta, index = self._predictor(new, offset)
        return pd.Series(self._mean(eta), index, name="fit")

    @names_checked
    def intervals(
        self, new: Any = None, kind: str = "confidence", level: float = 0.95, *, offset: Any = None
    ) -> pd.DataFrame:
        """Intervals for the mean of each new row, made on the scale of the linear predictor."""
        if kind != "confidence":
            raise LmteachError(
                f'kind is "confidence", or for lm "prediction"; here it is {kind!r}.'
            )
        return self._intervals(*self._predictor(new, offset), level)

    def _intervals(
        self, X: Matrix, eta: Vector, index: pd.Index, level: float, noise: Any = 0
    ) -> pd.DataFrame:
        se = np.sqrt(self._scale * (self._information.variances(X) + noise))
        reach = critical_value(level, self._df) * se
        ends = self._ends(eta, reach)
        return pd.DataFrame({"fit": self._mean(eta), "lower": ends[0], "upper": ends[1]}, index)

    def _ends(self, eta: Vector, reach: Vector) -> tuple[Vector, Vector]:
        """The means at the two ends of an interval for the linear predictor."""
        return eta - reach, eta + reach


class Regression(Predictor):
    """A fit by least squares, weighted or reweighted, which has a hat matrix."""

    @property
    def _influence(self) -> Influence:
        raise NotImplementedError

    @property
    def leverage(self) -> pd.Series:
        """h_ii, the diagonal of the hat matrix."""
        return self._by_row(self._influence.leverage, "leverage")

    @property
    def standardized_residuals(self) -> pd.Series:
        """Each residual over its estimated standard deviation."""
        return self._by_row(self._influence.standardized, "standardized")

    @property
    def studentized_residuals(self) -> pd.Series:
        """Each residual judged by the fit to all the other rows."""
        return self._by_row(self._influence.studentized, "studentized")

    @property
    def cooks_distance(self) -> pd.Series:
        """How far the fit moves when each row is left out."""
        return self._by_row(self._influence.cooks_distance, "cooks_distance")

    def _pinned_note(self) -> Iterator[str]:
        if self.df_residual and (pinned := self._influence.leverage == 1).any():
            yield (
                f"The leverage is 1 in {rows_named(self._model.rows.index, pinned)}: the fit "
                f"passes through such a point whatever its y, so its scaled residuals and Cook's "
                f"distance are NaN."
            )
