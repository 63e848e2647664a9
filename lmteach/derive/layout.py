"""A derivation set out as on a blackboard, in HTML, LaTeX and plain text.

The HTML has only inline styles that survive in an untrusted notebook. Each term
is a formula of its own, because MathJax does not break lines and a browser does.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING
from unicodedata import combining, normalize

import sympy as sp

from ..text import listed, tex
from .notation import SUBSCRIPT, latex, latex_pieces, plain
from .step import KINDS, RELATIONS, Step

if TYPE_CHECKING:
    from .derivation import Derivation

WIDTH = 38  # ems of mathematics that fit in a column of 700 pixels
WIDEST_LEFT = 10  # a wider left side starts in the right-hand column
_CELL = "display:table-cell;vertical-align:baseline;padding:0.25em 0"
_ASIDE = "font-size:0.88em;opacity:0.75"


def _lines(derivation: "Derivation") -> Iterator[tuple[Step, bool, str]]:
    """Each step, whether it continues the line above, and its reason.

    A hypothesis that is not the whole derivation's is stated where it begins to hold,
    and a reason shared by neighbouring lines is given once.
    """
    above = None
    for step in derivation:
        said = [*derivation.hypotheses, *(above.hypotheses if above else ())]
        new = [h for h in step.hypotheses if h not in said]
        repeated = above is not None and not new and step.reason == above.reason
        reason = "" if repeated else step.reason
        if new:
            reason = f"if {listed(new)}: {reason}"
        if step.checked == "quoted":
            reason += " (quoted)"
        continues = above is not None and step.left == above.right and not step.left.is_Number
        yield step, continues, reason
        above = step


def _given(derivation: "Derivation") -> str:
    return f"Suppose that {'; '.join(derivation.hypotheses)}." if derivation.hypotheses else ""


def _evidence(derivation: "Derivation") -> str:
    counts = Counter(step.checked for step in derivation)
    words = KINDS | {"definition": "by definition"}
    parts = [f"{counts[kind]} {words[kind]}" for kind in KINDS if counts[kind]]
    return f"Steps: {'; '.join(parts)}." if parts else ""


def as_words(text: str) -> str:
    """Prose as HTML. MathJax finds no delimiter that a tag cuts off from its neighbours."""
    text = re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text, quote=False))
    text = re.sub(r"\^\((−?1/2)\)", r"<sup>\1</sup>", text)
    text = re.sub(rf"\^([α-ω]{SUBSCRIPT}*|\w{SUBSCRIPT}+)", r"<sup>\1</sup>", text)
    return re.sub(f"{SUBSCRIPT}+", lambda low: f"<sub>{normalize('NFKC', low[0])}</sub>", text)


def as_formula(code: str) -> str:
    return rf"\(\displaystyle {html.escape(code, quote=False)}\)"


def _width(part: sp.Basic) -> float:
    """Roughly how many ems wide an expression is when typeset."""
    if isinstance(part, sp.MatrixBase):
        return 1 + sum(1 + max(map(_width, part[:, j])) for j in range(part.cols))
    if part.is_Add:
        return sum(1.2 + _width(term) for term in part.args) - 1
    if part.is_Mul:
        below = [f for f in part.args if f.is_Pow and f.exp.is_negative]
        above = [f for f in part.args if f not in below and f != -1]
        return max(sum(_width(f) + 0.6 * f.is_Add for f in row) for row in (above, below))
    if part.is_Pow or isinstance(part, sp.exp):
        base, exponent = part.as_base_exp()
        return _width(base) + 0.6 * (base.is_Add + _width(exponent) * (exponent != -1))
    if part.is_Function:
        return 0.8 + 0.5 * min(len(str(part.func)), 3) + sum(map(_width, part.args))
    if isinstance(part, sp.Sum):
        return 1.3 + _width(part.function)
    letters = [c for c in plain(part) if not combining(c)]
    return sum(0.3 if re.match(f"{SUBSCRIPT}|[′ ()]", c) else 0.6 for c in letters)


def _terms(side: sp.Basic, room: float, lead: str = "") -> str:
    """A side as formulas between which the line may break, in smaller type if one is too wide."""
    first, *rest = latex_pieces(side)
    formulas = "<wbr>".join(map(as_formula, [lead + first, *("{}" + piece for piece in rest)]))
    widest = 1.5 + max(map(_width, side.args if side.is_Add else [side]))
    if widest <= room:
        return formulas
    return f'<span style="font-size:{max(room / widest, 0.55):.0%}">{formulas}</span>'


def _row(step: Step, continues: bool, reason: str, room: float) -> str:
    left, right = "", _terms(step.right, room, f"{{}}{RELATIONS[step.relation]} ")
    if not continues and _width(step.left) <= WIDEST_LEFT:
        left = as_formula(f"{{{latex(step.left)}}}")
    elif not continues:
        right = f"{_terms(step.left, room)}<wbr>{right}"
    return (
        '<div class="lmteach-step" style="display:table-row">'
        f'<div style="{_CELL};text-align:right;white-space:nowrap">{left}</div>'
        f'<div style="{_CELL};width:100%">'
        f'<div style="display:flex;flex-wrap:wrap;align-items:baseline"><div>{right}</div>'
        f'<div class="lmteach-reason" title="{KINDS[step.checked]}" '
        f'style="margin-left:auto;padding-left:1.5em;text-align:right;{_ASIDE}">'
        f"{as_words(reason)}</div></div></div></div>"
    )


def as_html(derivation: "Derivation") -> str:
    """One `lmteach-step` element for each step, inside a `lmteach-derivation`."""
    lefts = [_width(step.left) for step, continues, _ in _lines(derivation) if not continues]
    room = WIDTH - max((left for left in lefts if left <= WIDEST_LEFT), default=0)
    rows = [_row(*line, room) for line in _lines(derivation)]
    return (
        '<div class="lmteach-derivation" style="max-width:52em;text-align:left;line-height:1.4;'
        'overflow-x:auto;overflow-y:hidden;padding:0.2em 0">'
        f"<div><strong>{as_words(derivation.title)}</strong></div><div>{as_words(_given(derivation))}</div>"
        f'<div style="display:table;width:100%;margin:0.3em 0">{"".join(rows)}</div>'
        f'<div class="lmteach-conclusion">{as_words(derivation.conclusion)}</div>'
        f'<div class="lmteach-evidence" style="{_ASIDE}">{_evidence(derivation)}</div></div>'
    )


def as_latex(derivation: "Derivation") -> str:
    """An `align*` environment."""
    rows = [
        f"{'' if continues else latex(step.left)} &{RELATIONS[step.relation]} {latex(step.right)}"
        f" && {tex(reason)}"
        for step, continues, reason in _lines(derivation)
    ]
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"


def as_text(derivation: "Derivation") -> str:
    """Plain text, the same on every run."""
    lines = [derivation.title, _given(derivation)]
    for step, continues, reason in _lines(derivation):
        left = " " if continues else plain(step.left)
        lines.append(
            f"  {left} {step.relation} {plain(step.right)}   [{reason}]".removesuffix("   []")
        )
    return "\n".join(filter(None, [*lines, derivation.conclusion]))
