"""How summaries and equations look, in a notebook and as plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from textwrap import fill

MOST_ROWS = 40


@dataclass(frozen=True)
class Summary:
    """A title, a table of text whose first row is its heading, some facts, and notes."""

    title: str
    subtitle: str
    table: Sequence[Sequence[str]]
    facts: Sequence[str]
    notes: Sequence[str]

    def _rows(self) -> Sequence[Sequence[str]]:
        if (hidden := len(self.table) - 1 - MOST_ROWS) <= 0:
            return self.table
        return [
            *self.table[:11],
            [f"… {hidden + MOST_ROWS - 10:,} more", *[""] * (len(self.table[0]) - 1)],
        ]

    def text(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in rows
        ]
        notes = [fill(f"Note: {note}", 88, subsequent_indent="  ") for note in self.notes]
        return "\n".join([self.title, self.subtitle, "", *table, "", *self.facts, *notes])

    def html(self) -> str:
        heading, *rows = self._rows()
        head = "".join(f"<th>{escape(cell)}</th>" for cell in heading)
        body = "".join(
            f'<tr><th style="text-align:left">{escape(row[0])}</th>'
            + "".join(f"<td>{escape(cell)}</td>" for cell in row[1:])
            + "</tr>"
            for row in rows
        )
        note = (
            '<div style="border-left:3px solid #e69f00;padding-left:.6em;margin-top:.5em">{}</div>'
        )
        # The two classes keep MathJax from reading a dollar in a column's name as mathematics.
        return (
            '<div class="lmteach-summary mathjax_ignore tex2jax_ignore" style="max-width:52em">'
            f"<div><b>{escape(self.title)}</b></div><div>{escape(self.subtitle)}</div>"
            '<table style="margin:.6em 0;font-size:inherit;font-variant-numeric:tabular-nums">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            + "".join(f"<div>{escape(fact)}</div>" for fact in self.facts)
            + "".join(note.format(escape(text)) for text in self.notes)
            + "</div>"
        )
