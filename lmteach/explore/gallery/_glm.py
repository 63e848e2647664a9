"""A generalized linear model in one x, under each of several links: shared by `links` and `irls`.

A line on the link scale is held as its two `ends`, the values of η at the least and greatest x.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...errors import LmteachError
from ...generalized import glm
from ...generalized.families import FAMILIES
from ...generalized.likelihood import Problem
from ...generalized.links import LINKS
from ...plots.palette import FIT
from ...text import listed
from .. import Choice, Line, Panel, Points, padded, variables
from ..inputs import Variables

COUNTS = {
    "x": np.arange(21) / 2,
    "count": [1, 0, 2, 0, 1, 3, 0, 2, 1, 5, 2, 1, 7, 3, 9, 4, 12, 6, 15, 9, 19],
}
EXAMPLES = {
    "poisson": ("count ~ x", COUNTS),
    "binomial": ("cbind(Menarche, Total - Menarche) ~ Age", "menarche"),
    "gamma": ("time ~ log(conc)", "clotting"),
}
OFFERED = {
    "poisson": ["log", "sqrt", "identity"],
    "binomial": ["logit", "probit", "cloglog"],
    "gamma": ["log", "inverse", "identity"],
}
WRITTEN = {
    "log": "log μ",
    "sqrt": "√μ",
    "identity": "μ",
    "inverse": "1/μ",
    "logit": "logit μ",
    "probit": "probit μ",
    "cloglog": "log(−log(1 − μ))",
}
SHARES = np.linspace(0, 1, 81)  # of the way from the least x to the greatest


def between(ends: Any, shares: Any = SHARES) -> np.ndarray:
    return ends[0] * (1 - shares) + ends[1] * shares


@dataclass(frozen=True)
class Curves:
    """The data and their family, with the likelihood and the best line for each link."""

    given: Variables
    family: str
    found: dict[str, tuple[np.ndarray | None, float | None]] = field(default_factory=dict)

    @cached_property
    def span(self) -> np.ndarray:
        return np.array([self.given.x.min(), self.given.x.max()], dtype=float)

    @cached_property
    def problems(self) -> dict[str, Problem]:
        """Each link's likelihood, with columns for which β is the line's two ends."""
        share = (self.given.x - self.span[0]) / np.ptp(self.span)
        X, y = np.column_stack([1 - share, share]), self.given.y.astype(float)
        weights = np.asarray(self.given.fit.weights, dtype=float)[self.given.kept]
        family, links = FAMILIES[self.family], OFFERED[self.family]
        return {name: Problem(X, y, weights, 0 * y, family, LINKS[name]) for name in links}

    def best(self, link: str) -> tuple[np.ndarray | None, float | None]:
        """The ends of the best line and the least deviance; None for what does not exist."""
        if link not in self.found:
            p = self.problems[link]
            try:
                fit = glm(X=p.X, y=p.y, weights=p.weights, family=self.family, link=link)
                ends = fit.coef.to_numpy()
                self.found[link] = (ends if np.isfinite(ends).all() else None, fit.deviance)
            except LmteachError:
                self.found[link] = (None, None)
        return self.found[link]

    def flat(self, link: str) -> np.ndarray:
        """The ends of the level line at the mean of y."""
        p = self.problems[link]
        return p.link.link(np.full(2, np.average(p.y, weights=p.weights)))

    def coefficients(self, ends: np.ndarray) -> tuple[float, float]:
        slope = (ends[1] - ends[0]) / np.ptp(self.span)
        return ends[0] - slope * self.span[0], slope

    def means(self, link: str, eta: np.ndarray) -> np.ndarray:
        """μ for each η, or NaN where the link has no such μ."""
        with np.errstate(all="ignore"):
            impossible = (eta < -1e-9) & (link in ("sqrt", "inverse"))
            return np.where(impossible, np.nan, LINKS[link].inverse(eta))

    def curve(self, link: str, ends: np.ndarray, **style: Any) -> Line:
        """A line on the link scale, as it looks on the scale of the data."""
        mu = self.means(link, between(ends)).clip(max=100 * self.given.y.max())
        return replace(Line(between(self.span), mu, colour=FIT, width=3), **style)

    def points(self) -> Points:
        return Points(self.given.x, self.given.y, size=4.5 if len(self.given.x) < 100 else 2.5)

    def panel(self, title: str) -> Panel:
        """The panel for the data."""
        given = self.given
        ylabel = "proportion" if self.family == "binomial" else given.ylabel
        up = padded(given.y, 0, by=0.14)
        return Panel("data", padded(given.x), up, title=title, xlabel=given.xlabel, ylabel=ylabel)

    def choice(self, then: Any) -> Choice:
        return Choice("link", "Link", OFFERED[self.family], then=then)


def curves(formula: str | None, data: Any, family: str) -> Curves:
    """The reader's data, or the family's example."""
    if not isinstance(family, str) or family not in OFFERED:
        raise LmteachError(f"This explorer's families are {listed(OFFERED)}, not {family!r}.")
    given = variables(formula, data, EXAMPLES[family], fitter=partial(glm, family=family))
    for name, values in (given.xlabel, given.x), (given.ylabel, given.y):
        if values.min() == values.max():
            raise LmteachError(
                f"Every value of {name!r} is the same, so there is no curve to draw. "
                "Choose a column that varies."
            )
    return Curves(given, family)
