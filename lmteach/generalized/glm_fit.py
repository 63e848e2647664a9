"""A fitted generalized linear model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..design.table import rows_named
from ..linear.factorization import EASY, Factor
from ..linear.influence import Influence, settled
from ..linear.regression import Regression
from ..text import number
from .mean_fit import MeanFit
from .solution import Solution, solve


@dataclass(frozen=True, eq=False, repr=False)
class GlmFit(MeanFit, Regression):
    """Its leverage and other diagnostics are those of the last weighted regression of IRLS."""

    def _solve(self, problem: Any, quick: bool = True) -> Solution:
        return solve(problem, quick=quick)

    @cached_property
    def _columns(self) -> Factor:
        easy = self._information.full_rank and self._information.condition <= EASY
        return self._information if easy else super()._columns

    @cached_property
    def _perfect(self) -> bool:
        return bool(self._pearson @ self._pearson <= 1e-16 * self._problem.unit)

    @cached_property
    def dispersion(self) -> float:
        """φ: 1 where the family fixes it, and else Pearson's X² over its degrees of freedom."""
        if not self.family.estimates_dispersion:
            return 1.0
        squares = 0.0 if self._perfect else float(self._pearson @ self._pearson)
        return squares / self.df_residual if self.df_residual else np.nan

    @property
    def _scale(self) -> float:
        return self.dispersion if self._solution.on_edge is None else np.nan

    @property
    def _df(self) -> float:
        return self.df_residual if self.family.estimates_dispersion else np.inf

    @property
    def _n_parameters(self) -> int:
        return self.rank + self.family.estimates_dispersion

    @cached_property
    @np.errstate(all="ignore")
    def loglik(self) -> float:
        """The log-likelihood, with any dispersion taken as deviance / n; NaN for quasi families."""
        family, response = self.family, self._response
        if family.log_density is None or (family.estimates_dispersion and self._perfect):
            return np.nan
        y, mu, _ = self._point.mirrored
        terms = np.where(
            self._exact, 0, family.log_density(y, mu, self._phi(self.deviance / self.n))
        )
        repeats = 1 if family.estimates_dispersion else response.weights / response.trials
        return float(np.sum(repeats * terms))

    @cached_property
    @np.errstate(all="ignore")
    def _influence(self) -> Influence:
        leverage = self._point.weights * self._information.variances(self._model.X)
        leverage[self._exact | (self._solution.on_edge is not None)] = np.nan
        estimated = self.family.estimates_dispersion
        return Influence(
            settled(leverage),
            self._signed_roots,
            self._pearson,
            self.dispersion,
            self.rank,
            estimated,
        )

    def _facts(self) -> list[str]:
        facts = super()._facts()
        if self.family.estimates_dispersion:
            facts.append(f"Dispersion {number(self.dispersion)}, from the Pearson residuals")
        return facts

    def _notes(self) -> Iterator[str]:
        yield from super()._notes()
        yield from self._pinned_note()
        index, on_edge = self._model.rows.index, self._solution.on_edge
        if self._response.success:
            yield f"The mean is the probability of success: that {self._response.success}."
        successes = self._y * self._response.trials
        if (
            self.family.name == "binomial"
            and (odd := abs(successes - successes.round()) > 0.1).any()
        ):
            yield (
                f"The proportion times its trials is not a whole number in "
                f"{rows_named(index, odd)}. Check that the weights are the numbers of trials."
            )
        if self._solution.runaway is not None:
            separated = rows_named(index, np.isinf(self._solution.eta))
            yield from self._runaway_note(f"it keeps rising as the fit closes on y in {separated}")
        if on_edge is not None:
            yield (
                f"The maximum is on the edge of the range of means, the boundary being reached in "
                f"{rows_named(index, on_edge)}. The likelihood is not flat there, so there are no "
                f'standard errors or Wald tests. Use conf_int(method="profile"), or another link.'
            )
        if self.family.estimates_dispersion and self._perfect:
            yield "The fit is perfect, so it says nothing of the dispersion and there are no tests."
        yield from self._overdispersion()

    def _overdispersion(self) -> Iterator[str]:
        grouped = self.family.name == "binomial" and (
            self._model.y.ndim == 2 or (self._y % 1).any()
        )
        if not (grouped or self.family.name == "poisson"):
            return
        response = self._response
        df = np.sum(response.weights / response.trials) - self.rank
        squares = self._pearson @ self._pearson
        if df > 0 and squares > 1.5 * df and special.chdtrc(df, squares) < 0.001:
            mend = '"quasibinomial"' if grouped else '"negative_binomial" or "quasipoisson"'
            yield (
                f"The counts are overdispersed: they vary {number(squares / df, 3)} times as much "
                f"as {self.family} allows, so these standard errors are too small. "
                f"Look for a missing term, or use family={mend}."
            )
