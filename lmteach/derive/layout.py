"""A derivation set out as on a blackboard, in HTML, LaTeX and plain text.

The HTML has only inline styles that survive in an untrusted notebook. Each term
is a formula of its own, because MathJax does not break lines and a browser does.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..text import listed, tex
from .notation import latex, latex_pieces, plain
from .step import KINDS, RELATIONS, Step

if TYPE_CHECKING:
    from .derivation import Derivation

LONGEST_LEFT = 16  # characters; a longer left side starts in the right-hand column
_CELL = "display:table-cell;vertical-align:baseline;padding:0.25em 0"
_ASIDE = "font-size:0.88em;opacity:0.75"


def _lines(derivation: "Derivation") -> Iterator[tuple[Step, bool, str]]:
    """Each step, whether it continues the line above, and its reason.

    A hypothesis that is not the whole derivation's is stated where it begins to hold.
    """
    above = None
    for step in derivation:
        said = [*derivation.hypotheses, *(above.hypotheses if above else ())]
        new = [h for h in step.hypotheses if h not in said]
        reason = f"if {listed(new)}: " * bool(new) + step.reason
        continues = above is not None and step.left == above.right and not step.left.is_Number
        yield step, continues, reason + " (quoted)" * (step.checked == "quoted")
        above = step


def _given(derivation: "Derivation") -> str:
    return f"Suppose that {'; '.join(derivation.hypotheses)}." if derivation.hypotheses else ""


def _evidence(derivation: "Derivation") -> str:
    counts = Counter(step.checked for step in derivation)
    parts = [f"{counts[kind]} {words}" for kind, words in KINDS.items() if counts[kind]]
    return f"Steps: {'; '.join(parts).replace(KINDS['definition'], 'by definition')}." * bool(parts)


def _words(text: str) -> str:
    """Prose as HTML. MathJax finds no delimiter that a tag cuts off from its neighbours."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text, quote=False))


def _formula(code: str) -> str:
    return rf"\(\displaystyle {html.escape(code, quote=False)}\)"


def _terms(side: object, lead: str = "") -> str:
    first, *rest = latex_pieces(side)
    return "<wbr>".join(map(_formula, [lead + first, *("{}" + piece for piece in rest)]))


def _row(step: Step, continues: bool, reason: str) -> str:
    left, right = "", _terms(step.right, f"{{}}{RELATIONS[step.relation]} ")
    if not continues and len(plain(step.left)) <= LONGEST_LEFT:
        left = _formula(latex(step.left))
    elif not continues:
        right = f"{_terms(step.left)}<wbr>{right}"
    return (
        '<div class="lmteach-step" style="display:table-row">'
        f'<div style="{_CELL};text-align:right;white-space:nowrap">{left}</div>'
        f'<div style="{_CELL};width:100%">{right} '
        f'<span class="lmteach-reason" title="{KINDS[step.checked]}" '
        f'style="float:right;text-align:right;margin:0.2em 0 0 1.5em;{_ASIDE}">'
        f"{_words(reason)}</span></div></div>"
    )


def as_html(derivation: "Derivation") -> str:
    """One `lmteach-step` element for each step, inside a `lmteach-derivation`."""
    rows = [_row(*line) for line in _lines(derivation)]
    return (
        '<div class="lmteach-derivation" style="max-width:56em;text-align:left;line-height:1.4;'
        'overflow-x:auto;padding:0.2em 0">'
        f"<div><strong>{_words(derivation.title)}</strong></div><div>{_words(_given(derivation))}</div>"
        f'<div style="display:table;width:100%;margin:0.3em 0">{"".join(rows)}</div>'
        f'<div class="lmteach-conclusion">{_words(derivation.conclusion)}</div>'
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
        lines.append(f"  {left} {step.relation} {plain(step.right)}   [{reason}]")
    return "\n".join(filter(None, [*lines, derivation.conclusion]))
