"""Still figures. Each takes `ax=`, returns its figure and carries alt text."""

from . import palette
from .canvas import describe, figure, literal

__all__ = ["describe", "figure", "literal", "palette"]
