"""What the fits with one mean for each row share: generalized linear models, and Beta."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..design import Vector
from ..errors import LmteachWarning
from ..linear.equation import Equation, predictor
from ..linear.regression import Predictor
from ..text import tex
from .likelihood import GlmPoint
from .likelihood_fit import LikelihoodFit
from .quantile import quantile_residuals
from .response import Response


@dataclass(frozen=True, eq=False, repr=False)
class MeanFit(LikelihoodFit, Predictor):
    _response: Response

    @property
    def _y(self) -> Vector:
        return self._response.y

    @cached_property
    def _mu(self) -> Vector:
        return self._mean(self._solution.eta)

    @cached_property
    def _exact(self) -> Vector:
        """The rows whose means are on an edge of the range, in the limit or in fact."""
        return self._solution.eta == self._problem.ends

    @cached_property
    def _point(self) -> GlmPoint:
        return GlmPoint(self._problem, self._beta, self._solution.eta)

    @property
    def weights(self) -> pd.Series:
        """The prior weight of each row, which for a binomial includes its trials."""
        return self._by_row(self._response.weights)

    @property
    def trials(self) -> pd.Series:
        """What y is a proportion or a rate of: the trials, or the exposure. Otherwise ones."""
        return self._by_row(self._response.trials, "trials")

    @property
    def repeats(self) -> pd.Series:
        """How many observations each row stands for. Other weights are precisions, or trials."""
        response = self._response
        if self.family.estimates_dispersion:
            return self._by_row(np.ones(self.n), "repeats")
        outcomes = self._model.y.ndim == 1 and np.isin(response.y, (0, 1)).all()
        return self._by_row(response.weights / (1 if outcomes else response.trials), "repeats")

    @property
    def mean_name(self) -> str:
        """What the fitted values are the mean of."""
        if self._model.y.ndim == 2:
            return "proportion of successes"
        return f"P({self._response.success})" if self._response.success else self.design.response

    @property
    def linear_predictor(self) -> pd.Series:
        """η = Xβ̂ + offset."""
        return self._by_row(self._solution.eta, "eta")

    @cached_property
    @np.errstate(all="ignore")
    def _pearson(self) -> Vector:
        y, mu, sign = self._point.mirrored
        scaled = sign * (y - mu) * np.sqrt(self._response.weights / self.family.variance(mu))
        return np.where(self._exact | (y == mu), 0.0, scaled)

    @cached_property
    @np.errstate(all="ignore")
    def _signed_roots(self) -> Vector:
        roots = np.sqrt(np.maximum(self._point.unit_deviances, 0))
        return np.where(self._exact, 0.0, np.sign(self._pearson) * roots)

    @property
    def pearson_residuals(self) -> pd.Series:
        """(y − μ̂) / √(V(μ̂) / w)."""
        return self._by_row(self._pearson, "pearson")

    @property
    def deviance_residuals(self) -> pd.Series:
        """The signed square root of each row's share of the deviance."""
        return self._by_row(self._signed_roots, "deviance")

    def _phi(self, dispersion: float) -> Vector:
        """Each row's a(φ). Without a dispersion, weights other than trials are repeats."""
        if self.family.estimates_dispersion:
            return dispersion / self._response.weights
        return 1 / self._response.trials

    def quantile_residuals(self, seed: Any = None) -> pd.Series:
        """Φ⁻¹(F(y)): standard normal if the model is right. For counts they are randomized."""
        scores = quantile_residuals(
            self.family, self._y, self._mu, self._phi(self.dispersion), seed
        )
        return self._by_row(scores, "quantile")

    @np.errstate(all="ignore")
    def _mean(self, eta: Vector) -> Vector:
        low, high = self._problem.eta_range
        inside = np.clip(eta, low, high)
        beyond = np.abs(eta - inside) > 1e-9 * np.abs(self._beta).max()
        if beyond.any():
            warnings.warn(
                f"With {self.link}, {beyond.sum()} of the new rows would have a mean outside the "
                f"range of {self.family}, so the prediction there is NaN.",
                LmteachWarning,
                stacklevel=5,
            )
        return np.where(beyond, np.nan, self.link.inverse(inside))

    def _ends(self, eta: Vector, reach: Vector) -> tuple[Vector, Vector]:
        low, high = self._problem.eta_range
        reach = np.where((low < eta) & (eta < high), reach, np.nan)
        a, b = (self._mean(np.clip(eta + sign * reach, low, high)) for sign in (-1, 1))
        return np.minimum(a, b), np.maximum(a, b)

    def _limits(self, X: Any) -> Vector:
        limits, runaway = np.full(len(X), np.nan), self._solution.runaway
        if runaway is not None and (known := self._columns.in_row_space(X)).any():
            limits[known] = runaway.limits(X[known])
        return limits

    def equation(self, estimates: bool = False) -> Equation:
        """The distribution and the link, typeset. There is no error term to add."""
        mu = r"\hat\mu_i" if estimates else r"\mu_i"
        right = predictor(self._model, self._shown if estimates else None)
        return Equation([self._distribution(), f"{self.link.tex.replace('#', mu)} &= {right}"])

    def _distribution(self) -> str:
        """The first line of the equation. Where y is a proportion or a rate, so is μ."""
        family, y = self.family, tex(self.design.response)
        law = family.tex or rf"{tex(family.name)}(\text{{mean }} \mu_i)"
        if (self._response.trials == 1).all():
            law = law.replace(r"\text{Binomial}(n_i, ", r"\text{Bernoulli}(").replace(" / n_i", "")
        elif self._model.y.ndim == 1:
            y = rf"n_i \times {y}"
            law = law.replace(r"\text{Poisson}(", r"\text{Poisson}(n_i ")
        if self._model.y.ndim == 2:
            y = r"\text{successes}" if family.log_density else r"\text{proportion}"
        if family.estimates_dispersion and self._model.weights is not None:
            law = law.replace(r"\phi", r"(\phi / w_i)")
        return rf"{y}_i &\sim {law}"

    def _title(self) -> str:
        name = self.family.name.replace("_", " ").replace("gaussian", "Gaussian")
        return f"{name[:1].upper()}{name[1:]} model, {self.link.name} link"
