"""Where a density lives: an interval, or evenly spaced values, or a short list."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from ...errors import LmteachError

_WAYS = (
    "Write it as '0, 1, ...', '0, 1, ..., n', '0, 1', '(0, oo)' or '[0, 1]', "
    "or give a SymPy Interval, Range or FiniteSet."
)


@dataclass(frozen=True)
class Support:
    """The values from `low` to `high`: all of them if `step` is 0, else those `step` apart.

    `values` lists a finite support whose spacing is uneven.

    >>> print(Support(sp.S.Zero, sp.oo, step=sp.S.One))
    0, 1, 2, ...
    """

    low: sp.Expr
    high: sp.Expr
    step: sp.Expr = sp.S.Zero
    values: tuple[sp.Expr, ...] = ()

    @property
    def discrete(self) -> bool:
        return self.step != 0

    @property
    def _numbers(self) -> sp.Tuple:
        return sp.Tuple(self.low, self.high, self.step, *self.values)

    @property
    def symbols(self) -> set[sp.Symbol]:
        return self._numbers.free_symbols

    def at(self, values: Mapping[sp.Symbol, sp.Expr]) -> "Support":
        """The support with its symbols given these values."""
        low, high, step, *listed = self._numbers.xreplace(values)
        return Support(low, high, step, tuple(listed))

    def contains(self, y: ArrayLike) -> NDArray[np.bool_]:
        """Which of `y` are possible. An interval is taken without its ends."""
        y, low, high = np.asarray(y, dtype=float), float(self.low), float(self.high)
        if self.values:
            return np.isclose(y[..., None], np.array(self.values, float), atol=0).any(axis=-1)
        if not self.discrete:
            return (low < y) & (y < high)
        steps = (y - float(self.origin)) / float(self.step)
        return (low <= y) & (y <= high) & np.isclose(steps, np.round(steps), rtol=0, atol=1e-7)

    @property
    def origin(self) -> sp.Expr:
        """A value of a discrete support, to count the others from."""
        return next((end for end in (self.low, self.high) if end.is_finite), sp.S.Zero)

    def written(self, write: Callable[[sp.Expr], str], dots: str) -> str:
        """The support as a student writes it, each value set by `write`."""
        low, high, step = self.low, self.high, self.step
        if not self.discrete:
            return f"({write(low)}, {write(high)})"
        count = (high - low) / step
        if self.values or (count.is_Integer and count < 4):
            shown = self.values or [low + j * step for j in range(count + 1)]
        elif low.is_infinite and high is sp.oo:
            shown = [low, -step, sp.S.Zero, step, high]
        elif low.is_infinite:
            shown = [low, high - step, high]
        elif high is sp.oo:
            shown = [low, low + step, low + 2 * step, high]
        else:
            shown = [low, low + step, sp.oo, high]
        return ", ".join(dots if value.is_infinite else write(value) for value in shown)

    def __str__(self) -> str:
        return self.written(lambda value: str(value).replace("oo", "∞"), "...")


def _listed(values: list[sp.Expr]) -> Support:
    if not 2 <= len(set(values)) <= 10_000 or not all(v.is_number and v.is_real for v in values):
        raise LmteachError(f"A listed support needs from 2 to 10,000 finite numbers. {_WAYS}")
    values = sorted({sp.nsimplify(value, rational=True) for value in values})
    gaps = {b - a for a, b in pairwise(values)}
    if len(gaps) == 1:
        return Support(values[0], values[-1], gaps.pop())
    return Support(values[0], values[-1], sp.S.One, tuple(values))


def _from_text(text: str, read: Callable[[str], sp.Expr]) -> Support:
    def value(word: str) -> sp.Expr:
        infinite = re.fullmatch(r"([+-]?)\s*(oo|inf|infinity|∞)", word, re.IGNORECASE)
        return read(word) if infinite is None else -sp.oo if infinite[1] == "-" else sp.oo

    text = text.strip().replace("…", "...").replace("−", "-")
    words = [word.strip() for word in text.strip("{}").split(",")]
    if len(words) == 2 and text[0] in "([" and text[-1] in ")]":
        return Support(value(words[0][1:].strip()), value(words[1][:-1].strip()))
    if len(words) >= 2 and "..." not in words:
        return _listed([value(word) for word in words])
    if words[0] == words[-1] == "..." and words[1:-1] == ["-1", "0", "1"]:
        return Support(-sp.oo, sp.oo, sp.S.One)
    if words.count("...") == 1 and "..." in words[2:][-2:]:
        first = [value(word) for word in words[: words.index("...")]]
        if len({sp.expand(b - a) for a, b in pairwise(first)}) == 1 and first[0] != first[1]:
            last = sp.oo if words[-1] == "..." else value(words[-1])
            return Support(first[0], last, first[1] - first[0])
    raise LmteachError(f"The support {text!r} cannot be read. {_WAYS}")


def as_support(given: object, read: Callable[[str], sp.Expr]) -> Support:
    """A SymPy set, a list of values or text, as a `Support`. `read` parses one value."""
    one = sp.S.One
    if isinstance(given, str):
        return _from_text(given, read)
    if isinstance(given, range):
        given = sp.Range(given.start, given.stop, given.step)
    if isinstance(given, sp.Range):
        return Support(given.start, given.stop - given.step, given.step)
    if isinstance(given, sp.FiniteSet | list | tuple | set | np.ndarray):
        return _listed([read(str(value)) for value in given])
    if isinstance(given, sp.Interval):
        return Support(given.start, given.end)
    if given in (sp.S.Integers, sp.S.Naturals0, sp.S.Naturals):
        return Support(sp.sympify(given).inf, sp.oo, one)
    if isinstance(given, sp.Intersection) and len(given.args) == 2:
        whole, interval = sorted(given.args, key=lambda part: isinstance(part, sp.Interval))
        if isinstance(interval, sp.Interval) and (grid := as_support(whole, read)).step == 1:
            low = interval.start + int(bool(interval.left_open))
            high = interval.end - int(bool(interval.right_open))
            low = sp.Max(low, grid.low)
            return Support(sp.ceiling(low) if low.is_number else low, sp.Min(high, grid.high), one)
    if isinstance(given, sp.Complement):
        grid = as_support(given.args[0], read)
        if not grid.values and given.args[1] == sp.FiniteSet(grid.low):
            return replace(grid, low=grid.low + grid.step)
    if isinstance(given, sp.ImageSet) and len(given.base_sets) == 1:
        grid, image = as_support(given.base_sets[0], read), given.lamda
        slope = image.expr.diff(*image.variables)
        if grid.discrete and not grid.values and not slope.has(*image.variables):
            ends = [end if end.is_infinite else image(end) for end in (grid.low, grid.high)]
            return Support(ends[0], ends[1], slope * grid.step)
    raise LmteachError(f"The support {given} cannot be used. {_WAYS}")
