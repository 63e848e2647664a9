"""What a check says to the student."""

import re
from dataclasses import dataclass
from html import escape
from typing import Literal

# The sign and the words carry the meaning; the colour only repeats it.
_LOOKS = {
    "right": ("✓ Right.", "#009e73"),
    "wrong": ("✗ Not yet.", "#d55e00"),
    "blank": ("○ Not answered.", "#888888"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """A status and a sentence. Text between backticks is displayed as code.

    >>> Verdict("wrong", "You divided by n, not n − p.")
    ✗ Not yet. You divided by n, not n − p.
    """

    status: Literal["right", "wrong", "blank"]
    message: str = ""

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} {self.message}".strip()

    def _repr_html_(self) -> str:
        heading, colour = _LOOKS[self.status]
        message = re.sub("`([^`]+)`", r"<code>\1</code>", escape(self.message, quote=False))
        return (
            '<div class="lmteach-verdict tex2jax_ignore mathjax_ignore" role="status" '
            f'style="border-left: 4px solid {colour}; background-color: {colour}1f; '
            f'padding: 0.5em 0.8em; line-height: 1.5"><b>{heading}</b> {message}</div>'
        )
