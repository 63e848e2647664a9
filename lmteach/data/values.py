"""From columns of text to numbers, truth values and labels."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..errors import LmteachError
from ..text import listed

MISSING = ("", ".", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL")
# These are missing among numbers, but may be real levels among text: Na is sodium.
_NO_NUMBER = re.compile(r"n\.?a\.?|#?n/a|nan|null|missing|[-–—.?]+|#[a-z/0]+[!?]|#nv", re.I)
_SIGN = re.compile(r"^([-+]?)([$€£]) ?| ?([%$€£])$")
_INVISIBLE = str.maketrans("\u00a0\u2009\u202f", "   ", "\0\u200b\ufeff")
_TYPOGRAPHIC = str.maketrans("−–－．０１２３４５６７８９", "---.0123456789")


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return re.compile(rf"[-+]?(?:{digits}(?:e[-+]?[0-9]+)?|inf|infinity)", re.I)


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def tidy(cell: str) -> str:
    """`cell` without differences that no reader can see, such as two spellings of an accent."""
    if cell.isascii() and "\0" not in cell:
        return cell
    return unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).strip()


def _plain(cell: str) -> str:
    return cell if cell.isascii() else tidy(cell).translate(_TYPOGRAPHIC)


def is_number(cell: str) -> bool:
    """Whether the cell is a number in either convention.

    >>> is_number("1.234,5"), is_number("12%"), is_number("1.2.3")
    (True, True, False)
    """
    bare = _SIGN.sub(r"\1", _plain(cell))
    return any(pattern.fullmatch(bare) for pattern in _NUMBER.values())


def is_missing(cell: str) -> bool:
    """Whether the cell, in a column of numbers, says that there is no value."""
    return cell in MISSING or bool(_NO_NUMBER.fullmatch(cell))


class Column:
    """One column's distinct cells, and the decimal marks with which they are all numbers."""

    def __init__(self, name: str, cells: Collection[str], missing: Collection[str]) -> None:
        self.name = name
        self.codes, distinct = pd.factorize(np.array(cells, dtype=object))
        self.text = [None if cell in missing else cell for cell in map(tidy, distinct)]
        self.gaps = {cell for cell in self.text if cell and _NO_NUMBER.fullmatch(cell)}
        self.bare = [_plain(cell) if cell and cell not in self.gaps else None for cell in self.text]
        self.sign = self._strip_sign()
        self.present = [cell for cell in self.bare if cell]
        self.marks = {m for m, form in _NUMBER.items() if all(map(form.fullmatch, self.present))}

    def _strip_sign(self) -> str:
        """Take off a per cent or currency sign, if every value has the same one."""
        signs = set()
        for cell in filter(None, self.bare):
            if not (found := _SIGN.search(cell)):
                return ""
            signs.add(found[2] or found[3])
        if len(signs) != 1:
            return ""
        self.bare = [cell and _SIGN.sub(r"\1", cell) for cell in self.bare]
        return signs.pop()

    def numbers(self, decimal: str) -> np.ndarray:
        """The column as integers if it can be, and otherwise as correctly rounded floats."""
        table = str.maketrans(dict.fromkeys(".,'’ ", "") | {decimal: "."})
        cells = [cell.translate(table) if cell else "nan" for cell in self.bare]
        try:
            return np.array([int(cell) for cell in cells], dtype=np.int64)[self.codes]
        except (ValueError, OverflowError):
            return np.array([float(cell) for cell in cells])[self.codes]

    def labels(self) -> pd.Series:
        """The column as truth values if it can be, and otherwise as text."""
        if {cell.lower() for cell in self.text if cell} <= {"true", "false"}:
            truth = pd.Series([cell and cell.lower() == "true" for cell in self.text], dtype=object)
            return truth.astype("boolean" if None in self.text else bool).take(self.codes)
        return pd.Series([cell or np.nan for cell in self.text]).take(self.codes)


def convert(
    columns: list[Column], lines: list[int], sep: str | None, decimal: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and remarks on whatever in it the reader should know of."""
    shown = {mark for column in columns if len(column.marks) == 1 for mark in column.marks}
    table: dict[str, object] = {}
    remarks = []
    for column in columns:
        marks = column.marks & {decimal} if decimal else column.marks
        if not marks or (column.gaps and not column.present):
            table[column.name] = column.labels().array
            remarks += _doubts(column, lines, decimal)
            continue
        mark = min(marks) if len(marks) == 1 else _settle(column, lines, shown, sep)
        table[column.name] = column.numbers(mark)
        if mark == "," and any("," in cell for cell in column.present):
            remarks.append("Commas in numbers are decimal marks.")
        if column.sign:
            remarks.append(f"{column.name!r} is in {column.sign}.")
        if column.gaps:
            remarks.append(f"Took {listed(map(repr, sorted(column.gaps)))} as missing.")
    if empty := [repr(column.name) for column in columns if not any(column.text)]:
        remarks.append(f"There are no values in {listed(empty)}.")
    return pd.DataFrame(table), list(dict.fromkeys(remarks))


def _settle(column: Column, lines: list[int], shown: set[str], sep: str | None) -> str:
    """The decimal mark of a column such as 1,234 and 5,678, which reads both ways."""
    marked = next((cell for cell in column.present if "," in cell or "." in cell), None)
    if marked is None:
        return "."
    if len(shown) == 1:
        return min(shown)
    hundreds = any(re.fullmatch("-?[0-9]{3}", cell) for cell in column.present)
    if "." in marked and (sep == "," or (sep != ";" and not hundreds and not shown)):
        return "."
    mark, other = (",", ".") if "," in marked else (".", ",")
    raise LmteachError(
        f"In {column.name!r}, {marked!r} on line {_line(column, column.bare.index(marked), lines)} "
        f"could be {marked.replace(mark, '.')} or {marked.replace(mark, '')}, and nothing else in "
        f'the file says which. Pass decimal="{mark}" for the first or decimal="{other}" for the '
        "second."
    )


def _doubts(column: Column, lines: list[int], decimal: str | None) -> list[str]:
    """What looks like a slip in a column of text."""
    cells = [cell for cell in column.text if cell]
    if 2 * sum(map(is_number, cells[:1000])) > len(cells[:1000]):
        fits = [
            [not c or bool(_NUMBER[m].fullmatch(c)) for c in column.bare] for m in decimal or ".,"
        ]
        odd = max(fits, key=sum).index(False)
        line = _line(column, odd, lines)
        return [f"{column.name!r} is text, because line {line} holds {column.text[odd]!r}."]
    seen: dict[str, str] = {}
    for cell in cells[:1000]:
        twin = seen.setdefault(unicodedata.normalize("NFKC", cell).casefold().rstrip("."), cell)
        if twin != cell:
            return [f"{column.name!r} has both {twin!r} and {cell!r}, which count as different."]
    return []


def _line(column: Column, code: int, lines: list[int]) -> int:
    return lines[int(np.argmax(column.codes == code))]
