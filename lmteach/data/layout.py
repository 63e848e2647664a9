"""Where the table lies among a file's rows: its names, its body, and what surrounds them.

Field notes, week 3,,       a title: it does not span the table
plot,mass,height            the names: the fullest row above the first row of numbers
,(g),(cm)                   units
a,3.1,12                    the body
b,2.9,14
Total,6.0,26                a summary of the body
"""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from ..errors import LmteachError
from ..text import counted
from .cells import SAMPLE, Reading, Row
from .values import Column, is_missing, is_number, tidy

_RULE = re.compile(r"[-=:+_| ]*[-=_]{3}[-=:+_| ]*|```\w*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/%°µ²³].*|[mckn]?[mgsl]|min|h|days?|years?|ft|in|lb|units?", re.I
)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?", re.I)


@dataclass(frozen=True)
class Layout:
    """A table's names and rows, each row as wide as the names, and the lines left out."""

    names: list[str]
    body: list[Row]
    skipped: list[int]


def find_table(reading: Reading, header: int | None, fill: bool) -> Layout:
    """The table. `header` is the line of the names, or 0 for none, or None to look for it."""
    rows = [r for r in reading.rows if any(r.cells) and not _RULE.fullmatch("".join(r.cells))]
    sample = [row for row in rows if not _is_comment(row)][:SAMPLE]
    if not sample:
        raise LmteachError("It holds no table. Check that it was saved completely.")
    shape = _Shape(sample)
    if header == 0:
        top = Row(0, [f"x{j + 1}" for j in range(shape.width)])
    elif header is None:
        top = _header(rows, shape)
    elif not (top := next((row for row in rows if row.line == header), Row(0, []))).cells:
        raise LmteachError(f"Line {header} has no names on it. Lines count from 1.")
    names = _uncommented(top.cells)
    body = [r for r in rows if r.line > top.line and not _is_comment(r) and r.cells != top.cells]
    if all(re.fullmatch("'.*'", name) for name in names):
        names = [name[1:-1] for name in names]
    if body and header is None and _is_units(body[0], top, shape):
        del body[0]
    while len(body) > 1 and (_is_footnote(body, shape) or _is_summary(body)):
        del body[-1]
    if not body:
        raise LmteachError(f"It has names, on line {top.line}, but no rows of data below them.")
    if reading.labels and _has_labels(body, names):
        names = ["", *names]
    kept = {top.line, *(row.line for row in body)}
    skipped = [row.line for row in rows if row.line not in kept]
    # A short row may leave off only columns that are mostly empty.
    least = len(names) if reading.exact else max(shape.used, default=0) + 1
    return Layout(list(map(tidy, names)), _squared(body, names, 0 if fill else least), skipped)


class _Shape:
    """What most rows are like: their width, the columns they fill, and those with numbers."""

    def __init__(self, rows: list[Row]) -> None:
        self.width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
        usual = [row.cells for row in rows if len(row.cells) == self.width]
        columns = list(enumerate(zip(*usual, strict=True)))
        self.filled = median_low(sum(map(bool, cells)) for cells in usual)
        self.used = [j for j, cells in columns if 2 * sum(map(bool, cells)) >= len(cells)]
        self.numeric = [j for j, cells in columns if _mostly_numbers(cells[-50:])]

    def kinds(self, row: Row) -> tuple[int, int]:
        """How many numbers, and how many words, the row has where numbers belong."""
        cells = [row.cells[j] for j in self.numeric if j < len(row.cells)]
        numbers = sum(map(is_number, cells))
        return numbers, len(cells) - numbers - sum(map(is_missing, cells))

    def has_numbers(self, row: Row) -> bool:
        """Whether the row has more numbers than words where numbers belong."""
        numbers, words = self.kinds(row)
        return numbers > words

    def is_data(self, row: Row) -> bool:
        """Whether the row is as full as most, with numbers where they belong."""
        return self.has_numbers(row) and sum(map(bool, row.cells)) >= self.filled

    def span(self, row: Row) -> int:
        """How many columns the row would name. Row labels, in the first, need no name."""
        cells = _uncommented(row.cells)
        if len(cells) == self.width - 1 and all(cells):
            return len(self.used) - (len(cells) == 1)
        return sum(j < len(cells) and bool(cells[j] or j == 0) for j in self.used)


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_number, present)) >= max(len(present), 1)


def _is_comment(row: Row) -> bool:
    """'# note' is a comment, but '#1' and '#N/A' are values."""
    first = row.cells[0]
    return first[:1] == "#" and (first[1:2] in " #" or not any(row.cells[1:])) and first != "#N/A"


def _uncommented(cells: list[str]) -> list[str]:
    """Names written after '# ', as numpy.savetxt writes them."""
    return [cells[0].removeprefix("# "), *cells[1:]]


