"""Ramps, potholes and zones of the floor that a line may go round."""

from __future__ import annotations

import cmath
from collections.abc import Iterator
from typing import NamedTuple

from ...scenario.schema.relief import Profile
from ...scenario.schema.root import Scenario

MIDDLES = {"left": 0.25, "both": 0.0, "right": -0.25}  # of a feature's width, from its axis


class Patch(NamedTuple):
    """As a row of obstacles."""

    x: float
    y: float
    half_length: float
    half_width: float
    yaw: float

    def distance_from(self, place: complex) -> float:
        seen = (place - complex(self.x, self.y)) * cmath.rect(1, -self.yaw)
        along, across = abs(seen.real) - self.half_length, abs(seen.imag) - self.half_width
        return abs(complex(max(along, 0), max(across, 0)))


def patches_near(scenario: Scenario, places: list[complex], reach: float) -> frozenset[Patch]:
    return frozenset(
        patch
        for patch in _patches(scenario)
        if any(patch.distance_from(place) <= reach for place in places)
    )


def _patches(scenario: Scenario) -> Iterator[Patch]:
    """Those that end on every side."""
    for one in scenario.floor.relief:
        if isinstance(one, Profile) or one.width is None:
            continue
        length, last_height = one.outline()[-1]
        if last_height == 0:
            aside = MIDDLES[one.side] * one.width
            middle = complex(*one.at) + complex(length / 2, aside) * cmath.rect(1, one.yaw)
            yield Patch(middle.real, middle.imag, length / 2, one.width / 2 - abs(aside), one.yaw)
    for zone in scenario.floor.zones:
        length, width = zone.size or 2 * (2 * (zone.radius or 0.0),)
        yield Patch(*zone.center, length / 2 + zone.blend, width / 2 + zone.blend, zone.yaw)
