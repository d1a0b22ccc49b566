"""Reads columns of lengths from CSV files as people save them, and refuses to guess."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .csv_header import METRES_PER_UNIT, Column, Headings, unit_size, words
from .csv_numbers import Cell, is_number, read_numbers
from .csv_rows import MAX_LINE, Row, plain_text, split_rows
from .fields import COORDINATE, show
from .files import read_text

MAX_ROWS = 200_000
OPENING_ROWS = 200  # the header and the separator are looked for in these

_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)|#?n/?a|null|none", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
_EXCEL_HINT = re.compile(r'(?i)\s*("?sep=(.)"?[,;\t ]*)\n')


class Table(NamedTuple):
    header: Row | None
    units: Row | None  # a row under the header
    data: list[Row]
    columns: list[Column]
    separator: str


def read_columns(path: Path, patterns: Mapping[str, str]) -> list[tuple[float, ...]]:
    """Each row's values, in metres. For `patterns`, see `Headings`."""
    return values_of(read_table(path, patterns))[0]


def read_table(path: Path, patterns: Mapping[str, str]) -> Table:
    headings, text = Headings(patterns), plain_text(read_text(path))
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[2], text.replace(hint[1], "", 1)
    else:
        separator = max("\t;|, ", key=lambda candidate: _fit(text, candidate, headings))
    rows = split_rows(text, separator)
    opening = list(islice(rows, OPENING_ROWS))
    body = (row for row in rows if not row.is_comment)
    table = [*opening, *islice(body, MAX_ROWS + OPENING_ROWS)]
    header = _find_header(opening, headings)
    first = header or next((row for row in table if _is_data(row, headings)), None)
    if first is None:
        raise InputError(
            f"no row has {len(patterns)} numbers; write {', '.join(patterns)} on each line, "
            "separated by commas, semicolons or tabs"
        )
    titles = [row for row in table if row.line < first.line]
    data = [row for row in table[len(titles) :] if row is not header and not row.is_comment]
    units = None
    if header:
        columns = [headings.column(header, name) for name in patterns]
        units = _take_units_row(data, columns)
    else:
        columns = _unnamed_columns(titles, data, headings)
    if len(data) > MAX_ROWS or any(body):
        line = data[: MAX_ROWS + 1][-1].line if data else table[-1].line
        raise InputError(f"line {line}: it has more than {MAX_ROWS} rows; keep fewer points")
    while data and _is_footer(data[-1], columns):
        titles.append(data.pop())
    if not data:
        raise InputError(f"it has no rows under its header; add rows of {', '.join(patterns)}")
    if _TOTAL.fullmatch(data[-1].cells[0]):
        raise InputError(f"line {data[-1].line} looks like a total, not a point; delete it")
    if header:
        _refuse_shifted_cells(len(header.cells), data, columns, separator)
    _refuse_unclear_units(first.line, titles, data[0], columns)
    return Table(header, units, data, columns, separator)


def _fit(text: str, separator: str, headings: Headings) -> tuple[bool, int, bool, int]:
    """How well a separator suits. csv.Sniffer is misled by titles and by decimal commas."""
    rows: list[Row] = []
    with suppress(InputError):  # raised again later, if this separator still fits best
        rows.extend(islice(split_rows(text[:MAX_LINE], separator), OPENING_ROWS))
    full_rows = sum(_is_data(row, headings) for row in rows)
    others = (c for row in rows if not row.is_comment for c in row.cells if not is_number(c))
    cut_numbers = sum(bool(re.fullmatch(r"[-+\d.,;|\s]+", cell)) for cell in others)
    has_header = not all(map(headings.missing_from, rows))
    return has_header and full_rows > 0, full_rows, has_header, -cut_numbers


def _is_data(row: Row, headings: Headings) -> bool:
    return not row.is_comment and sum(map(is_number, row.cells)) >= len(headings.names)


def _find_header(rows: list[Row], headings: Headings) -> Row | None:
    """The last row before the data that names every column; a comment only if no other does."""
    found: list[Row] = []
    for row in rows:
        if _is_data(row, headings) and (found or all(map(is_number, filter(None, row.cells)))):
            break
        if not headings.missing_from(row):
            found.append(row)
    return max(found, key=lambda row: (not row.is_comment, row.line), default=None)


def _take_units_row(data: list[Row], columns: list[Column]) -> Row | None:
    """Move it out of `data`, and its units into `columns`."""
    units = [data[0].cell(column.position) for column in columns] if data else []
    if not any(units) or any(re.search(r"\d", u) or _NOT_FINITE.fullmatch(u) for u in units):
        return None
    row = data.pop(0)
    if not "".join(units).strip("-=:"):  # a rule under the header
        return None
    for index, ((name, position, stated), unit) in enumerate(zip(columns, units, strict=True)):
        columns[index] = Column(name, position, unit_size(unit, row.line, name) or stated)
        if stated not in (None, columns[index].metres_per_unit):
            raise InputError(
                f"line {row.line}: the unit of {name} is {show(unit)}, "
                "but the header gives another; keep the right one"
            )
    return row


