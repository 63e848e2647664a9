"""Generalized linear models: links, families, one IRLS loop and the fits built on it."""

from .families import FAMILIES, Family
from .fitting import glm
from .links import LINKS, Link

__all__ = ["FAMILIES", "LINKS", "Family", "Link", "glm"]
