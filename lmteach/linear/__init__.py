"""Least squares, and all that is inferred from it."""

from .comparison import compare
from .linear_fit import LinearFit, lm

__all__ = ["LinearFit", "compare", "lm"]
