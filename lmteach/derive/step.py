"""One line of a derivation, which cannot exist unless its check passes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import sympy as sp

from ..errors import LmteachError
from .notation import latex, plain

Kind = Literal["proved", "exact", "numerical", "enumerated", "definition", "quoted"]

RELATIONS = {"=": "=", "≥": r"\ge", "≤": r"\le", "≈": r"\approx", "~": r"\sim", "≠": r"\ne"}
KINDS: dict[Kind, str] = {
    "proved": "proved by algebra",
    "exact": "checked exactly on examples",
    "numerical": "checked numerically at high precision",
    "enumerated": "checked by listing every case",
    "definition": "a definition or an assumption",
    "quoted": "quoted without proof",
}


class StepError(LmteachError):
    """A step failed its check."""


@dataclass(frozen=True)
class Check:
    """A way to test `left relation right`, and the kind of evidence that it gives."""

    kind: Kind
    holds: Callable[[Any, str, Any], bool] = field(compare=False)


@dataclass(frozen=True, repr=False)
class Step:
    """`left relation right`, for a reason. Making one runs its check on these very objects."""

    left: Any
    right: Any
    reason: str
    check: Check
    relation: str = "="
    hypotheses: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.relation not in RELATIONS:
            raise LmteachError(f"{self.relation!r} is no relation; use {' '.join(RELATIONS)}.")
        for side in ("left", "right"):
            object.__setattr__(self, side, sp.sympify(getattr(self, side), strict=True))
        object.__setattr__(self, "hypotheses", tuple(self.hypotheses))
        if not self.check.holds(self.left, self.relation, self.right):
            raise StepError(f"This step could not be {KINDS[self.checked]}: {self!r}")

    @property
    def checked(self) -> Kind:
        """How the step was checked."""
        return self.check.kind

    def latex(self) -> str:
        """The statement as LaTeX mathematics."""
        return f"{latex(self.left)} {RELATIONS[self.relation]} {latex(self.right)}"

    def __repr__(self) -> str:
        return f"{plain(self.left)} {self.relation} {plain(self.right)}   [{self.reason}]"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex()}$"
