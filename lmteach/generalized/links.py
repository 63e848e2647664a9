"""Links: η = g(μ), its inverse, and the slope dμ/dη. None knows of any family."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..design import Vector
from ..errors import LmteachError
from ..text import listed

Function = Callable[[Vector], Vector]


@dataclass(frozen=True)
class Link:
    """A monotone function of the mean. In `tex`, # stands for μ."""

    name: str
    link: Function
    inverse: Function
    derivative: Function  # dμ/dη, as a function of η
    mean_range: tuple[float, float] = (-np.inf, np.inf)
    tex: str = "g(#)"
    complement: Function | None = None  # 1 − μ from η, which subtraction loses near μ = 1

    def __repr__(self) -> str:
        return f"the {self.name} link"


@np.errstate(over="ignore")
def _logistic(eta: Vector) -> Vector:
    return 1 / (1 + np.exp(-eta))  # three times as quick as scipy's expit


LINKS = {
    link.name: link
    for link in (
        Link("identity", np.positive, np.positive, np.ones_like, tex="#"),
        Link("log", np.log, np.exp, np.exp, (0, np.inf), r"\log #", lambda eta: -np.expm1(eta)),
        Link(
            "logit",
            link=special.logit,
            inverse=_logistic,
            derivative=lambda eta: 0.25 / np.cosh(eta / 2) ** 2,
            mean_range=(0, 1),
            tex=r"\log \frac{#}{1 - #}",
            complement=lambda eta: _logistic(-eta),
        ),
        Link(
            "probit",
            link=special.ndtri,
            inverse=special.ndtr,
            derivative=lambda eta: np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi),
            mean_range=(0, 1),
            tex=r"\Phi^{-1}(#)",
            complement=lambda eta: special.ndtr(-eta),
        ),
        Link(
            "cloglog",
            link=lambda mu: np.log(-np.log1p(-mu)),
            inverse=lambda eta: -np.expm1(-np.exp(eta)),
            derivative=lambda eta: np.exp(eta - np.exp(eta)),
            mean_range=(0, 1),
            tex=r"\log(-\log(1 - #))",
            complement=lambda eta: np.exp(-np.exp(eta)),
        ),
        Link(
            "inverse",
            link=lambda mu: 1 / mu,
            inverse=lambda eta: 1 / eta,
            derivative=lambda eta: -1 / eta**2,
            mean_range=(0, np.inf),
            tex="1 / #",
        ),
        Link(
            "inverse_squared",
            link=lambda mu: 1 / mu**2,
            inverse=lambda eta: eta**-0.5,
            derivative=lambda eta: -0.5 * eta**-1.5,
            mean_range=(0, np.inf),
            tex="1 / #^2",
        ),
        Link("sqrt", np.sqrt, np.square, lambda eta: 2 * eta, (0, np.inf), r"\sqrt{#}"),
    )
}


def link_named(link: str | Link) -> Link:
    """The link of this name, or the Link itself."""
    if isinstance(link, Link):
        return link
    if not isinstance(link, str) or link.lower() not in LINKS:
        raise LmteachError(
            f"There is no link {link!r}. The links are {listed(LINKS, 20)}. "
            f"Leave link= out for the family's own."
        )
    return LINKS[link.lower()]
