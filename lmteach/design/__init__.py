"""From a formula and a table, or from arrays, to X, y and their labels."""

from .matrix import Design
from .model import Model
from .specification import specify
from .table import Matrix, Vector

__all__ = ["Design", "Matrix", "Model", "Vector", "specify"]
