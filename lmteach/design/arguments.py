"""Arguments checked at the door, so that a slip is not met deep inside another library."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

import numpy as np

from ..errors import LmteachError
from ..text import listed
from .table import Vector

P = ParamSpec("P")
T = TypeVar("T")

# What R and statsmodels call things, and what to write here.
_HABITS = {
    "family": "A family is for lt.glm.",
    "link": "A link is for lt.glm.",
    "alpha": "For alpha=0.05 write level=0.95.",
    "newdata": "The new rows come first, with no name.",
    "type": "Predictions are always on the scale of y.",
    "interval": 'Use fit.intervals(new, kind="confidence") or kind="prediction".',
    "exposure": 'Write offset="log(exposure)", with the name of its column.',
    "subset": "Choose the rows first, as in data[data.x > 0].",
    "contrasts": 'Write coding="sum", or factor(g, baseline="b") in the formula.',
}


def names_checked(function: Callable[P, T]) -> Callable[P, T]:
    """The function, answering an argument that it does not have with those that it does."""
    known = [name for name in signature(function).parameters if name != "self"]

    @wraps(function)
    def checked(*arguments: P.args, **options: P.kwargs) -> T:
        for name in options:
            if name not in known:
                raise LmteachError(
                    f"{function.__name__} has no argument {name}=. It takes {listed(known, 20)}. "
                    f"{_HABITS.get(name, '')}".strip()
                )
        return function(*arguments, **options)

    return checked


def floats(values: Any, name: str) -> Vector:
    """A number, or an array of them, as floats."""
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise LmteachError(f"{name} must be made of numbers ({error}).") from None


def generator(seed: Any) -> np.random.Generator:
    """The random numbers of this seed."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise LmteachError(f"seed is a whole number from 0 up, not {seed!r}.") from None
