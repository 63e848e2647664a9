"""Least squares, and all that is inferred from it."""

from .comparison import compare
from .fitting import lm
from .linear_fit import LinearFit

__all__ = ["LinearFit", "compare", "lm"]
