"""Reads columns of lengths from CSV files as people save them, and refuses to guess."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from ..errors import InputError
from ..routes.route import MAX_WAYPOINTS, Waypoint
from .csv_header import Column, Names, Row, other_unit_in, unit_size
from .csv_numbers import Cell, is_number, read_numbers
from .csv_rows import OPENING_ROWS, split_table
from .fields import show
from .yaml_text import read_text

MAX_LENGTH = 1e7  # m

_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)|#?n/?a|null|none", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


def read_route_csv(path: Path) -> list[Waypoint]:
    columns = {"x": ("east", "easting"), "y": ("north", "northing")}
    return [Waypoint(x, y) for x, y in read_columns(path, columns)]


def read_columns(path: Path, columns: Mapping[str, Sequence[str]]) -> list[tuple[float, ...]]:
    """Each row's values, in metres. `columns` maps each name to others that it may go by."""
    names = Names(columns)
    separator, all_rows = split_table(read_text(path), names)
    rows = list(islice(all_rows, OPENING_ROWS))
    header = _find_header(rows, names)
    rows += islice((row for row in all_rows if not row.is_comment), MAX_WAYPOINTS + OPENING_ROWS)
    if header:
        titles = [row for row in rows[:OPENING_ROWS] if row.line < header.line]
        data = [row for row in rows if row.line > header.line and not row.is_comment]
        found = _take_units_row(data, names.columns_of(header))
    else:
        titles, data, found = _without_header(rows, names)
    if len(data) > MAX_WAYPOINTS:
        raise InputError(
            f"line {data[MAX_WAYPOINTS].line}: it has more than {MAX_WAYPOINTS} rows, "
            "which is the limit; keep fewer points"
        )
    while data and _is_footer(data[-1], found):
        titles.append(data.pop())
    if not data:
        raise InputError(f"it has no rows under its header; add rows of {', '.join(columns)}")
    _refuse_shifted_cells(header, data, found, separator)
    _refuse_doubtful_units(header, titles, data[0], found)
    return _values(data, found, separator)


def _text(row: Row, column: Column) -> str:
    return row.cells[column.position] if column.position < len(row.cells) else ""


def _number_positions(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row.cells) if is_number(cell)]


def _is_data(row: Row, names: Names) -> bool:
    return not row.is_comment and len(_number_positions(row)) >= len(names.wanted)


def _find_header(rows: Sequence[Row], names: Names) -> Row | None:
    header = None
    for row in rows:
        if _is_data(row, names) and (header or all(map(is_number, filter(None, row.cells)))):
            break
        if names.are_in(row) and not (row.is_comment and header and not header.is_comment):
            header = row
    return header


def _take_units_row(data: list[Row], columns: list[Column]) -> list[Column]:
    units = [_text(data[0], column) for column in columns] if data else []
    if not any(units) or any(re.search(r"\d", u) or _NOT_FINITE.fullmatch(u) for u in units):
        return columns
    line = data.pop(0).line
    if all(set(unit) <= set("-=:") for unit in units):  # a rule under the header
        return columns
    with_units = []
    for column, unit in zip(columns, units, strict=True):
        size = unit_size(unit, line, column.name) if unit else column.metres_per_unit
        if column.metres_per_unit not in (None, size):
            raise InputError(
                f"line {line}: the unit of {column.name} is {show(unit)}, "
                "but the header gives another; keep the right one"
            )
        with_units.append(column._replace(metres_per_unit=size))
    return with_units


def _without_header(rows: list[Row], names: Names) -> tuple[list[Row], list[Row], list[Column]]:
    """The titles, the data and the columns of a table that names none of them."""
    wanted = ", ".join(names.wanted)
    start = next((i for i, row in enumerate(rows) if _is_data(row, names)), None)
    if start is None:
        raise InputError(
            f"no row has {len(names.wanted)} numbers; write {wanted} on each line, "
            "separated by commas, semicolons or tabs"
        )
    titles, data = rows[:start], [row for row in rows[start:] if not row.is_comment]
    positions = _number_positions(data[0])
    for title in titles:
        _refuse_unless_title(title, positions, names)
    for row in data:
        count = len(_number_positions(row))
        if count > len(names.wanted):
            raise InputError(
                f"line {row.line} has {count} numbers and no header says which are {wanted}; "
                "add a header, and use semicolons between numbers with decimal commas"
            )
    pairs = zip(names.wanted, positions, strict=True)
    return titles, data, [Column(name, position, None) for name, position in pairs]


