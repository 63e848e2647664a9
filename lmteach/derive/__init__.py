"""Derivations whose every step is computed and checked."""

from .checks import defined, enumerated, numerical, proved, quoted
from .derivation import Derivation
from .step import Step, StepError

__all__ = [
    "Derivation",
    "Step",
    "StepError",
    "defined",
    "enumerated",
    "numerical",
    "proved",
    "quoted",
]
