"""The check for a formula, which accepts every way of writing it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

import numpy as np
import sympy

from ..derive.floats import Array, in_floats
from ..derive.notation import GREEK
from ..derive.parse import FUNCTIONS, parse
from ..errors import LmteachError
from ..text import listed
from .base import Check

ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar"}
POINTS = 40
USUAL_RANGE = (0.1, 0.9)  # Valid for a probability, a mean, a variance and a leverage alike.


@dataclass(frozen=True)
class Expression(Check):
    """A formula, as text or in SymPy, equal to the solution at random values of its symbols.

    Symbols are matched by name. Each is drawn from between 0.1 and 0.9, or from its entry in
    `ranges`. Any other that the answer may use, and that should cancel, also goes in `ranges`.

    >>> logit = Expression("log(mu / (1 - mu))")
    >>> logit("ln(μ) - ln(1 - μ)"), logit("log(p)")
    (✓ Right., ✗ Not yet. Write your answer in terms of `mu`, without `p`.)
    """

    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def difference(self, answer: Any, target: Any) -> str:
        names = self._names()
        given, right = _read(answer, names), parse(target, names)
        if strangers := sorted(set(map(str, given.free_symbols)) - set(names)):
            wanted = f"in terms of {_quoted(names)}" if names else "as a number"
            return f"Write your answer {wanted}, without {_quoted(strangers)}."
        rng = np.random.default_rng(0)
        points = {name: rng.uniform(*self.ranges.get(name, USUAL_RANGE), POINTS) for name in names}
        a, b = _values(given, points), _values(right, points)
        defined = np.isfinite(b)
        if not defined.any():
            raise LmteachError(f"This check is faulty: give `ranges` in which {right} is real.")
        a, b = a[defined], b[defined]
        if np.allclose(a, b, rtol=1e-9, atol=1e-12):
            return ""
        if np.allclose(-a, b, rtol=1e-9, atol=1e-12):
            return "The size is right, but the sign is not."
        return f"Your answer was read as `{given}`, which is not equal to the right one."

    def _names(self) -> list[str]:
        formulas = [self.solution, *(slip for slip, _ in self.slips)]
        used = {str(s) for formula in formulas for s in parse(formula, [*self.ranges]).free_symbols}
        return sorted(used | set(self.ranges))


def _read(answer: Any, names: list[str]) -> sympy.Expr:
    """The answer as a formula, in which rp is r times p if only those letters are names."""
    if not isinstance(answer, str):
        return parse(answer)
    text, spellings = _right_side(_unaccented(answer)), _spellings(names)
    unknown = set(map(str, parse(text, spellings).free_symbols)) - set(names)
    joined = {word for word in unknown if set(word) <= set(names)}
    spaced = re.sub("[A-Za-z]+", lambda m: " ".join(m[0]) if m[0] in joined else m[0], text)
    return parse(spaced, spellings)


def _unaccented(answer: str) -> str:
    """x̄ as xbar, and β̂₁ as betahat₁."""

    def spelt(found: re.Match[str]) -> str:
        letter, accent, subscript = found.groups("")
        return f" {GREEK.get(letter, letter)}{ACCENTS[accent]}{subscript} "

    accented = rf"(\w)([{''.join(ACCENTS)}])(_\w+|[0-9₀-₉]+)?"
    return normalize("NFC", re.sub(accented, spelt, normalize("NFD", answer)))


def _right_side(answer: str) -> str:
    """The formula without a name given to it, as in "V(mu) = mu^2"."""
    left, equals, right = answer.rpartition("=")
    name = re.match(r"\s*([^\W\d]\w*)[^<>!]*$", left)
    if equals and (name is None or name[1] in FUNCTIONS):
        raise LmteachError("Solve for what is asked, and give only the right side of the equation.")
    return right.strip()


def _spellings(names: list[str]) -> dict[str, str]:
    """The name that each spelling stands for: Sxx and S_xx are one, unless the check has both."""
    others = {}
    for name in names:
        bare = name.replace("_", "")
        others[bare] = others[f"{name}_i"] = name  # r_i is the r of any one row
        others |= {f"{bare[:k]}_{bare[k:]}": name for k in range(1, len(bare))}
    return others | {name: name for name in names}


def _values(formula: sympy.Expr, points: Mapping[str, Any]) -> Array:
    """The formula's value at each point: NaN where it has no real one."""
    symbols = list(formula.free_symbols)
    return np.broadcast_to(in_floats(symbols, formula)(*(points[str(s)] for s in symbols)), POINTS)


def _quoted(names: list[str]) -> str:
    return listed(f"`{name}`" for name in names)
