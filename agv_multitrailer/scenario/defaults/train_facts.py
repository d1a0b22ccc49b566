"""What the choice of a way through a graph must know of the train."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...errors import InputError
from ...routes.graphs.request import Load, Point, Train, Visit
from .. import turning
from ..files import places_named
from ..schema.path import GraphPath
from ..schema.root import Scenario, wanted_speed
from ..schema.schedule import highest, largest_size, lowest
from ..schema.tour import Stop
from ..schema.vehicle import Chassis
from ..tour.makeup import Makeup, all_trailers, first_makeup, parked_one_by_one, with_load


def train_facts(scenario: Scenario, path: GraphPath) -> Train:
    places, first = [_places(path, stop) for stop in scenario.stops], first_makeup(scenario)
    laps = [[*_makeups(scenario, first, places)]]
    if path.closed or path.nodes[:1] == path.nodes[-1:]:  # the next lap begins with the last loads
        laps.append([*_makeups(scenario, first._replace(loads=laps[0][-1].loads), places)])
    loads = [_load(scenario, path, makeups) for makeups in zip(*laps, strict=True)]
    return Train(
        loads[0],
        tuple(map(Visit, places, loads[1:])),
        largest_size(wanted_speed(scenario)) or math.inf,
        turning.tightest_line(scenario),
        max(unit.body.width for unit in _units(scenario, first)),
    )


def _places(path: GraphPath, stop: Stop) -> tuple[Point, ...]:
    if not isinstance(stop.at, str):
        return (stop.at,)
    with suppress(InputError):  # the route or the tour tells of it, under the right key
        return tuple(places_named(path, stop.at))
    return ()


def _makeups(
    scenario: Scenario, makeup: Makeup, places: Sequence[Sequence[Point]]
) -> Iterator[Makeup]:
    """At the start and after each stop. A stop picks up the parked trailers nearest to it."""
    numbered = enumerate(parked_one_by_one(scenario), len(makeup.trailers) + 1)
    parked = {number: (one.x, one.y) for number, one in numbered}
    yield makeup
    for stop, where in zip(scenario.stops, places, strict=True):
        trailers, here = [*makeup.trailers], where[0] if where else (0.0, 0.0)
        for _ in range(min(stop.drop, len(trailers))):
            parked[trailers.pop()] = here
        nearest = sorted(parked, key=lambda n: (math.dist(parked[n], here), n))
        for number in nearest[: stop.pick_up]:
            trailers.append(number)
            del parked[number]
        makeup = makeup._replace(trailers=tuple(trailers)).loaded(stop.load)
        yield makeup


def _units(scenario: Scenario, makeup: Makeup) -> list[Chassis]:
    fleet, loads = all_trailers(scenario), dict(makeup.loads)
    trailers = (with_load(fleet[n - 1], loads.get(f"trailer_{n}")) for n in makeup.trailers)
    return [with_load(scenario.tractor, loads.get("tractor")), *trailers]


def _load(scenario: Scenario, path: GraphPath, makeups: Sequence[Makeup]) -> Load:
    trains = [_units(scenario, makeup) for makeup in makeups]
    cargoes = [[package for unit in units for package in unit.packages] for units in trains]
    present = [package for cargo in cargoes for package in cargo if highest(package.mass) > 0]
    tops = [package.position[2] + package.size[2] / 2 for package in present]
    height = max(*(unit.body.height for units in trains for unit in units), *tops, 0.0)
    if not any(unit.packages for unit in [scenario.tractor, *all_trailers(scenario)]):
        return Load(path.load_set is not None, False, height)  # any load is within its `mass`
    is_ever_empty = any(not any(lowest(package.mass) for package in cargo) for cargo in cargoes)
    return Load(bool(present), is_ever_empty, height)
