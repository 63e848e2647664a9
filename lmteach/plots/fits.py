"""What the plots need from a fit beyond its public numbers."""

from typing import Any, NamedTuple

import numpy as np

from ..errors import LmteachError
from ..linear import LinearFit
from ..linear.covariance import Dense
from ..linear.fit import Fit

NO_SCALE = (
    "The fit passes through every point, so nothing is left to judge the size of a residual by."
)


class Whitened(NamedTuple):
    """A fit as ordinary least squares on U, where (U′U)⁻ = TT′."""

    U: np.ndarray
    T: np.ndarray
    beta: np.ndarray
    residuals: np.ndarray
    adjective: str


def whitened(fit: LinearFit) -> Whitened:
    """The model with equal, uncorrelated errors that the fit amounts to."""
    solved = fit._symmetric
    adjective = "" if fit._model.weights is None else "weighted"
    if isinstance(fit._covariance, Dense):
        adjective = "whitened"
    return Whitened(solved.X, fit._information.T, solved.beta, solved.residuals, adjective)


def fitted(fit: Any) -> np.ndarray:
    """The fitted values, made equal if they differ only by rounding, as under y ~ 1."""
    mu = fit.fitted.to_numpy()
    level = np.ptp(mu) < 1e-13 * np.abs(fit.y.to_numpy()).max()
    return np.full(len(mu), mu[0]) if level else mu


def has_offset_beside(fit: Fit) -> bool:
    """Whether the fit was given offset=, rather than offset() in its formula."""
    return "offset" in fit._model.beside


def require(fit: Any, plot: str, *needs: str) -> None:
    """Refuse what is no fit, or a fit that lacks what the plot shows."""
    if not isinstance(fit, Fit):
        raise LmteachError(f"{plot} needs a fit from lt.lm or lt.glm, not a {type(fit).__name__}.")
    for need in needs:
        if not hasattr(type(fit), need):
            raise LmteachError(
                f"{plot} is drawn from fit.{need}, which this kind of fit does not have. "
                "fit.plot() draws the panels that suit it."
            )
