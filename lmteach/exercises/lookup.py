"""Finding an exercise: "5.2a" is the function `exercise_2a` in `chapters/ch05.py`."""

import re
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..errors import LmteachError
from ..text import listed
from .base import Check
from .verdict import Verdict


def check(exercise: str, answer: Any) -> Verdict:
    """Judge an answer to one of the course's exercises.

    >>> check("5.1", ...).status
    'blank'
    """
    parts = re.fullmatch(r"0*(\d+)(\.\w+)", str(exercise))
    if parts is None:
        raise LmteachError(f'{exercise!r} is not the number of an exercise, such as "5.1".')
    known, label = exercises_of(int(parts[1])), parts[1] + parts[2]
    if label not in known:
        has = listed(known, most=20) or "none"
        raise LmteachError(f"There is no check {label}; chapter {parts[1]} has {has}.")
    return known[label]()(answer)


def exercises_of(chapter: int) -> dict[str, Callable[[], Check]]:
    """The functions that make a chapter's checks, by label. Only that chapter's file is read."""
    module = f"{__package__}.chapters.ch{chapter:02}"
    names = vars(import_module(module)) if find_spec(module) else {}
    return {
        name.replace("exercise_", f"{chapter}."): make
        for name, make in names.items()
        if name.startswith("exercise_")
    }
