"""Finds the wanted columns, and their units, in the header of a table."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError
from .fields import show

_METRIC = {("m", "milli"): 0.001, ("c", "centi"): 0.01, ("", ""): 1.0, ("k", "kilo"): 1000.0}
_METRES_PER_UNIT = {
    **{letter + "m": size for (letter, _), size in _METRIC.items()},
    **{
        prefix + word: size
        for (_, prefix), size in _METRIC.items()
        for word in ("metre", "metres", "meter", "meters")
    },
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("in", "inch", "inches"), 0.0254),
}
# Only these may stand beside a name: vel_x and orientation.x are not x.
_FILLER = (
    "(?:pos|position|pose|coord|coords|coordinate|coordinates|koordinate|location|loc|point|"
    "waypoint|wp|node|route|path|map|world|global|field|translation|transform|axis|value|wert)*"
)
_BRACKETED_UNIT = re.compile(r"([^\[(]*)[\[(]([^\[(]*)[\])]")


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool


class Column(NamedTuple):
    name: str
    position: int
    metres_per_unit: float | None  # None if no unit is stated


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def other_unit_in(text: str) -> str | None:
    """A word of the text that names a length unit other than the metre."""
    units = (word for word in re.findall(r"[^\W\d_]+", text.lower()) if word != "in")
    return next((word for word in units if _METRES_PER_UNIT.get(word, 1) != 1), None)


def unit_size(unit: str, line: int, name: str) -> float:
    size = _METRES_PER_UNIT.get(unit.lower().strip("[](). ").removeprefix("in "))
    if size is None:
        raise InputError(
            f"line {line}: the unit of {name} is {show(unit)}, which is not known; "
            f"give {name} in m, cm, mm, km, ft or in, as in '{name} [mm]'"
        )
    return size


class Names:
    """The wanted columns, and the headings that mean them."""

    def __init__(self, columns: Mapping[str, Sequence[str]]) -> None:
        self.wanted = list(columns)
        self._patterns = {}
        for name, aliases in columns.items():
            spellings = "|".join("".join(_words(alias)) for alias in (name, *aliases))
            self._patterns[name] = re.compile(
                f"{_FILLER}(?:{spellings}){_FILLER}(?:(?:in)?({'|'.join(_METRES_PER_UNIT)}))?"
            )

    def _matches(self, row: Row, name: str) -> list[tuple[int, str]]:
        """The position and the unit's text of each heading that means `name`."""
        found = []
        for position, heading in enumerate(row.cells):
            bracketed = _BRACKETED_UNIT.fullmatch(heading)
            label, unit = bracketed.groups() if bracketed else (heading, "")
            if match := self._patterns[name].fullmatch("".join(_words(label))):
                found.append((position, " ".join(filter(None, (match[1], unit)))))
        return found

    def are_in(self, row: Row) -> bool:
        return all(self._matches(row, name) for name in self.wanted)

    def are_out_of_order_in(self, text: str) -> bool:
        named = [word for word in dict.fromkeys(_words(text)) if word in self.wanted]
        return len(named) == len(self.wanted) and named != self.wanted

    def columns_of(self, header: Row) -> list[Column]:
        columns = []
        for name in self.wanted:
            (position, unit), *others = self._matches(header, name)
            if others:
                raise InputError(
                    f"line {header.line}: both {show(header.cells[position])} and "
                    f"{show(header.cells[others[0][0]])} may be {name}; rename or delete one"
                )
            size = unit_size(unit, header.line, name) if unit else None
            columns.append(Column(name, position, size))
        return columns

    def refuse_as_header(self, row: Row) -> InputError:
        name = next(name for name in self.wanted if not self._matches(row, name))
        similar = next((cell for cell in row.cells if name in _words(cell)), None)
        reason = f"{show(similar)} has an unknown unit or meaning" if similar else ""
        return InputError(
            f"line {row.line}: {reason or f'no column is named {name}'}; head the columns "
            f"{', '.join(self.wanted)}, with a unit as in '{name} [mm]' unless they are in metres"
        )
