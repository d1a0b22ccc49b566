"""Splits the text of a table into cells."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError

MAX_LINE = 1_000_000  # characters

_PLAIN_SIGNS = str.maketrans(
    "\N{MINUS SIGN}\N{EN DASH}\N{HYPHEN}\N{RIGHT SINGLE QUOTATION MARK}",
    "---'",
    "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{LEFT-TO-RIGHT MARK}\x1a",
)
_COMMENT_SIGN = re.compile(r"(#(?!N/?[AV]\b|[A-Z/0]+[!?]|#+$)|//|%|```)\s*")  # but not Excel's #N/A
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+(?: +[\[(][^\s\])]*[\])])?)')  # `x [mm]` is one cell
_LOOKS_LIKE_DATA = re.compile(r"\n.*\d[,;\t|] *[-+]?\d")


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


def plain_text(text: str) -> str:
    """With one kind of line end, of space and of minus sign."""
    if "\0" in text:
        raise InputError("it is not plain text; save it as CSV, in UTF-8")
    text = re.sub(r"\r\n?", "\n", text)
    if long := re.search(f"(?m)^.{{{MAX_LINE + 1}}}", text):
        line = text.count("\n", 0, long.start()) + 1
        raise InputError(f"line {line} has over {MAX_LINE} characters; write one point a line")
    return re.sub(r"[^\S\n\t ]", " ", unicodedata.normalize("NFC", text.translate(_PLAIN_SIGNS)))


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that hold anything."""
    lines, line = io.StringIO(text), 1
    spaced = (list(map("".join, _SPACED_CELL.findall(content))) for content in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in spaced if separator == " " else reader:
            if reader.line_num > line and any(map(_LOOKS_LIKE_DATA.search, cells)):
                raise csv.Error
            if any(cells := [cell.strip() for cell in cells]):
                if comment := _COMMENT_SIGN.match(cells[0]):
                    rest = cells[0][comment.end() :]
                    cells[:1] = [rest] if rest or separator != " " else []
                yield Row(line, cells, comment is not None)
            line = max(line, reader.line_num) + 1
    except csv.Error:
        raise InputError(
            f"line {line}: a cell runs on into the rows below, or is far too long; "
            "close or remove its quotation mark"
        ) from None
