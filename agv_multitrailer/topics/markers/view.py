"""The view that shows a whole train. Text is sized to be read in it."""

from __future__ import annotations

from collections.abc import Container
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...scenario.schema.root import Scenario
from ...scenario.tour.makeup import first_makeup
from ...scenario.tour.stretches import planned_trains
from ...vehicle.layout import lay_out
from ...vehicle.links import Link


class View(NamedTuple):
    unit: str  # that the camera follows
    distance: float  # m


def view_for(scenario: Scenario) -> View:
    """On a tour, of its longest train, and following a unit that stays coupled."""
    trains = planned_trains(scenario)
    longest = max((lay_out(train) for _, train in trains), key=len)
    first = first_makeup(scenario).names
    stays = [name for name in first if all(name in makeup.names for makeup, _ in trains)]
    return _view_of(longest, {"tractor", *stays})


def _view_of(links: list[Link], units: Container[str]) -> View:
    gaps = (ahead.hitch_offset + link.length for ahead, link in pairwise(links[1:]))
    behind = list(accumulate(gaps, initial=0.0))  # each frame, from the tractor's
    nose, tail = -links[1].outline.front, behind[-1] + links[-1].outline.rear
    reach, unit = min(
        (max(place - nose, tail - place), link.name)
        for place, link in zip(behind, links[1:], strict=True)
        if link.name in units
    )
    return View(unit, 2.6 * (reach + top_of(links[1])) + 2)


def top_of(link: Link) -> float:
    return max(link.outline.height, *(part.position[2] + part.size[2] / 2 for part in link.parts))
