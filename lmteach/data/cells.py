"""From a file to rows of cells, all still text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import LmteachError
from ..text import listed
from .values import is_number

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
SAMPLE = 500  # rows, from which the layout is judged
MOST_BYTES = 50_000_000
MOST_UNPACKED = 100_000_000
MOST_WORKBOOK_CELLS = 5_000_000


class Row(NamedTuple):
    """The cells of a row, and the line it starts on, counting from 1 as an editor does."""

    line: int
    cells: list[str]


class Reading(NamedTuple):
    """One way to split a file into rows.

    With `labels`, the rows may all start with a label that has no name, as R writes them.
    With `exact`, no separator marks an empty cell, so a short row cannot be trusted.
    """

    rows: list[Row]
    labels: bool = False
    exact: bool = False


def decode(path: Path, encoding: str | None) -> tuple[str, str]:
    """The file's text, and the name of its encoding."""
    from charset_normalizer import from_bytes

    # A table has too little prose to tell code pages apart by, so few are offered, and how
    # much the text looks like prose is given no say: the first of them that fits is taken.
    offered = [encoding] if encoding else list(ENCODINGS)
    match = from_bytes(
        path.read_bytes(), cp_isolation=offered, steps=1, chunk_size=1, threshold=np.inf
    ).best()
    if match is None:
        raise LmteachError(
            f"It is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            'Save it as CSV UTF-8, or name its encoding, as in encoding="cp1250".'
        )
    return str(match), ENCODINGS.get(match.encoding, match.encoding)


def lines_of(text: str) -> list[str]:
    """The lines, whichever system ended them."""
    return io.StringIO(text, newline=None).readlines()


def separator(lines: list[str]) -> str:
    """The separator that most often splits neighbouring lines into equally many cells."""
    if lines and (declared := re.match(r'"?sep=(.)', lines[0])):  # Excel's convention
        return declared[1]
    sample = list(islice((line for line in lines if line.strip() and line[0] != "#"), SAMPLE))
    widths = {
        sep: [len(cells) for cells in csv.reader(sample, delimiter=sep, skipinitialspace=True)]
        for sep in SEPARATORS
    }
    score = {sep: sum(a == b > 1 for a, b in pairwise(widths[sep])) for sep in SEPARATORS}
    with_commas = [word for line in sample for word in line.split() if "," in word]
    if sample and "," not in sample[0] and all(map(is_number, with_commas)):
        score[","] = -1  # they are all inside numbers
    best = max("\t;|,", key=lambda sep: (score[sep], sum(width > 1 for width in widths[sep])))
    usual = 2 * sum(width > 1 for width in widths[best]) > len(widths[best])
    return best if usual or score[best] > score[" "] else " "


def readings(lines: list[str], sep: str) -> Iterator[Reading]:
    """The ways to split the lines, plainest first: aligned text has more than one."""
    if sep != " ":
        # R quotes its row labels. Without quotes, a surplus comma may well be a decimal comma.
        labels = sep != "," or any(line.startswith('"') for line in lines[:SAMPLE])
        yield Reading(_delimited(lines, sep), labels=labels)
        if sep != "\t":
            return
        yield Reading(_delimited((re.sub("\t+", "\t", one) for one in lines), sep), exact=True)
    lines = [line.expandtabs().rstrip() for line in lines]
    words = _delimited((line.strip() for line in lines), " ")
    yield Reading(words, exact=True)
    phrases = [Row(i, re.split(" {2,}", line.strip())) for i, line in enumerate(lines, 1)]
    yield Reading(_if_apart(phrases), exact=True)
    yield Reading(words, exact=True, labels=True)
    yield Reading(_if_apart(_fixed_width(lines)), exact=True)


def _delimited(lines: Iterable[str], sep: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise LmteachError(
            f"Line {line} has a quotation mark that does not close at the end of its cell "
            f"({error}). Mend it, or leave the line out with skip=[{line}]."
        ) from None
    return rows


def _fixed_width(lines: list[str]) -> list[Row]:
    """Cut at the gutters that run down the whole table, so that a cell may be blank."""
    kept = [(i, line) for i, line in enumerate(lines, 1) if line and line[0] != "#"]
    ink = np.zeros(max((len(line) for _, line in kept), default=0), dtype=bool)
    for _, line in kept:
        ink[: len(line)] |= np.array(list(line)) != " "
    spans = np.flatnonzero(np.diff(ink, prepend=False, append=False)).reshape(-1, 2).tolist()
    return [Row(i, [line[a:b].strip() for a, b in spans]) for i, line in kept]


def _if_apart(rows: list[Row]) -> list[Row]:
    """The rows, or none if the split has left columns stuck together."""
    split = [row.cells for row in rows if len(row.cells) > 1]
    phrases = (cell.split() for cells in split for cell in cells if " " in cell)
    stuck = any(sum(map(is_number, words)) > 1 or words[0][0] == '"' for words in phrases)
    return [] if stuck or 2 * len(split) <= sum(any(row.cells) for row in rows) else rows


def workbook(path: Path, sheet: str | None, decimal: str) -> tuple[list[Row], str]:
    """The rows of one sheet, and its name."""
    from openpyxl import load_workbook

    too_large = LmteachError(
        f"A workbook may hold {MOST_WORKBOOK_CELLS:,} cells on a sheet, and "
        f"{MOST_UNPACKED // 10**6} MB when unpacked. Save the table as CSV."
    )
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        book = None
        if size <= MOST_UNPACKED:
            book = load_workbook(io.BytesIO(path.read_bytes()), data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        raise LmteachError("It is not a sound xlsx workbook. Save it as xlsx or CSV.") from None
    if book is None:
        raise too_large
    page = _choose(book.worksheets, sheet)
    if page.max_row * page.max_column > MOST_WORKBOOK_CELLS:
        raise too_large
    grid = [[_written(value, decimal) for value in row] for row in page.values]
    for merged in page.merged_cells.ranges:  # a label merged down several rows belongs to each
        for row in grid[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    return [Row(i, cells) for i, cells in enumerate(grid, 1)], page.title


def _choose(pages: list[Any], sheet: str | None) -> Any:
    if sheet is None:
        shown = [page for page in pages if page.sheet_state == "visible" and page.max_row > 1]
        found = [page for page in shown if page.max_column > 1] or shown or pages[:1]
    else:
        found = [page for page in pages if page.title == sheet]
    if len(found) != 1:
        titles = [repr(page.title) for page in found or pages]
        cause = "Several sheets hold tables:" if found else f"It has no sheet {sheet!r}, only"
        raise LmteachError(f"{cause} {listed(titles, 20)}. Choose one, as in sheet={titles[0]}.")
    return found[0]


def _written(value: object, decimal: str) -> str:
    if isinstance(value, float):
        # 1.234 becomes 1.2340, which cannot be mistaken for a thousand and more.
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value)).replace(".", decimal)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(value).strip()
