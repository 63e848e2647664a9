"""What to say when a fit is asked for something by another package's name for it."""

from collections.abc import Collection
from difflib import get_close_matches

from ..text import listed

_ELSEWHERE = {
    "coef": "params coefficients coef_ intercept_ beta",
    "se": "bse stderr std_err",
    "coef / fit.se": "tvalues t_values",
    "cov": "cov_params vcov",
    "fitted": "fittedvalues fitted_values",
    "residuals": "resid",
    "n": "nobs",
    "df_residual": "df_resid",
    "loglik": "llf",
    "rss": "ssr sse deviance",
    "sigma2": "sigma scale mse mse_resid dispersion",
    "dispersion": "scale sigma2",
    "r_squared": "r2 score",
    "adjusted_r_squared": "rsquared_adj",
    "deviance": "rss r_squared rsquared",
    "leverage": "hatvalues get_influence",
    "intervals": "get_prediction",
    "estimate": "t_test",
    "test": "f_test wald_test",
}


def advice(name: str, offered: Collection[str]) -> str:
    """Where to find what was probably meant by `fit.name`, among the names that a fit offers."""
    if name == "summary":
        return "A fit displays as its summary: end the cell with it, or print(fit)."
    if name == "fit":
        return "lt.lm and lt.glm fit at once, so leave .fit() out."
    meant = [ours for ours, theirs in _ELSEWHERE.items() if name in theirs.split()]
    meant = [ours for ours in meant if ours.split()[0] in offered]
    if meant := meant or get_close_matches(name.lower(), offered, n=1, cutoff=0.8):
        return f"Did you mean fit.{meant[0]}?"
    return f"It has {listed(offered, 60)}."
