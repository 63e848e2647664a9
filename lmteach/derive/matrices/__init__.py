"""Matrix algebra for symbolic n and p: read a line, prove it, and try it on exact examples."""

from .board import Board
from .hypotheses import Hypothesis

__all__ = ["Board", "Hypothesis"]
