"""Numbers, lists and users' own text, written for people to read."""

import math
import re
from collections.abc import Iterable

# MathJax has no escapes inside \text{}, so these characters are set between pieces of text.
_TEX = {c: "\\" + c for c in "$&%#_{}"} | {
    "\\": r"\backslash ",
    "^": r"\hat{\ }",
    "~": r"{\sim}",
    "<": r"{\lt}",
    ">": r"{\gt}",
}


def tex(text: object) -> str:
    r"""LaTeX mathematics that displays `text` as it was typed.

    >>> print(tex("body_mass"))
    \text{body}\_\text{mass}
    """
    pieces = re.split(f"([{re.escape(''.join(_TEX))}])", str(text))
    return "".join(_TEX.get(piece) or rf"\text{{{piece}}}" for piece in pieces if piece)


def number(x: float, digits: int = 4) -> str:
    """`x` to so many significant digits, without an exponent where that is easier to read.

    >>> number(3.93241), number(11353.52), number(1.49e-12), number(float("nan"))
    ('3.932', '11354', '1.49e-12', 'NaN')
    """
    if math.isnan(x):
        return "NaN"
    return f"{x:.0f}" if 10**digits - 0.5 <= abs(x) < 1e9 else f"{x + 0.0:.{digits}g}"


def shortened(text: str, most: float) -> str:
    """Plain text, cut to so many characters.

    >>> shortened("Intercept", 6)
    'Inter…'
    """
    keep = max(int(most), 2)
    return text if len(text) <= keep else text[: keep - 1] + "…"


def listed(items: Iterable[object], most: int = 6) -> str:
    """The items as a phrase, cut short after `most` of them.

    >>> listed("abc"), listed(range(9), most=2)
    ('a, b and c', '0, 1 and 7 more')
    """
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(n: int, noun: str) -> str:
    """A count with its noun.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
