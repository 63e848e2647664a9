"""A derivation: a title, its hypotheses, checked steps and what they show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

from . import layout
from .step import Step

CONTINUED = " (continued)"


@dataclass(frozen=True, repr=False)
class Derivation(Sequence[Step]):
    """A sequence of checked steps. `d[k]` is a step, `d[:k]` the start and `d[k:]` the rest."""

    title: str
    steps: Sequence[Step]
    hypotheses: Sequence[str] = ()
    conclusion: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "steps", tuple(self.steps))
        object.__setattr__(self, "hypotheses", tuple(self.hypotheses))

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> "Derivation": ...
    def __getitem__(self, index: int | slice) -> "Step | Derivation":
        if not isinstance(index, slice):
            return self.steps[index]
        kept = range(len(self))[index]
        title = self.title
        if kept.start > 0:
            title = title.removesuffix(CONTINUED) + CONTINUED
        conclusion = self.conclusion if len(self) - 1 in kept else ""
        return replace(self, title=title, steps=self.steps[index], conclusion=conclusion)

    @property
    def result(self) -> Any:
        """The right side of the last step."""
        return self.steps[-1].right

    def latex(self) -> str:
        """An `align*` environment of the steps and their reasons."""
        return layout.as_latex(self)

    def reveal(self) -> Any:
        """A widget that shows one more step at each press of its button."""
        from .reveal import Reveal

        return Reveal(self)

    def __repr__(self) -> str:
        return layout.as_text(self)

    def _repr_html_(self) -> str:
        return layout.as_html(self)
