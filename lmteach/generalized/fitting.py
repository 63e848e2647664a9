"""`glm`: from its arguments to the kind of fit that the family calls for."""

from typing import Any

import numpy as np

from ..design import specify
from ..design.arguments import floats, names_checked
from ..errors import LmteachError
from ..text import listed
from . import families
from .beta import fit_beta
from .families import FAMILIES, Family
from .glm_fit import GlmFit
from .likelihood import Problem
from .links import Link, link_named
from .multinomial_fit import fit_multinomial
from .negative_binomial import fit_negative_binomial
from .response import response_of
from .solution import solve

NAMES = (*FAMILIES, "negative_binomial", "beta", "multinomial")


@names_checked
def glm(
    formula: str | None = None,
    data: Any = None,
    family: str | Family = "gaussian",
    link: str | Link | None = None,
    *,
    X: Any = None,
    y: Any = None,
    weights: Any = None,
    offset: Any = None,
    coding: str = "baseline",
    k: float | None = None,
    baseline: Any = None,
    start: Any = None,
) -> Any:
    """Fit g(E y) = Xβ + offset by maximum likelihood, from a formula and a table or X and y.

    `k` fixes the negative binomial's k, and `baseline` names the multinomial's reference level.
    `start` is never needed; it is there to watch IRLS climb from a β of your own.

    >>> import lmteach as lt
    >>> fit = lt.glm("breaks ~ wool", lt.load("warpbreaks"), family="poisson")
    >>> fit.coef.round(3).to_dict()
    {'Intercept': 3.435, 'wool[B]': -0.206}
    """
    name = family.lower().replace(" ", "_") if isinstance(family, str) else None
    if not isinstance(family, Family) and name not in NAMES:
        raise LmteachError(
            f"There is no family {family if name else type(family).__name__!r}. The families are "
            f"{listed(NAMES, 20)}. To use what lt.derive.exponential_family returns, add .family()."
        )
    if k is not None and not (name == "negative_binomial" and not isinstance(k, str) and k > 0):
        raise LmteachError('k is a positive number, and only for family="negative_binomial".')
    if baseline is not None and name != "multinomial":
        raise LmteachError(
            'baseline= is for family="multinomial". In a formula: factor(g, baseline="b").'
        )
    if start is not None and name in ("negative_binomial", "beta", "multinomial"):
        raise LmteachError(f"The {name} family finds its own start; leave start= out.")
    model = specify(formula, data, X, y, weights, offset, coding)
    if name == "multinomial":
        if link is not None and link_named(link).name != "logit":
            raise LmteachError(f"The multinomial family has only the logit link, not {link}.")
        return fit_multinomial(model, baseline)

    if name == "negative_binomial":
        family = families.negative_binomial(k or np.inf)
    elif not isinstance(family, Family):
        family = families.beta(1) if name == "beta" else FAMILIES[str(name)]
    response = response_of(model, family)
    chosen = link_named(family.link if link is None else link)
    if chosen.name == "log" and model.offset is not None and model.offset.max() > 700:
        raise LmteachError(
            f"An offset is added to the log of the mean, and exp({model.offset.max():g}) is too "
            f"large to hold. For an exposure t, write offset(log(t))."
        )
    problem = Problem(model.X, response.y, response.weights, model.offset_or_zero, family, chosen)
    if name == "beta":
        return fit_beta(model, problem, response)
    if name == "negative_binomial":
        return fit_negative_binomial(model, problem, response, k)
    if start is not None and np.shape(start := floats(start, "start").copy()) != model.X.shape[1:]:
        raise LmteachError(f"start needs a number for each of {listed(model.design.labels)}.")
    return GlmFit(model, problem, solve(problem, start), response)
