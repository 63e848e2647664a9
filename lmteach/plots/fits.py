"""What the plots need from a fit beyond its public numbers."""

from typing import Any

import numpy as np

from ..errors import LmteachError
from ..linear import LinearFit, lm
from ..linear.fit import Fit

NO_SCALE = "The fit passes through every point, so the residuals have no scale."


def whitened(fit: LinearFit) -> tuple[LinearFit, str]:
    """The fit with equal, uncorrelated errors that this one amounts to, and a word for it."""
    if fit.G is None and (fit.weights == 1).all():
        return fit, ""
    Z, U = fit.whitened()
    return lm(X=U.to_numpy(), y=Z.to_numpy()), "weighted" if fit.G is None else "whitened"


def fitted(fit: Any) -> np.ndarray:
    """The fitted values, made equal if they differ only by rounding, as under y ~ 1."""
    mu = fit.fitted.to_numpy()
    level = np.ptp(mu) < 1e-13 * np.abs(fit.y.to_numpy()).max()
    return np.full(len(mu), mu[0]) if level else mu


def is_multinomial(fit: Fit) -> bool:
    return hasattr(type(fit), "levels")


def has_distribution(fit: Any) -> bool:
    """Whether the fit is a GLM that has quantile residuals, as a quasi family does not."""
    return not isinstance(fit, LinearFit) and (is_multinomial(fit) or bool(fit.family.log_density))


def is_count(fit: Any) -> bool:
    """Whether the fit gives a probability to each of 0, 1, 2, ..."""
    if is_multinomial(fit) or not has_distribution(fit):
        return False
    low, high = fit.family.mean_range
    if fit.family.estimates_dispersion or (fit.trials != 1).any():  # then y is a rate
        return False
    return fit.family.discrete and low >= 0 and high > 1


def repeats(fit: Any) -> np.ndarray:
    """How many observations each row stands for. Other weights are precisions, or trials."""
    if is_multinomial(fit):
        return fit.weights.to_numpy()
    return np.ones(fit.n) if isinstance(fit, LinearFit) else fit.repeats.to_numpy()


def is_tabulated(fit: Any) -> bool:
    """Whether some rows stand for more observations than others."""
    return bool(np.ptp(repeats(fit)))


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
