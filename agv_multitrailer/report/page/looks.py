"""How the report tells units apart: a colour, a dash pattern and a short name for each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...vehicle.links import Link
from ..colours import Colour

Dashes = tuple[float, ...]

# Okabe and Ito's colours for colour-blind readers, without yellow, which is faint on white, and
# with indigo for black, which the plan uses for obstacles.
COLOURS = ("332288", "0072b2", "e69f00", "009e73", "cc79a7", "56b4e9", "d55e00")
# Seven colours and eight patterns: neighbours differ in both, and 56 units in one at least.
DASHES: tuple[Dashes, ...] = (
    (),
    (10, 3),
    (2, 2),
    (9, 2, 2, 2),
    (5, 3),
    (8, 2, 2, 2, 2, 2),
    (16, 3, 5, 3),
    (2, 2, 2, 6),
)
INNER_JOINT: Dashes = (2, 5)  # between a unit's drawbar and its body, to tell it from the hitch


class Look(NamedTuple):
    colour: Colour
    dashes: Dashes
    short_name: str


def unit_looks(links: Sequence[Link]) -> dict[str, Look]:
    """By unit. A drawbar has the look of its unit."""
    units = dict.fromkeys(link.unit for link in links)
    return {
        unit: Look(
            _colour(COLOURS[index % len(COLOURS)]), DASHES[index % len(DASHES)], _short_name(unit)
        )
        for index, unit in enumerate(units)
    }


def _colour(digits: str) -> Colour:
    red, green, blue = (part / 255 for part in bytes.fromhex(digits))
    return red, green, blue


def _short_name(unit: str) -> str:
    number = unit.rpartition("_")[2]
    return number if number.isdigit() else unit[:1].upper()
