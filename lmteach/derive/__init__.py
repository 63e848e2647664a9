"""Derivations whose every step is computed and checked.

The derivations are in `least_squares`, `models`, `families` and `randomized`. The rest is what
they are written with: a `Step` exists only if one of the `checks`, or a `Board` of `matrices`,
passes it, and `notation` and `layout` set it out.
"""

from . import families, least_squares, randomized
from .checks import defined, enumerated, numerical, proved, quoted
from .derivation import Derivation
from .families import *  # noqa: F403
from .least_squares import *  # noqa: F403
from .matrices import Board, Hypothesis
from .models import all_x_equal, linearity, taylor
from .randomized import *  # noqa: F403
from .step import Step, StepError

__all__ = [
    "Board",
    "Derivation",
    "Hypothesis",
    "Step",
    "StepError",
    "all_x_equal",
    "defined",
    "enumerated",
    "linearity",
    "numerical",
    "proved",
    "quoted",
    "taylor",
]
__all__ += families.__all__
__all__ += least_squares.__all__
__all__ += randomized.__all__
