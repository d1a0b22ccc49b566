"""Finds the wanted columns, and their units, in the header of a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..errors import InputError
from .csv_rows import Row
from .fields import show

METRES_PER_UNIT = {
    **{"mm": 0.001, "cm": 0.01, "m": 1.0, "km": 1000.0},
    **{
        prefix + word: size
        for prefix, size in {"milli": 0.001, "centi": 0.01, "": 1.0, "kilo": 1000.0}.items()
        for word in ("metre", "metres", "meter", "meters")
    },
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("in", "inch", "inches"), 0.0254),
}
# Only these may stand beside a name: vel_x and orientation.x are not x.
_FILLER = (
    "(?:pos|position|pose|coord|coords|coordinate|coordinates|koordinate|location|loc|point|"
    "waypoint|wp|node|route|path|map|world|global|field|translation|transform|axis|value|wert){0,20}"
)
_BRACKETED_UNIT = re.compile(r"([^\[(]*)[\[(]([^\[(]*)[\])]")


class Column(NamedTuple):
    name: str
    position: int
    metres_per_unit: float | None = None  # if a unit is stated


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def unit_size(unit: str, line: int, name: str) -> float | None:
    size = METRES_PER_UNIT.get(unit.lower().strip("[](). ").removeprefix("in "))
    if unit and not size:
        raise InputError(
            f"line {line}: the unit of {name} is {show(unit)}, which is not known; "
            f"give {name} in m, cm, mm, km, ft or in, as in '{name} [mm]'"
        )
    return size


class Headings:
    """`patterns` gives each wanted column's headings, in lower case and with no punctuation."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self.names, self._patterns = list(patterns), patterns

    def _matches(self, row: Row, name: str) -> Iterator[tuple[int, str]]:
        """The position and the unit's text of each heading that means `name`."""
        units = "|".join(METRES_PER_UNIT)
        pattern = re.compile(f"{_FILLER}(?:{self._patterns[name]}){_FILLER}(?:(?:in)?({units}))?")
        for position, heading in enumerate(row.cells):
            bracketed = _BRACKETED_UNIT.fullmatch(heading)
            label, unit = bracketed.groups() if bracketed else (heading, "")
            if match := pattern.fullmatch("".join(words(label))):
                yield position, " ".join(filter(None, (match[pattern.groups], unit)))

    def missing_from(self, row: Row) -> str | None:
        return next((name for name in self.names if not any(self._matches(row, name))), None)

    def column(self, header: Row, name: str) -> Column:
        (position, unit), *others = self._matches(header, name)
        if others:
            raise InputError(
                f"line {header.line}: both {show(header.cells[position])} and "
                f"{show(header.cells[others[0][0]])} may be {name}; rename or delete one"
            )
        return Column(name, position, unit_size(unit, header.line, name))