def _unnamed_columns(titles: list[Row], data: list[Row], headings: Headings) -> list[Column]:
    """With no header, a row above the data may also be a broken point or a header unknown to us."""
    names, listed = headings.names, ", ".join(headings.names)
    positions = [position for position, cell in enumerate(data[0].cells) if is_number(cell)]
    for row in titles:
        above = [row.cell(position) for position in positions]
        if not row.is_comment and any(is_number(c) or _NOT_FINITE.fullmatch(c) for c in above):
            raise InputError(
                f"line {row.line} may be a title or a row that lacks a number; complete it, "
                f"or put the header {listed} above the first row"
            )
        labels = [cell for cell in above if cell and not (row.is_comment and " " in cell)]
        if len(labels) >= len(names) and (name := headings.missing_from(row)):
            similar = next((show(cell) for cell in row.cells if name in words(cell)), None)
            reason = similar and f"{similar} has an unknown unit or meaning"
            raise InputError(
                f"line {row.line}: {reason or f'no column is named {name}'}; head the columns "
                f"{listed}, with a unit as in '{name} [mm]' unless they are in metres"
            )
        named = [word for word in dict.fromkeys(words(" ".join(row.cells))) if word in names]
        if len(named) == len(names) and named != names:
            raise InputError(
                f"line {row.line} names {listed} in another order; "
                "make it a header, separated as the rows are"
            )
    for row in data:
        if (count := sum(map(is_number, row.cells))) > len(names):
            raise InputError(
                f"line {row.line} has {count} numbers and no header says which are {listed}; "
                "add a header, and use semicolons between numbers with decimal commas"
            )
    return list(map(Column, names, positions))


def _is_footer(row: Row, columns: list[Column]) -> bool:
    """A line of prose. A lone word in a column of names is a point that lacks its numbers."""
    first, *others = row.cells
    is_in_numbers = any(column.position == 0 for column in columns)
    is_prose = first[:1].isalpha() and not _NOT_FINITE.fullmatch(first)
    return is_prose and not any(others) and (is_in_numbers or not others)


def _refuse_shifted_cells(
    width: int, data: list[Row], columns: list[Column], separator: str
) -> None:
    ends_with_wanted = any(column.position == width - 1 for column in columns)
    for line, cells, _ in data:
        is_split = any(cells[width:]) and (
            ends_with_wanted or not cells[width - 1] or is_number(cells[width - 1])
        )
        if is_split or (separator == " " and len(cells) < width):
            raise InputError(
                f"line {line} has {len(cells)} cells but the header has {width}; give "
                "every column a heading and a cell, and use semicolons between the cells if "
                "they hold commas or spaces"
            )


def _refuse_unclear_units(line: int, titles: list[Row], first: Row, columns: list[Column]) -> None:
    """A column with no unit is in metres, unless something else in the file has another unit."""
    bare = next((column.name for column in columns if not column.metres_per_unit), None)
    if bare is None:
        return
    cure = f"give each column its unit in the header, as in '{bare} [m]' or '{bare} [mm]'"
    for column in columns:
        if column.metres_per_unit not in (None, 1):
            raise InputError(f"line {line}: {column.name} has a unit but {bare} has none; {cure}")
    for row in [*titles, first._replace(cells=list(filter(str.isalpha, first.cells)))]:
        for word in re.findall(r"[^\W\d_]+", " ".join(row.cells).lower()):
            if word != "in" and METRES_PER_UNIT.get(word, 1) != 1:
                raise InputError(f"line {row.line} mentions {word}, but {bare} has no unit; {cure}")


def values_of(
    table: Table, further: Sequence[Cell] = ()
) -> tuple[list[tuple[float, ...]], list[float]]:
    """Each row's lengths in metres, and the numbers in further cells, with one decimal mark."""
    _, _, data, columns, separator = table
    cells = [Cell(row.line, name, row.cell(at)) for row in data for name, at, _ in columns]
    sizes = [column.metres_per_unit or 1.0 for column in columns]
    # Where decimal commas are at home, 12.000 may well be twelve thousand.
    points_may_group = separator == ";" or (separator != "," and min(sizes) < 0.02)
    numbers = read_numbers([*cells, *further], points_may_group=points_may_group)
    lengths = [number * size for number, size in zip(numbers, sizes * len(data), strict=False)]
    for cell, length in zip(cells, lengths, strict=True):
        if abs(length) > COORDINATE.high:
            raise InputError(
                f"{cell}, which is beyond {COORDINATE.high / 1000:.0f} km; "
                "check the column's unit, or move the origin nearer"
            )
    rows = [tuple(lengths[i : i + len(sizes)]) for i in range(0, len(lengths), len(sizes))]
    return rows, numbers[len(cells) :]
