"""Exponential families: recognising one from its density, and what follows from the form."""

from .identities import mean_and_variance
from .multinomial import multinomial
from .recognise import exponential_family
from .result import ExponentialFamily
from .scoring import irls, likelihood_equations
from .table import family_table

__all__ = [
    "ExponentialFamily",
    "exponential_family",
    "family_table",
    "irls",
    "likelihood_equations",
    "mean_and_variance",
    "multinomial",
]
