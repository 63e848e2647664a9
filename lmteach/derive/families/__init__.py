"""Exponential families: recognising one from its density, and what follows from the form."""

from .multinomial import multinomial
from .recognise import exponential_family
from .result import ExponentialFamily

__all__ = ["ExponentialFamily", "exponential_family", "multinomial"]