def _refuse_unless_title(row: Row, positions: Sequence[int], names: Names) -> None:
    """Above a table with no header, a row may also be a broken point or a header unknown to us."""
    wanted = ", ".join(names.wanted)
    above = [row.cells[position] for position in positions if position < len(row.cells)]
    if not row.is_comment and any(is_number(c) or _NOT_FINITE.fullmatch(c) for c in above):
        raise InputError(
            f"line {row.line} may be a title or a row that lacks a number; complete it, "
            f"or put the header {wanted} above the first row"
        )
    headings = [cell for cell in above if cell and not (row.is_comment and " " in cell)]
    if len(headings) >= len(names.wanted) and not names.are_in(row):
        raise names.refuse_as_header(row)
    if names.are_out_of_order_in(" ".join(row.cells)):
        raise InputError(
            f"line {row.line} names {wanted} in another order; "
            "make it a header, separated as the rows are"
        )


def _is_footer(row: Row, columns: Sequence[Column]) -> bool:
    """A line of prose. A lone word in a column of names is a point that lacks its numbers."""
    first, *others = row.cells
    is_in_numbers = any(column.position == 0 for column in columns)
    is_prose = first[:1].isalpha() and not _NOT_FINITE.fullmatch(first)
    return is_prose and not any(others) and (is_in_numbers or not others)


def _refuse_shifted_cells(
    header: Row | None, data: Sequence[Row], columns: Sequence[Column], separator: str
) -> None:
    if _TOTAL.fullmatch(data[-1].cells[0]):
        raise InputError(f"line {data[-1].line} looks like a total, not a point; delete it")
    if header is None:
        return
    width = len(header.cells)
    ends_with_wanted = any(column.position == width - 1 for column in columns)
    for row in data:
        is_split = any(row.cells[width:]) and (
            ends_with_wanted or not row.cells[width - 1] or is_number(row.cells[width - 1])
        )
        if is_split or (separator == " " and len(row.cells) < width):
            raise InputError(
                f"line {row.line} has {len(row.cells)} cells but the header has {width}; give "
                "every column a heading and a cell, and use semicolons between the cells if "
                "they hold commas or spaces"
            )


def _refuse_doubtful_units(
    header: Row | None, titles: Sequence[Row], first: Row, columns: Sequence[Column]
) -> None:
    bare = next((column.name for column in columns if column.metres_per_unit is None), None)
    if bare is None:
        return
    cure = f"give each column its unit in the header, as in '{bare} [m]' or '{bare} [mm]'"
    for column in columns:
        if header and column.metres_per_unit not in (None, 1):
            raise InputError(
                f"line {header.line}: {column.name} has a unit but {bare} has none; {cure}"
            )
    remarks = [(row.line, cell) for row in titles for cell in row.cells]
    remarks += [(first.line, cell) for cell in first.cells if cell.isalpha()]
    for line, remark in remarks:
        if unit := other_unit_in(remark):
            raise InputError(f"line {line} mentions {unit}, but {bare} has no unit; {cure}")


def _values(
    data: Sequence[Row], columns: Sequence[Column], separator: str
) -> list[tuple[float, ...]]:
    cells = [Cell(row.line, column.name, _text(row, column)) for row in data for column in columns]
    sizes = [column.metres_per_unit or 1.0 for column in columns]
    # Where decimal commas are at home, 12.000 may well be twelve thousand.
    points_may_group = separator == ";" or (separator != "," and min(sizes) < 0.02)
    numbers = read_numbers(cells, points_may_group=points_may_group)
    lengths = [number * size for number, size in zip(numbers, sizes * len(data), strict=True)]
    for cell, length in zip(cells, lengths, strict=True):
        if abs(length) > MAX_LENGTH:
            raise InputError(
                f"{cell}, which is beyond {MAX_LENGTH / 1000:.0f} km; "
                "check the column's unit, or move the origin nearer"
            )
    return [tuple(lengths[i : i + len(sizes)]) for i in range(0, len(lengths), len(sizes))]
