"""Rows as CSV, in which users' text stays text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

# A spreadsheet would read these as formulas, numbers or dates.
NOT_TAKEN_AS_TEXT = re.compile(r"[-=+@'\s\d]|\.\d")
# Spreadsheets also split at semicolons and tabs, for which the csv module cannot add quotes.
NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def csv_lines(
    rows: Iterable[Iterable[Any]], number: Callable[[float], str] = repr, ending: str = "\n"
) -> Iterator[str]:
    for row in rows:
        yield ",".join([number(v) if is_number(v) else _text_cell(v) for v in row]) + ending


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def text_of(value: Any) -> str:
    """As it could follow `--set KEY=`."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _text_cell(value: Any) -> str:
    text = "" if value is None else text_of(value).replace("\0", "\\0")
    text = "'" + text if NOT_TAKEN_AS_TEXT.match(text) else text
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
