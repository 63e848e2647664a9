"""The course's tables, and a reader for your own."""

from .bundled import Dataset, datasets, load
from .reading import read_data

__all__ = ["Dataset", "datasets", "load", "read_data"]
