"""What every fit by maximum likelihood offers: deviances, their tests, and profile intervals."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.showing import WithBlanks, as_typed
from ..design import Vector
from ..design.arguments import names_checked
from ..design.table import level_name
from ..errors import LmteachError
from ..linear.factorization import Factor, factorize
from ..linear.fit import Fit
from ..linear.inference import Test, chi_squared_test, critical_value, f_test
from ..text import listed, number
from .irls import Pass
from .profile import profile_limits
from .solution import Solution


@dataclass(frozen=True, eq=False, repr=False)
class Iteration:
    """One pass of IRLS: the β it began from, and the weighted regression that it then fitted."""

    beta: pd.Series
    deviance: float
    _problem: Any = field(repr=False)
    _parameters: Vector = field(repr=False)

    @property
    def weights(self) -> Vector:
        with np.errstate(all="ignore"):
            return self._problem.at(self._parameters).weights

    @property
    def working_response(self) -> Vector:
        with np.errstate(all="ignore"):
            return self._problem.at(self._parameters).working_response

    def __repr__(self) -> str:
        return f"deviance {self.deviance:.6f} at β = ({', '.join(map(number, self.beta))})"


@dataclass(frozen=True, eq=False, repr=False)
class LikelihoodFit(Fit):
    _problem: Any
    _solution: Solution

    def _solve(self, problem: Any, quick: bool = True) -> Solution:
        """Fit a problem of this fit's kind; unless `quick`, by IRLS alone."""
        raise NotImplementedError

    @property
    def family(self) -> Any:
        """The family, with any parameter of its own at the estimate."""
        return self._problem.family

    @property
    def link(self) -> Any:
        return self._problem.link

    @property
    def _beta(self) -> Vector:
        return self._solution.beta

    @property
    def _information(self) -> Factor:
        return self._solution.information

    @cached_property
    def _columns(self) -> Factor:
        return factorize(self._model.X)

    @property
    def _per_column(self) -> int:
        """How many coefficients each column of X has."""
        return 1

    @property
    def dispersion(self) -> float:
        """φ in Var Y = φ V(μ) / w."""
        return 1.0

    @property
    def deviance(self) -> float:
        """Twice the log-likelihood lost against a perfect fit, before dividing by φ."""
        return self._solution.deviance

    def _first(self, count: int) -> float:
        """The deviance of the model with only the first `count` columns of X."""
        X = self._model.X
        try:
            return self._solve(
                replace(self._problem, X=X[:, :count] if count else 0 * X[:, :1])
            ).deviance
        except LmteachError:  # so small a model may have no valid means
            return np.nan

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with only the intercept, if there is one, and the offset."""
        return self._first(int(self.design.intercept))

    @cached_property
    def _path(self) -> tuple[Pass, ...]:
        found = self._solution
        return (self._solve(self._problem, quick=False) if found.by_shortcut else found).path

    @property
    def history(self) -> list[Iteration]:
        """The passes of IRLS, each with beta, deviance, weights and working_response."""
        count = len(self._names)
        return [
            Iteration(
                pd.Series(p.beta[:count], self._names, copy=True), p.deviance, self._problem, p.beta
            )
            for p in self._path
        ]

    def _test(self, fall: float, df: int) -> Test:
        if self._df < np.inf:
            return f_test(max(fall, 0.0), df, self.dispersion, self.df_residual)
        return chi_squared_test("Likelihood ratio", max(fall, 0.0), df, self.df_residual)

    def anova(self, type: int = 1) -> pd.DataFrame:
        """The analysis of deviance: what each term takes off, added in order."""
        if type != 1:
            raise LmteachError(
                "An analysis of deviance adds the terms in order. To test a term given all the "
                "others, fit the model without it and write lt.compare(small, large)."
            )
        X, start = self._model.X, int(self.design.intercept)
        terms = list(self.design.terms.items())[start:]
        rank, deviance, rows = start, self.null_deviance, []
        for _, columns in terms:
            count = columns[-1] + 1
            new_rank = count if self._columns.full_rank else factorize(X[:, :count]).rank
            new = (
                deviance
                if new_rank == rank
                else self.deviance
                if count == X.shape[1]
                else self._first(count)
            )
            test = self._test(deviance - new, (new_rank - rank) * self._per_column)
            rows.append((test.df, max(deviance - new, 0.0), test.p_value))
            rank, deviance = new_rank, new
        rows.append((self.df_residual, self.deviance, np.nan))
        return WithBlanks(rows, [*dict(terms), "Residual"], ["df", "deviance", "p"])

    def _against(self, small: Any) -> Test:
        if small.link.name != self.link.name:
            raise LmteachError(f"A fit with {small.link} is not nested in one with {self.link}.")
        return self._within(small)

    def _within(self, small: Any) -> Test:
        if (small.family.name, self.family.name) == ("negative_binomial", "poisson"):
            raise LmteachError(
                "The Poisson is the negative binomial with k = ∞, so it is the smaller model. "
                "Write compare(poisson, negative_binomial)."
            )
        probe = np.array([0.3, 1.7])
        if small.family.name != self.family.name or not np.allclose(
            small.family.variance(probe), self.family.variance(probe), equal_nan=True
        ):
            raise LmteachError(
                f"The fits assume different distributions ({small.family} and {self.family}, with "
                f"any constants given), so neither is nested in the other. Compare their AIC."
            )
        return self._test(
            small.deviance - self.deviance, (self.rank - small.rank) * self._per_column
        )

    @names_checked
    def conf_int(self, level: float = 0.95, method: str = "wald") -> pd.DataFrame:
        """Wald intervals, or with method="profile" those of the profile likelihood."""
        if method not in ("wald", "profile"):
            raise LmteachError(f'method is "wald" or "profile", not {method!r}.')
        if method == "wald":
            return super().conf_int(level)
        scale = self.dispersion if self._df < np.inf else 1.0
        reach = scale * critical_value(level, np.inf) ** 2
        limits = np.full((len(self._names), 2), np.nan)
        for j in np.flatnonzero(np.tile(self._columns.estimable, self._per_column) & (reach > 0)):
            limits[j] = profile_limits(self._problem, self._solve, self._solution, int(j), reach)
        return as_typed(pd.DataFrame(limits, self._names, ["lower", "upper"]))

    @np.errstate(over="ignore")
    def ratios(self, level: float = 0.95, method: str = "wald") -> pd.DataFrame:
        """exp(β) with its interval: odds ratios under the logit, ratios of means under the log."""
        if self.link.name not in ("log", "logit"):
            raise LmteachError(
                f"exp(β) is a ratio only under a log or logit link, not {self.link}."
            )
        table = self.conf_int(level, method)
        table.insert(0, "odds_ratio" if self.link.name == "logit" else "ratio", self._coef)
        is_intercept = table.index.get_level_values(-1) == self.design.labels[0]
        return np.exp(table[~(is_intercept & self.design.intercept)])

    def _runaway_note(self, what: str) -> Iterator[str]:
        if self._solution.runaway is None:
            return
        lost = np.tile(self._columns.estimable, self._per_column) & ~self._information.estimable
        names = [
            " for ".join(map(level_name, n[::-1])) if isinstance(n, tuple) else n
            for n in self._names[lost]
        ]
        yield (
            f"The likelihood has no finite maximum (separation): {what}. So "
            f"{listed(names, 12) or 'some coefficients'} would run off to infinity, and NaN is "
            f"shown. The deviance is the limiting one, so lt.compare still gives a test, and "
            f'conf_int(method="profile") a one-sided interval.'
        )

    def _facts(self) -> list[str]:
        """A null model with no valid means has no deviance, and a quasi family no AIC."""
        facts = [f"Deviance {number(round(self.deviance, 10))}"]
        if not np.isnan(self.null_deviance):
            facts.append(f"null deviance {number(round(self.null_deviance, 10))}")
        if not np.isnan(self.aic):
            facts.append(f"AIC {number(self.aic, 5)}")
        return [", ".join(facts)]
