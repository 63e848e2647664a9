"""Linear and generalized linear models, for learning them.

Each name is imported when it is first used, so that a fit never waits for
matplotlib, SymPy or Jupyter.
"""

from importlib import import_module
from typing import Any

from .errors import LmteachError, LmteachWarning

__version__ = "0.1.0"

_PACKAGES = ("derive", "exercises", "explore", "plots")
_HOMES = {
    "datasets": "data",
    "load": "data",
    "read_data": "data",
    "lm": "linear",
    "compare": "linear",
    "glm": "generalized",
    "Units": "randomization",
    "randomization_test": "randomization",
    "strata_anova": "randomization",
    "doctor": "course",
}

__all__ = ["LmteachError", "LmteachWarning", *_HOMES, *_PACKAGES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f".{name}", __name__)
    if name in _HOMES:
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
    raise AttributeError(f"lmteach has no {name!r}; it has {', '.join(sorted(__all__))}.")


def __dir__() -> list[str]:
    return sorted(__all__)
