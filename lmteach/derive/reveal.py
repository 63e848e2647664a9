"""A derivation that appears one step at a time."""

from typing import Any

import ipywidgets as widgets

from .derivation import Derivation

# Otherwise the board would shrink to its contents, and the reasons would move at each step.
_FULL_WIDTH = "<style>.widget-htmlmath-content:has(.lmteach-derivation){flex:1;min-width:0}</style>"


class Reveal(widgets.VBox):
    """Buttons above the steps shown so far. With no kernel, the whole derivation shows."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        self.forward = widgets.Button(description="Next step", button_style="primary")
        self.back = widgets.Button(description="Back")
        self.counter = widgets.Label()
        self.board = widgets.HTMLMath()
        self.forward.on_click(lambda _: self.show(self.shown + 1))
        self.back.on_click(lambda _: self.show(self.shown - 1))
        super().__init__([widgets.HBox([self.forward, self.back, self.counter]), self.board])
        self.show(1)

    def show(self, steps: int) -> None:
        """Show the first so many steps."""
        self.shown: int = max(0, min(steps, len(self.derivation)))
        self.board.value = _FULL_WIDTH + self.derivation[: self.shown]._repr_html_()
        self.counter.value = f"{self.shown} of {len(self.derivation)}"
        self.back.disabled = self.shown == 0
        self.forward.disabled = self.shown == len(self.derivation)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = {"text/plain": repr(self.derivation), "text/html": self.derivation._repr_html_()}
        return super()._repr_mimebundle_(**options) | still
