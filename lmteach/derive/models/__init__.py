"""Derivations for the reader's own model: a general row, a small fit, or a mean function."""

from .equations import Equations
from .fractions import fit_equations
from .linear_or_not import Linearity, linearity
from .polynomial import Taylor, taylor
from .rows import all_x_equal, row_equations

__all__ = [
    "Equations",
    "Linearity",
    "Taylor",
    "all_x_equal",
    "fit_equations",
    "linearity",
    "row_equations",
    "taylor",
]
