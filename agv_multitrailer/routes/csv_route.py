"""Reads a route's points, and their speed limits if it has any, from a CSV file."""

from __future__ import annotations

import math
import re
from pathlib import Path

from ..errors import InputError
from ..inputs.csv_columns import Table, read_table, values_of
from ..inputs.csv_header import words
from ..inputs.csv_numbers import Cell
from ..inputs.fields import show
from .route import CSV_HEADINGS, Waypoint

SLOWEST, FASTEST = 0.001, 30.0  # m/s
SPEED_UNITS = {  # without punctuation
    **dict.fromkeys(("ms", "mps", "msec", "ms1"), 1.0),
    **dict.fromkeys(("kmh", "kph", "kmph"), 1 / 3.6),
    **{"mms": 0.001, "cms": 0.01, "mmin": 1 / 60, "fts": 0.3048, "mph": 0.44704},
}

_HEADING = re.compile(r"(?:abs)?speedlimits?(?:in)?(.*)")
_NO_LIMIT = re.compile(r"|-+|\+?inf(inity)?|none", re.IGNORECASE)


def read_csv_route(path: Path) -> list[Waypoint]:
    table = read_table(path, CSV_HEADINGS)
    if (column := _limit_column(table)) is None:
        return [Waypoint(*place) for place in values_of(table)[0]]
    position, size = column
    cells = {
        index: Cell(row.line, "speed_limit", row.cell(position))
        for index, row in enumerate(table.data)
        if not _NO_LIMIT.fullmatch(row.cell(position))
    }
    for cell in cells.values():
        if not re.search(r"\d", cell.text):
            raise InputError(f"{cell}; write a number there, or leave it empty for no limit")
    places, numbers = values_of(table, list(cells.values()))
    limits = [math.inf] * len(places)
    for (index, cell), number in zip(cells.items(), numbers, strict=True):
        if number == 0 and index == len(places) - 1:  # says only that the route ends here
            limits[index] = limits[index - 1]
        elif SLOWEST <= number * size <= FASTEST:
            limits[index] = number * size
        else:
            raise InputError(
                f"{cell}, which is not between {SLOWEST:g} and {FASTEST:g} m/s; leave it empty "
                "for no limit, or give another unit in the header, as in 'speed_limit [mm/s]'"
            )
    return [Waypoint(x, y, limit) for (x, y), limit in zip(places, limits, strict=True)]


def _limit_column(table: Table) -> tuple[int, float] | None:
    """Its position, and its unit in m/s."""
    if (header := table.header) is None:
        return None
    matches = (_HEADING.fullmatch(_bare(heading)) for heading in header.cells)
    found = [(position, match[1]) for position, match in enumerate(matches) if match]
    if not found:
        return None
    if len(found) > 1:
        raise InputError(
            f"line {header.line}: two columns may be speed_limit; rename or delete one"
        )
    position, unit = found[0]
    units = {unit, _bare(table.units.cell(position)) if table.units else ""} - {""}
    sizes = {SPEED_UNITS.get(one, 0.0) for one in units} or {1.0}
    if len(sizes) > 1 or 0 in sizes:
        raise InputError(
            f"line {header.line}: the unit of {show(header.cells[position])} is not clear; give "
            "one of m/s, mm/s, cm/s, m/min, km/h, ft/s or mph, as in 'speed_limit [km/h]'"
        )
    return position, sizes.pop()


def _bare(text: str) -> str:
    return "".join(words(text.replace("%", "percent")))
