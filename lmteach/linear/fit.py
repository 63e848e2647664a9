"""What every fit offers, whatever was fitted."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..data.showing import as_typed
from ..design import Design, Model, Vector
from ..design.arguments import names_checked
from ..design.limits import check_square
from ..design.table import level_name, rows_named
from ..errors import LmteachWarning
from ..text import counted, number
from .display import Summary
from .factorization import Factor
from .habits import advice
from .inference import Test, critical_value, p_text, ratio, two_sided
from .notes import design_notes

_index = lru_cache(maxsize=64)(pd.Index)  # building one takes as long as a small fit


def warn_undetermined(index: pd.Index, unknown: Vector) -> None:
    """Say why some predictions are NaN."""
    if unknown.any():
        warnings.warn(
            f"The data do not determine the mean in {rows_named(index, unknown)}, so the "
            f"prediction is NaN: equally good solutions predict differently. See fit.notes.",
            LmteachWarning,
            stacklevel=5,
        )


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model. It never changes, and works out costly things when first asked.

    A kind of fit supplies the private members that raise NotImplementedError here.
    """

    _model: Model

    @property
    def _beta(self) -> Vector:
        """One solution, finite even where the coefficients are not determined."""
        raise NotImplementedError

    @property
    def _information(self) -> Factor:
        """The factor whose TT′, times `_scale`, is the covariance of `_beta`."""
        raise NotImplementedError

    @property
    def _columns(self) -> Factor:
        """The factor of X itself, which says what the design can determine."""
        raise NotImplementedError

    @property
    def _scale(self) -> float:
        return 1.0

    @property
    def _df(self) -> float:
        """The degrees of freedom of Wald tests: infinite when they use z."""
        return np.inf

    @property
    def _n_parameters(self) -> int:
        raise NotImplementedError

    @property
    def loglik(self) -> float:
        """The maximum of the log-likelihood."""
        raise NotImplementedError

    def _title(self) -> str:
        raise NotImplementedError

    def _facts(self) -> list[str]:
        raise NotImplementedError

    def _against(self, small: Any) -> Test:
        """The test of a fit nested in this one, and made by the same function."""
        raise NotImplementedError

    def _notes(self) -> Iterator[str]:
        yield from self._model.rows.notes
        yield from design_notes(self._model, self._columns)

    @property
    def design(self) -> Design:
        """The names of the response, terms and columns."""
        return self._model.design

    @property
    def n(self) -> int:
        """The number of rows fitted."""
        return len(self._model.X)

    @property
    def rank(self) -> int:
        """The rank of X."""
        return self._columns.rank

    @property
    def df_residual(self) -> int:
        """n − rank."""
        return self.n - self.rank

    @property
    def X(self) -> pd.DataFrame:
        """The design matrix, with labelled rows and columns."""
        return as_typed(
            pd.DataFrame(self._model.X, self._model.rows.index, self._labels, copy=True)
        )

    @property
    def data(self) -> pd.DataFrame:
        """The fitted rows of the columns that the model uses."""
        if self.design.formula is None:
            return self.X.assign(**{self.design.response: self.y})  # type: ignore[attr-defined]
        table = pd.DataFrame(dict(self._model.columns), self._model.rows.index, copy=True)
        return as_typed(table, chain(*self.design.levels.values()))

    @property
    def weights(self) -> pd.Series:
        """The prior weight of each row."""
        return self._by_row(np.ones(self.n) if self._model.weights is None else self._model.weights)

    @property
    def offset(self) -> pd.Series:
        """The known part of each row's linear predictor; zeros if there is none."""
        return self._by_row(self._model.offset_or_zero, "offset")

    @property
    def takes_offset(self) -> bool:
        """Whether the fit was given offset=, so that `predict` may be too."""
        return "offset" in self._model.beside

    def rows(self, new: Any) -> pd.DataFrame:
        """The rows of X for new data."""
        return as_typed(pd.DataFrame(*self._model.new_X(new), self._labels, copy=True))

    @cached_property
    def _coef(self) -> Vector:
        return np.where(self._information.estimable, self._beta, np.nan)

    @cached_property
    def _se(self) -> Vector:
        se = np.sqrt(self._scale) * np.linalg.norm(self._information.T, axis=1)
        return np.where(self._information.estimable, se, np.nan)

    @property
    def coef(self) -> pd.Series:
        """The estimates; NaN for each that the data do not determine."""
        return self._by_coefficient(self._coef)

    @property
    def se(self) -> pd.Series:
        """The standard errors of `coef`."""
        return self._by_coefficient(self._se)

    @property
    def p_values(self) -> pd.Series:
        """Two-sided Wald tests that each coefficient is zero."""
        return self._by_coefficient(two_sided(ratio(self._coef, self._se), self._df))

    @property
    def cov(self) -> pd.DataFrame:
        """The estimated covariance matrix of `coef`."""
        check_square(len(self._beta), "The covariance matrix", "Use fit.se or fit.estimate(c).")
        T = np.where(self._information.estimable[:, None], self._information.T, np.nan)
        return as_typed(pd.DataFrame(self._scale * T @ T.T, self._names, self._names))

    @names_checked
    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals: the estimate, give or take so many standard errors."""
        reach = critical_value(level, self._df) * self._se
        ends = {"lower": self._coef - reach, "upper": self._coef + reach}
        return as_typed(pd.DataFrame(ends, self._names))

    @property
    def aic(self) -> float:
        """−2 log L + 2 × (the number of parameters estimated, any dispersion included)."""
        return -2 * self.loglik + 2 * self._n_parameters

    @property
    def notes(self) -> list[str]:
        """What must be known before the numbers are read."""
        return list(self._notes())

    @names_checked
    def plot(self, ax: Any = None) -> Any:
        """The diagnostic panels that suit this fit."""
        from ..plots import diagnostics

        return diagnostics(self, ax)

    @cached_property
    def _labels(self) -> pd.Index:
        return _index(self.design.labels).view()

    @property
    def _names(self) -> pd.Index:
        """The names of the entries of `_beta`."""
        return self._labels

    def _by_coefficient(self, values: Vector) -> pd.Series:
        return pd.Series(values, self._labels, copy=True)

    def _by_row(self, values: Vector, name: str | None = None) -> pd.Series:
        return pd.Series(values, self._model.rows.index, name=name, copy=True)

    @cached_property
    def _shown(self) -> Vector:
        """The estimates, with what is only rounding error shown as 0."""
        size = np.abs(self._beta * self._information.lengths)
        noise = (size < 1e-13 * size.max()) & ~(
            np.abs(self._coef) > 1e-6 * np.where(self._se > 0, self._se, np.inf)
        )
        return np.where(noise, 0 * self._coef, self._coef) + 0.0

    def _summary(self) -> Summary:
        statistic = ratio(self._shown, self._se)
        numbers = np.column_stack([self._shown, self._se, Fit.conf_int(self), statistic])
        letter = "z" if self._df == np.inf else "t"
        table = [["", "estimate", "std. error", "95% from", "to", letter, "p"]]
        for name, row, p in zip(self._names, numbers, two_sided(statistic, self._df), strict=True):
            label = ": ".join(map(level_name, name)) if isinstance(name, tuple) else name
            table.append([label, *map(number, row[:-1]), number(row[-1], 3), p_text(p)])
        formula = self.design.formula
        return Summary(
            f"{self._title()}: {formula.text}" if formula else self._title(),
            f"{counted(self.n, 'row')}, rank {self.rank}, "
            f"{self.df_residual:,} residual degrees of freedom",
            table, self._facts(), self.notes,
        )  # fmt: skip

    if not TYPE_CHECKING:  # or a type checker would accept every name

        def __getattr__(self, name: str) -> Any:
            offered = [known for known in dir(self) if not known.startswith("_")]
            if name.startswith("_") or name in offered:  # not a slip: let the real error through
                return object.__getattribute__(self, name)
            raise AttributeError(f"This fit has no {name!r}. {advice(name, offered)}")

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()