def _header(rows: list[Row], shape: _Shape) -> Row:
    plain = [row for row in rows[: 20 * SAMPLE] if not _is_comment(row)][:SAMPLE]
    first = next((row for row in plain if shape.is_data(row)), None)
    above = [row for row in plain if first is None or row.line < first.line]
    above = [row for row in above if 2 * shape.span(row) >= len(shape.used)]
    above = [row for row in above if not shape.has_numbers(row)]
    if first is None and above:  # a table of text
        return next((row for row in above if shape.span(row) > 1), above[0])
    if first is None:
        first = plain[0]
    if above:
        # Of the fullest rows, the first in the block that is nearest to the data.
        fullness = [
            (shape.span(row), _distinct(row), len(row.cells) == shape.width) for row in above
        ]
        best = [row for row, full in zip(above, fullness, strict=True) if full == max(fullness)]
        lines = {row.line for row in best}
        top = [row for row in best if row.line - 1 not in lines][-1]
        if shape.span(top) > 1 or not _counts_up(first):
            return top
    if _counts_up(first):
        return first
    if comments := [row for row in rows if row.line < first.line and _is_comment(row)]:
        line, cells = comments[-1]
        if cells[0] == "#" and len(cells) > shape.width:
            cells = cells[1:]
        if len(cells) == shape.width:
            return Row(line, cells)
    raise LmteachError(
        f"No row of names stands above the data on line {first.line}. Pass header=False to call "
        f"the columns x1, x2, …, or the number of the line with the names: header={first.line}."
    )


def _distinct(row: Row) -> bool:
    """Names differ from each other, but units and the names of groups of columns repeat."""
    filled = [cell for cell in row.cells if cell]
    return len(set(filled)) == len(filled)


def _counts_up(row: Row) -> bool:
    """Whether the row is a name and then years or the like, in even steps."""
    steps = np.diff([int(cell) for cell in row.cells if cell.isdecimal() and len(cell) < 10])
    even = len(steps) > 1 and len(set(steps)) == 1 and steps[0] > 0
    return even and len(steps) + 1 == sum(map(is_number, row.cells)) and not is_number(row.cells[0])


def _is_units(row: Row, top: Row, shape: _Shape) -> bool:
    numbers, words = shape.kinds(row)
    if numbers or not words:
        return False
    cells = [row.cells[j] for j in shape.numeric if j < len(row.cells) and row.cells[j]]
    if 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells):
        return True
    if words > 1:
        raise LmteachError(
            f"Lines {top.line} and {row.line} both look like names. Pass header={row.line} to use "
            f"the second, skip=[{row.line}] to use the first, or header={top.line} if the second "
            "is data."
        )
    return False


def _is_footnote(body: list[Row], shape: _Shape) -> bool:
    """Whether the last row is words alone, which do not fit the table or stand apart from it."""
    last = body[-1]
    if shape.width == 1 or is_missing(last.cells[0]) or is_number(last.cells[0]):
        return False
    tail = 1
    while tail < len(body) and body[-tail].line - body[-tail - 1].line == 1 and tail < 20:
        tail += 1
    apart = tail < min(len(body), 20) and not any(shape.kinds(row)[0] for row in body[-tail:])
    if any(last.cells[1:]):
        return apart and len(last.cells) != shape.width
    return apart or len(last.cells) == 1 or 0 in shape.numeric


def _is_summary(body: list[Row]) -> bool:
    """Whether the last row is called a total or a mean, and some number in it is one."""
    *rows, last = body
    label = next(cell for cell in last.cells if cell)
    if not _SUMMARY.fullmatch(label) or any(label in row.cells for row in rows):
        return False
    rows = [row for row in rows if not _SUMMARY.fullmatch(row.cells[0])]
    for cells in zip(*(row.cells for row in [*rows, last]), strict=False):
        if not (rows and is_number(cells[-1])):
            continue
        column = Column("", cells, [""])
        for mark in column.marks:
            *values, claimed = column.numbers(mark)
            present = [value for value in values if not np.isnan(value)] or [np.nan]
            if np.isclose(claimed, [np.sum(present), np.mean(present)], rtol=5e-3).any():
                return True
    return False


def _has_labels(body: list[Row], names: list[str]) -> bool:
    longer = all(len(row.cells) == len(names) + 1 for row in body)
    filled = 2 * sum(bool(row.cells[-1]) for row in body) > len(body)
    if any("  " in name for name in names):  # more likely, a separator was typed as spaces
        return False
    return longer and filled and len({row.cells[0] for row in body}) == len(body)


def _squared(body: list[Row], names: list[str], least: int) -> list[Row]:
    """The rows at one width, if each has at least `least` cells and none beyond the names."""
    width = len(names)
    named = max((j for j, name in enumerate(names) if name), default=0) + 1
    for line, cells in body:
        if len(cells) < min(least, named) or any(cells[width:]):
            mend = "pass fill=True if its last cells are missing"
            if len(cells) > width:
                mend = "put quotation marks round a value that holds the separator"
            raise LmteachError(
                f"Line {line} has {counted(len(cells), 'cell')}, but the table has "
                f"{counted(named, 'name')}. Mend the line, leave it out with skip=[{line}], or "
                f"{mend}. If the names or the separator were mistaken, pass header= or sep=."
            )
    return [
        r if len(r.cells) == width else Row(r.line, (r.cells + [""] * width)[:width]) for r in body
    ]
