"""The linear model: E(Y) = Xβ and V(Y) = σ²G."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.showing import as_typed
from ..design import Matrix, Vector
from ..design.arguments import names_checked
from ..design.limits import check_square
from ..errors import LmteachError
from ..text import number, tex
from .anova import anova_table, extra_squares, refuse_empty_cells
from .covariance import Dense, Diagonal
from .equation import Equation, predictor, tex_number
from .factorization import Factor
from .inference import Test, f_test, ratio
from .influence import Influence, settled
from .least_squares import LeastSquares, least_squares
from .regression import Regression
from .simulation import Simulation, simulate
from .solutions import Solutions


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit(Regression):
    """A fitted linear model.

    With weights or G, `fitted` and `residuals` are on the scale of y, while `rss`, the hat
    matrix and the diagnostics are those of the whitened model that `whitened()` gives.
    """

    _covariance: Diagonal | Dense
    _target: Vector  # y less the offset
    _solved: LeastSquares  # of the whitened model

    @property
    def _beta(self) -> Vector:
        return self._solved.beta

    @property
    def _columns(self) -> Factor:
        return self._solved.factor

    @property
    def _information(self) -> Factor:
        return self._solved.polished

    @property
    def _scale(self) -> float:
        return self.sigma2

    @property
    def _df(self) -> float:
        return self.df_residual

    @property
    def _n_parameters(self) -> int:
        return self.rank + 1

    @property
    def _y(self) -> Vector:
        return np.asarray(self._model.y, float)

    @cached_property
    def _e(self) -> Vector:
        return self._covariance.unwhiten(self._solved.residuals)

    @property
    def _mu(self) -> Vector:
        return self._y - self._e

    @property
    def residuals(self) -> pd.Series:
        """y − fitted."""
        return self._by_row(self._e, "residual")

    @property
    def G(self) -> pd.DataFrame | None:
        """The G that was given, on the fitted rows; else None."""
        if isinstance(self._covariance, Diagonal):
            return None
        index = self._model.rows.index
        return pd.DataFrame(self._covariance.G, index, index, copy=True)

    @property
    def rss(self) -> float:
        """The residual sum of squares, e′G⁻¹e."""
        return self._solved.rss

    @property
    def sigma2(self) -> float:
        """σ̂² = RSS / (n − rank)."""
        return self.rss / self.df_residual if self.df_residual else np.nan

    @property
    def loglik(self) -> float:
        """The normal log-likelihood at its maximum; NaN for a perfect fit, which has none."""
        spread = np.log(2 * np.pi * self.rss / self.n) if self.rss else np.nan
        return float(-(self.n * (spread + 1) + self._covariance.log_determinant) / 2)

    @cached_property
    def _centred(self) -> bool:
        """Whether the constant lies in the column space of X."""
        if self.design.intercept:
            return True
        ones = self._covariance.whiten(np.ones(self.n))
        return least_squares(self._solved.X, ones, self._columns).rss < 1e-20 * (ones @ ones)

    @cached_property
    def _explained(self) -> float:
        """The sum of squares of the fitted values, about their mean if `_centred`."""
        whiten = self._covariance.whiten
        null = whiten(self._target)
        if self._centred:
            null = least_squares(whiten(np.ones((self.n, 1))), null, small=0).residuals
        return (
            float(np.sum((null - self._solved.residuals) ** 2))
            if self.rank > self._centred
            else 0.0
        )

    @property
    def r_squared(self) -> float:
        """1 − RSS/TSS; about the mean whenever the constant lies in the column space."""
        return float(ratio(self._explained, self._explained + self.rss))

    @property
    def adjusted_r_squared(self) -> float:
        """R² with each sum of squares divided by its degrees of freedom."""
        return float(1 - (1 - self.r_squared) * ratio(self.n - self._centred, self.df_residual))

    @cached_property
    def solutions(self) -> Solutions:
        """The whole set of solutions of the normal equations."""
        return Solutions(self._beta, self._columns, self.design.labels)

    @cached_property
    def _symmetric(self) -> LeastSquares:
        """The fit as whitened by G^(−1/2), whose rows are what the diagnostics describe."""
        if isinstance(self._covariance, Diagonal):
            return self._solved
        whiten = self._covariance.whiten_symmetrically
        return LeastSquares(whiten(self._model.X), self._beta, whiten(self._e), self._columns)

    def whitened(self) -> tuple[pd.Series, pd.DataFrame]:
        """Z = G^(−1/2) y and U = G^(−1/2) X, by the symmetric positive definite root."""
        Z = self._by_row(self._covariance.whiten_symmetrically(self._target), "Z")
        return Z, as_typed(pd.DataFrame(self._symmetric.X, Z.index, self._labels, copy=True))

    @property
    def hat_matrix(self) -> pd.DataFrame:
        """H, the projection on the column space, which turns y into the fitted values."""
        check_square(
            self.n, "The hat matrix", "fit.leverage is its diagonal, fit.hat_row(i) a row."
        )
        Q, index = self._symmetric.basis, self._model.rows.index
        return pd.DataFrame(Q @ Q.T, index, index, copy=False)

    def hat_row(self, i: int) -> Vector:
        """The row of H in position i: the weight of each y in that fitted value."""
        if not (isinstance(i, int | np.integer) and -self.n <= i < self.n):
            raise LmteachError(f"i is a row's position, from 0 to {self.n - 1}, not {i!r}.")
        return self._symmetric.basis @ self._symmetric.basis[i]

    @cached_property
    def _influence(self) -> Influence:
        e = self._symmetric.residuals
        return Influence(settled(self._symmetric.leverage), e, e, self.sigma2, self.rank, True)

    @names_checked
    def intervals(
        self,
        new: Any = None,
        kind: str = "confidence",
        level: float = 0.95,
        *,
        weights: Any = None,
        offset: Any = None,
    ) -> pd.DataFrame:
        """Intervals for the mean of each new row, or with kind="prediction" for a new y."""
        if kind != "prediction":
            return super().intervals(new, kind, level, offset=offset)
        X, eta, index = self._predictor(new, offset)
        if isinstance(self._covariance, Dense):
            raise LmteachError(
                "A prediction interval needs the new row's variance and its covariance with the "
                'fitted rows, and G holds neither. kind="confidence" gives one for its mean.'
            )
        if new is None and weights is None:
            weights = self.weights
        w = self._model.new_beside("weights", new, index, weights)
        if w is not None and (w <= 0).any():
            raise LmteachError("A new row's weight is its precision, so it must be positive.")
        return self._intervals(X, eta, index, level, 1 if w is None else 1 / w)

    def anova(self, type: int = 1) -> pd.DataFrame:
        """Each term's sum of squares, given those before it (type 1), those that do not
        contain it (type 2), or all the others under sum coding (type 3)."""
        if isinstance(type, Regression):
            raise LmteachError("To test one fit against another, write lt.compare(small, large).")
        if type not in (1, 2, 3):
            raise LmteachError(f"The type of an ANOVA is 1, 2 or 3, not {type!r}.")
        model, solved = self._model, self._solved
        if type == 3 and self.design.levels:
            refuse_empty_cells(model)
            model = model.recoded("sum")
            whiten = self._covariance.whiten
            solved = least_squares(whiten(model.X), whiten(self._target))
        return anova_table(extra_squares(model.design, solved, type), self.rss, self.df_residual)

    def simulate(
        self,
        n: int,
        seed: Any = None,
        *,
        errors: Callable[[np.random.Generator, tuple[int, int]], Matrix] | None = None,
    ) -> Simulation:
        """Refit n responses drawn from the fitted model, all in one step.

        `errors(rng, shape)` draws errors of mean 0 and variance 1; they are normal by default.
        """
        return simulate(self._solved, self.coef, self.sigma2, n, seed, errors)

    def equation(self, estimates: bool = False) -> Equation:
        """The model typeset, in symbols or with its estimates."""
        y = tex(self.design.response)
        if isinstance(self._covariance, Dense):
            shape = r"V(\varepsilon) &= \sigma^2 G"
        else:
            shape = r"V(\varepsilon_i) &= \sigma^2" + " / w_i" * (self._model.weights is not None)
        if not estimates:
            mean = rf"{y}_i &= {predictor(self._model, None)} + \varepsilon_i"
            return Equation([mean, rf"E(\varepsilon_i) &= 0, \quad {shape.replace('&', '')}"])
        lines = [rf"\hat{{E}}({y}_i) &= {predictor(self._model, self._shown)}"]
        return Equation(
            lines + [rf"\hat\sigma^2 &= {tex_number(self.sigma2)}"] * (self.df_residual > 0)
        )

    def _against(self, small: Any) -> Test:
        probe = np.cos(np.arange(self.n))  # any vector that two different G would treat differently
        if not np.allclose(
            small._covariance.whiten(probe), self._covariance.whiten(probe), 1e-10, 0
        ):
            raise LmteachError("The fits assume different G, so their RSS are on different scales.")
        extra = float(np.sum((small._solved.residuals - self._solved.residuals) ** 2))
        return f_test(extra, self.rank - small.rank, self.sigma2, self.df_residual)

    def _title(self) -> str:
        if isinstance(self._covariance, Dense):
            return "Linear model with known G"
        return "Linear model" if self._model.weights is None else "Weighted linear model"

    def _facts(self) -> list[str]:
        name = "R²" if self._centred else "R² about zero (there is no constant)"
        sd = number(np.sqrt(self.sigma2))
        facts = [f"Residual standard deviation {sd}, {name} {number(self.r_squared)}"]
        if (df := self.rank - self._centred) and self.rss:
            test = f_test(self._explained, df, self.sigma2, self.df_residual)
            facts.append(f"All terms together: {test}")
        return facts

    def _notes(self) -> Iterator[str]:
        yield from super()._notes()
        if isinstance(self._covariance, Dense):
            yield (
                "Fitted values and residuals are on the scale of y. RSS, R², leverage and the "
                "other diagnostics describe the whitened model, which fit.whitened() gives."
            )
        else:
            yield from self._pinned_note()  # with G, the leverages would cost a root of it
        if not self.df_residual:
            yield (
                "The rank equals the number of rows, so the fit is perfect whatever y is. "
                "Every leverage is 1, nothing is left to estimate σ² from, and there are no tests."
            )
        elif not self.rss:
            yield (
                "The fit is perfect to within rounding, so σ² is estimated as 0 and there are "
                "no tests or scaled residuals. Was the response computed from the other columns?"
            )
