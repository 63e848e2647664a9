"""The course's tables, and a reader for your own."""

from .bundled import Dataset, datasets, load

__all__ = ["Dataset", "datasets", "load"]
