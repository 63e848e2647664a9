"""Exercises that check themselves: `check("5.2", answer)`, and the kinds of check behind it."""

from .base import Check
from .expression import Expression
from .kinds import Choice, Condition, Function, Number
from .lookup import check
from .numbers import as_numbers
from .verdict import Verdict

__all__ = [
    "Check",
    "Choice",
    "Condition",
    "Expression",
    "Function",
    "Number",
    "Verdict",
    "as_numbers",
    "check",
]
