"""Read a table as people save it."""

import csv
import zipfile
from collections.abc import Collection, Iterable
from numbers import Integral
from os import PathLike
from pathlib import Path

import pandas as pd

from ..errors import LmteachError
from ..text import counted, listed
from . import cells
from .layout import Layout, find_table
from .showing import as_typed
from .values import MISSING, Column, convert

_OTHER_FORMATS = ".xls .ods .numbers .sav .dta .rds .rda .rdata .sas7bdat .parquet .json .pdf .gz"


def read_data(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | bool | None = None,
    skip: int | Collection[int] = (),
    missing: str | float | Collection[str | float] = (),
    fill: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """The table in a CSV, TSV, aligned text or xlsx file. It prints a line on what it read.

    The options settle what the file leaves open, and a refusal names the one that is needed:
    `sep` between cells (" " for aligned text); the `decimal` mark; `header`, the line of the
    names counting from 1, or False; lines to `skip`; more codes for `missing`, such as -999;
    whether to `fill` short rows with missing values; a workbook's `sheet`; the `encoding`.

    >>> cars = read_data(Path(__file__).parent / "tables" / "cars.csv")
    Read 50 rows and 2 columns from cars.csv (commas, UTF-8).
    """
    if not isinstance(path, str | PathLike):
        raise LmteachError(f"read_data needs the name of a file, not a {type(path).__name__}.")
    if decimal not in (None, ".", ","):
        raise LmteachError(f'decimal must be "." or ",", not {decimal!r}.')
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise LmteachError(f'sep must be one character, such as ";" or " ", not {sep!r}.')
    file = _checked(Path(path).expanduser())
    skip = set(skip) if isinstance(skip, Iterable) else {skip}
    if not all(isinstance(i, Integral) for i in (*skip, header or 0)):
        raise LmteachError("header and skip are line numbers, as in header=3, skip=[1, 2].")
    line = None if header is None or header is True else int(header)
    if line == 0 and header is not False:
        raise LmteachError("Lines count from 1: pass header=1 for the first, or header=False.")
    codes = [missing] if isinstance(missing, str | int | float) else missing
    try:
        if zipfile.is_zipfile(file) or file.suffix.lower() == ".xlsx":
            rows, title = cells.workbook(file, sheet, decimal or ".")
            layout = find_table(cells.Reading([r for r in rows if r.line not in skip]), line, fill)
            sep, form = None, f"sheet {title!r}"
        else:
            text, encoded = cells.decode(file, encoding)
            lines = ["\n" if i in skip else one for i, one in enumerate(cells.lines_of(text), 1)]
            sep = sep or cells.separator(lines[max((line or 1) - 1, 0) :])
            layout = _text_table(lines, sep, line, fill)
            form = f"{cells.SEPARATORS.get(sep, repr(sep))}, {encoded}"
        table, remarks = _frame(layout, sep, decimal, [str(code) for code in codes])
    except (LmteachError, csv.Error, OSError) as error:
        raise LmteachError(f"Cannot read {file.name}. {error}") from None
    if not quiet:
        size = f"{counted(len(table), 'row')} and {counted(table.shape[1], 'column')}"
        print(f"Read {size} from {file.name} ({form}).", *remarks, sep="\n")
    return table


def _checked(file: Path) -> Path:
    if not file.is_file():
        nearby = [f.name for f in file.parent.glob("*") if f.suffix in (".csv", ".txt", ".xlsx")]
        advice = "Put the file beside the notebook."
        if nearby:
            advice = f"Beside it are {listed(sorted(nearby))}."
        raise LmteachError(
            f"There is no file {str(file)!r}, looking from the folder {Path.cwd().name!r}. {advice}"
        )
    if file.suffix.lower() in _OTHER_FORMATS.split():
        raise LmteachError(f"read_data cannot read {file.suffix} files. Save it as CSV or xlsx.")
    if file.stat().st_size > cells.MOST_BYTES:
        raise LmteachError(
            f"{file.name} is over read_data's limit of {cells.MOST_BYTES // 10**6} MB. "
            "Read it with pandas or polars, whose tables lt.lm accepts."
        )
    return file


def _text_table(lines: list[str], sep: str, header: int | None, fill: bool) -> Layout:
    """The table from the plainest way of splitting the lines that gives one."""
    if lines and lines[0].lstrip('"').startswith("sep="):
        lines = ["\n", *lines[1:]]
    refusals = []
    for reading in cells.readings(lines, sep):
        try:
            return find_table(reading, header, fill)
        except LmteachError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _frame(
    layout: Layout, sep: str | None, decimal: str | None, codes: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    missing = {*MISSING, *codes, *(code + end for code in codes for end in (".0", ".00", ",0"))}
    contents = zip(*(row.cells for row in layout.body), strict=True)
    found = [(n, cs) for n, cs in zip(layout.names, contents, strict=True) if n or any(cs)]
    labelled = len(found) > 1 and not found[0][0] and len(set(found[0][1])) == len(layout.body)
    columns, renamed = [], []
    taken = {name for name, _ in found}
    for j, (name, content) in enumerate(found):
        unique = name
        if not name or name in (earlier for earlier, _ in found[:j]):
            unique = f"{name or 'column'}_{j + 1}"
            while unique in taken:
                unique += "_"
            if j or not labelled:
                renamed.append(repr(unique))
        columns.append(Column(unique, content, missing))
    table, remarks = convert(columns, [row.line for row in layout.body], sep, decimal)
    if labelled:
        table = table.set_index(columns[0].name).rename_axis(None)
        remarks.insert(0, "The first column labels the rows.")
    if renamed:
        remarks.insert(0, f"Blank or repeated names became {listed(renamed)}.")
    if layout.skipped:
        plural = "s" if len(layout.skipped) > 1 else ""
        remarks.insert(0, f"Left out line{plural} {listed(layout.skipped)}.")
    if gaps := int(table.isna().sum().sum()):
        remarks.append(f"{counted(gaps, 'value')} {'is' if gaps == 1 else 'are'} missing.")
    return as_typed(table, (cell for column in columns for cell in column.text)), remarks
