"""All that a derivation needs to build expressions and to show them in the course's notation."""

import re
from typing import Any

import sympy as sp

from .printers import Latex, Text
from .written import (
    GREEK,
    SUBSCRIPT,
    UNITS,
    Cov,
    E,
    Typed,
    TypedMatrix,
    Var,
    add,
    over,
    signed,
    times,
)

__all__ = [
    "GREEK",
    "SUBSCRIPT",
    "UNITS",
    "Cov",
    "E",
    "Typed",
    "TypedMatrix",
    "Var",
    "add",
    "latex",
    "latex_pieces",
    "over",
    "plain",
    "prose",
    "signed",
    "times",
]


def latex(expression: Any) -> str:
    r"""LaTeX for an expression, with its terms in written order.

    >>> y, mu = sp.symbols("y mu")
    >>> print(latex(over(add(y, -mu), 2)))
    \frac{y - \mu}{2}
    """
    return " ".join(latex_pieces(expression))


def latex_pieces(expression: Any) -> list[str]:
    """The LaTeX of an expression, cut where a line may break."""
    printer = Latex({"order": "none"})
    is_sum = isinstance(expression, sp.Add)
    pieces = printer.pieces(expression) if is_sum else [printer.doprint(expression)]
    return list(map(_small_brackets, pieces))


def _small_brackets(code: str) -> str:
    """Brackets stretch only around what is tall; a hat or a prime is no reason."""
    low = r"\\left\(((?:(?!\\(?:left|right|frac|begin|sum|prod|int|binom)).)*)\\right\)"
    smaller = re.sub(low, r"(\1)", code)
    return code if smaller == code else _small_brackets(smaller)


def prose(expression: Any) -> str:
    """An expression as it would stand in a sentence."""
    return plain(expression).replace("*", "·").replace("-", "−")


def plain(expression: Any) -> str:
    """An expression as one line of text.

    >>> plain(add(sp.Symbol("betahat_1") ** 2, -sp.Symbol("lambda")))
    'β̂₁² - λ'
    """
    return re.sub(r"\^2(?![\d.])", "²", Text({"order": "none"}).doprint(expression))
