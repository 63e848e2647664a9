"""Linear and generalized linear models, for learning them.

Each name is imported when it is first used, so that a fit never waits for
matplotlib, SymPy or Jupyter.
"""

import gc
import sys
from importlib import import_module
from typing import Any

from .errors import LmteachError, LmteachWarning

__version__ = "0.2.0"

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


def _imported(package: str) -> Any:
    """A package of ours. Importing leaves next to no garbage, and looking for it takes a fifth
    of the time, so we do not; unless the program has its own plans for the collector."""
    name = f"{__name__}.{package}"
    if name in sys.modules or not gc.isenabled() or gc.get_freeze_count():
        return import_module(name)
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()  # these two move all that was made to the oldest generation, unexamined
        gc.unfreeze()
        gc.enable()


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return _imported(name)
    if name in _HOMES:
        return getattr(_imported(_HOMES[name]), name)
    raise AttributeError(f"lmteach has no {name!r}; it has {', '.join(sorted(__all__))}.")


def __dir__() -> list[str]:
    return sorted(__all__)
