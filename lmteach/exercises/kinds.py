"""Checks for numbers, choices, functions, and anything that a condition can describe."""

import inspect
import re
import reprlib
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import LmteachError
from ..text import listed
from . import numbers
from .base import Check, require_answer


@dataclass(frozen=True)
class Number(Check):
    """A number, array, Series or tuple of them, right to `digits` significant digits.

    >>> variance = Number(17 / 3, slips=[(17 / 5, "You divided by n, not n − p.")])
    >>> variance(5.67), variance(3.4)
    (✓ Right., ✗ Not yet. You divided by n, not n − p.)
    """

    digits: int = 3

    def difference(self, answer: Any, target: Any) -> str:
        return numbers.difference(answer, target, self.digits)


@dataclass(frozen=True)
class Choice(Check):
    """One option or several, as letters or single words, in any case and order.

    A slip is recognised in any answer that makes all of its mistakes.

    >>> both = Choice("a, c", slips=[("a, b, c", "Look again at (b).")])
    >>> both("CA"), both(["b", "c"])
    (✓ Right., ✗ Not yet. Look again at (b).)
    """

    def difference(self, answer: Any, target: Any) -> str:
        given, right = self._chosen(answer), self._chosen(target)
        if given < right:
            return "What you chose is right, but there is more."
        return "" if given == right else "That is not the right choice."

    def makes(self, answer: Any, slip: Any) -> bool:
        right = self._chosen(self.solution)
        return self._chosen(slip) ^ right <= self._chosen(answer) ^ right

    def _chosen(self, answer: Any) -> set[str]:
        words = _words(answer)
        if not words:
            raise LmteachError("The check expected your choice, written between quotation marks.")
        lettered = all(len(word) == 1 for word in _words(self.solution))
        return set("".join(words)) if lettered else words


def _words(answer: Any) -> set[str]:
    if isinstance(answer, list | tuple | set):
        return set().union(*map(_words, answer))
    if isinstance(answer, bool | np.bool_):
        return {"yes" if answer else "no"}
    text = str(answer) if isinstance(answer, str | int | np.integer) else ""
    return set(re.findall(r"\w+", text.casefold())) - {"and"}


@dataclass(frozen=True)
class Function(Check):
    """A function that agrees with the solution on inputs that the student has not seen.

    `inputs(rng)` draws one tuple of arguments. Where many results are right,
    `unique(result, *arguments)` reduces a result to what they all share, such as Xβ̂.

    >>> mean = Function(np.mean, inputs=lambda rng: (rng.normal(size=5),))
    >>> mean(lambda y: sum(y) / len(y))
    ✓ Right.
    """

    inputs: Callable[[np.random.Generator], tuple[Any, ...]]
    unique: Callable[..., Any] = lambda result, *arguments: result
    trials: int = 20
    digits: int = 6

    def difference(self, answer: Any, target: Any) -> str:
        if not callable(answer):
            raise LmteachError("The check expected a function: give its name, without brackets.")
        rng = np.random.default_rng(0)
        for _ in range(self.trials):
            arguments = self.inputs(rng)
            right = self.unique(target(*deepcopy(arguments)), *arguments)
            given = self.unique(_result(answer, arguments), *arguments)
            if fault := numbers.difference(given, right, self.digits):
                return f"Your function fails on {_inputs(answer, arguments)}. {fault}"
        return ""


def _inputs(function: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    """The arguments, under the student's own names for them where each has one."""
    names = inspect.getfullargspec(function).args if inspect.isfunction(function) else []
    shown = list(map(_shown, arguments))
    if len(names) < len(shown):
        return listed(shown)
    return listed(f"`{name}` = {value}" for name, value in zip(names, shown, strict=False))


def _shown(argument: Any) -> str:
    """An input, written out if it is small enough for the student to try by hand."""
    if not isinstance(argument, np.ndarray | float):
        return f"`{reprlib.repr(argument)}`"
    if np.size(argument) > 48:
        return f"an array of shape `{np.shape(argument)}`"
    text = np.array2string(np.asarray(argument), precision=4, separator=", ", suppress_small=True)
    return f"`{' '.join(text.split())}`"


def _result(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """What a student's function returns for its own copy of the arguments."""
    try:
        result = function(*deepcopy(arguments))
    except Exception as error:
        raise LmteachError(
            f"On {_inputs(function, arguments)}, "
            f"your function raised {type(error).__name__}: {error}"
        ) from None
    if result is None:
        raise LmteachError("Your function returned nothing. Does it end with `return`?")
    require_answer(result)
    return result


@dataclass(frozen=True)
class Condition(Check):
    """Any answer to which `objection(answer)` has nothing to say; the solution is one of them.

    >>> root = Condition(2, objection=lambda x: "" if x**2 == 4 else "Its square is not 4.")
    >>> root(-2), root(3)
    (✓ Right., ✗ Not yet. Its square is not 4.)
    """

    objection: Callable[[Any], str]

    def fault(self, answer: Any) -> str:
        objection = self.objection(answer)
        if not isinstance(objection, str):  # False must never be taken for "no objection".
            raise LmteachError('This check is faulty: `objection` must return a sentence, or "".')
        return objection

    def makes(self, answer: Any, slip: Any) -> bool:
        try:
            return not numbers.difference(answer, slip, digits=3)
        except (TypeError, ValueError):  # The slip is not made of numbers.
            return repr(answer) == repr(slip)
