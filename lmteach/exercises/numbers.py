"""Comparing a student's numbers with the right ones."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import LmteachError
from ..text import counted, listed


def as_numbers(answer: Any, shape: tuple[int, ...] | None = None) -> NDArray[np.float64]:
    """The answer as an array of this shape, or a refusal that the student can act on.

    A row or a column will do for a vector, and an array of one entry for a number.

    >>> as_numbers([[1], [2]], shape=(2,))
    array([1., 2.])
    """
    wanted = "numbers" if shape is None else _described(shape)
    try:
        if answer is None or np.iscomplexobj(answer):
            raise TypeError
        array = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        found = "`None`" if answer is None else f"a value of type `{type(answer).__name__}`"
        if isinstance(answer, str):
            found = "text. Leave out the quotation marks, and any units"
        raise LmteachError(f"The check expected {wanted}, and got {found}.") from None
    if shape is not None and array.squeeze().shape != tuple(k for k in shape if k != 1):
        raise LmteachError(f"The check expected {wanted}, and got {_described(array.shape)}.")
    return array if shape is None else array.reshape(shape)


def difference(answer: Any, target: Any, digits: int) -> str:
    """How the answer differs from the target in its first significant digits; empty if it does not.

    Integers and truth values must be exact. A tuple is compared part by part.

    >>> difference(3.14, np.pi, digits=3), difference([1, 2, 4], [1, 2, 3], digits=3)
    ('', 'Of the 3 entries, 2 are right.')
    """
    if hasattr(answer, "p_value"):  # a test or an estimate
        if hasattr(answer, "value") and not difference(answer.value, target, digits):
            return ""
        usual = "value", "se", "conf_int()", "statistic", "df", "p_value"
        has = [f"`.{part}`" for part in usual if hasattr(answer, part.removesuffix("()"))]
        return (
            "That is a whole result, and the check expected numbers. Take from it what is asked "
            f"for: it has {listed(has)}, among others."
        )
    if isinstance(target, tuple):
        if not np.iterable(answer) or len(parts := list(answer)) != len(target):
            return f"The check expected {counted(len(target), 'value')}, separated by commas."
        faults = (difference(a, t, digits) for a, t in zip(parts, target, strict=True))
        return next((f"Look at value {k}. {f}" for k, f in enumerate(faults, 1) if f), "")
    right = np.asarray(target, dtype=float)
    try:
        given = as_numbers(_in_order(answer, target), right.shape)
    except LmteachError as refusal:
        return str(refusal)
    agree = _agree(given, right, 12 if np.asarray(target).dtype.kind in "biu" else digits)
    if agree.all():
        return ""
    if np.isnan(given[~agree]).any():
        return "There is a NaN where a number should be."
    if _agree(-given, right, digits).all():
        return "The size is right, but the sign is not."
    if np.asarray(target).dtype.kind == "f" and _is_close(given, right, digits):
        return f"That is close. Round only at the end, to at least {digits} significant digits."
    if right.size == 1:
        return "That is not the right value."
    hits = int(agree.sum())
    return f"Of the {right.size} entries, {hits or 'none'} {'is' if hits < 2 else 'are'} right."


def _agree(given: NDArray[np.float64], right: NDArray[np.float64], digits: int) -> Any:
    """Entry by entry: within half a unit of the last digit, or both zero up to rounding error."""
    size = np.abs(np.nan_to_num(right, posinf=0, neginf=0))
    with np.errstate(divide="ignore"):
        last_digit = 10 ** (np.floor(np.log10(size)) + 1 - digits)
    rounding = 1e-9 * (size.max(initial=0) or 1)
    return np.isclose(given, right, rtol=0, atol=last_digit / 2 + rounding, equal_nan=True)


def _is_close(given: NDArray[np.float64], right: NDArray[np.float64], digits: int) -> bool:
    """Whether rounding would explain the difference: of the result, or of a number on the way."""
    rounded = any(np.allclose(given, right.round(places), atol=0) for places in range(1, 7))
    near = _agree(given, right, min(digits - 1, 3))
    if digits > 4:  # with 3.14159 for π, a sine that should be 0 has no digit right
        near |= np.isclose(given, right, rtol=0, atol=1e-4 * np.abs(right[near]).max(initial=0))
    return bool(near.all() or (rounded and given.any()))


def _in_order(answer: Any, target: Any) -> Any:
    """An answer that has the target's labels, put in the target's order."""
    answer = pd.Series(answer) if isinstance(answer, dict) else answer
    labelled = all(isinstance(side, pd.Series | pd.DataFrame) for side in (answer, target))
    if labelled and answer.ndim == target.ndim:
        pairs = zip(answer.axes, target.axes, strict=True)
        if all(a.is_unique and len(a) == len(t) and set(a) == set(t) for a, t in pairs):
            return answer.reindex_like(target)
    return answer


def _described(shape: tuple[int, ...]) -> str:
    if len(shape) < 2:
        return counted(shape[0] if shape else 1, "number")
    return f"a {' × '.join(map(str, shape))} array"
