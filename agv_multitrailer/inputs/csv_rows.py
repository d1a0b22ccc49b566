"""Splits the text of a table into cells, whatever separates them."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from ..errors import InputError
from .csv_header import Names, Row
from .csv_numbers import is_number

OPENING_ROWS = 200  # the header and the separator are looked for in these

_PLAIN_SIGNS = str.maketrans(
    "\N{MINUS SIGN}\N{EN DASH}\N{HYPHEN}\N{RIGHT SINGLE QUOTATION MARK}",
    "---'",
    "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{LEFT-TO-RIGHT MARK}\x1a",
)
_EXCEL_HINT = re.compile(r'\s*"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_COMMENT_SIGN = re.compile(r"(#(?!N/?[AV]\b|[A-Z/0]+[!?]|#+$)|//|%|```)\s*")  # but not Excel's #N/A
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+(?: +[\[(][^\s\])]*[\])])?)')
_LOOKS_LIKE_DATA = re.compile(r"\n.*\d[,;\t|] *[-+]?\d")


def split_table(text: str, names: Names) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows that hold anything."""
    if "\0" in text:
        raise InputError("it is not plain text; save it as CSV, in UTF-8")
    text = re.sub(r"\r\n?", "\n", text).translate(_PLAIN_SIGNS)
    text = re.sub(r"[^\S\n\t ]", " ", unicodedata.normalize("NFC", text))
    if hint := _EXCEL_HINT.match(text):
        return hint[1], _rows("\n" * hint[0].count("\n") + text[hint.end() :], hint[1])
    separator = max("\t;|, ", key=lambda candidate: _fit(text, candidate, names))
    return separator, _rows(text, separator)


def _fit(text: str, separator: str, names: Names) -> tuple[bool, int, bool, int]:
    rows: list[Row] = []
    try:
        for row in islice(_rows(text, separator), OPENING_ROWS):
            rows.append(row)
    except InputError:
        pass  # reported later, if this separator still fits best
    data = [row.cells for row in rows if not row.is_comment]
    full_rows = sum(sum(map(is_number, cells)) >= len(names.wanted) for cells in data)
    cut_numbers = sum(
        bool(re.fullmatch(r"[-+\d.,;|\s]+", cell)) and not is_number(cell)
        for cells in data
        for cell in cells
    )
    has_header = any(map(names.are_in, rows))
    return has_header and full_rows > 0, full_rows, has_header, -cut_numbers


def _rows(text: str, separator: str) -> Iterator[Row]:
    for line, cells in _spaced(text) if separator == " " else _delimited(text, separator):
        cells = [cell.strip() for cell in cells]
        if not any(cells):
            continue
        if comment := _COMMENT_SIGN.match(cells[0]):
            cells[0] = cells[0][comment.end() :]
            if separator == " " and not cells[0]:
                del cells[0]
        yield Row(line, cells, comment is not None)


def _spaced(text: str) -> Iterator[tuple[int, list[str]]]:
    for line, content in enumerate(io.StringIO(text), start=1):
        yield line, [quoted or bare for quoted, bare in _SPACED_CELL.findall(content)]


def _delimited(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and any(map(_LOOKS_LIKE_DATA.search, cells)):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line}: a cell runs on into the rows below, or is far too long; "
            "close or remove its quotation mark"
        ) from None
