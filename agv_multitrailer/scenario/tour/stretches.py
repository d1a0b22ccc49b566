"""The train that drives each stretch of a tour, if every coupling goes as meant."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import InputError
from ..defaults.controller import tuned_controller, without_derived
from ..schema.root import Scenario
from ..schema.schedule import Table, highest, lowest
from ..schema.vehicle import Trailer
from ..turning import to_last_frame
from .halts import Halt, Itinerary, itinerary_of
from .makeup import Makeup, all_trailers, first_makeup, parked_one_by_one, with_makeup


class Stretch(NamedTuple):
    makeup: Makeup
    leg: int
    first: float  # stations of the guided point
    last: float
    is_reverse: bool


def couples(scenario: Scenario) -> bool:
    return any(stop.drop or stop.pick_up for stop in scenario.stops)


def planned_stretches(scenario: Scenario) -> list[Stretch]:
    """From each halt to the next. A loop's second lap begins with the loads of the first's end."""
    plan, makeup = itinerary_of(scenario), first_makeup(scenario)
    eyes, stretches, station = dict(_first_eyes(scenario)), list[Stretch](), plan.start
    for halt in plan.halts:
        leg = plan.legs[halt.leg]
        station = leg.first if stretches and stretches[-1].leg != halt.leg else station
        stretches.append(Stretch(makeup, halt.leg, station, halt.station, leg.is_reverse))
        makeup, station = _after(scenario, makeup, eyes, halt, plan), halt.station
    leg, onward = plan.legs[-1], station + plan.way * min(plan.line.length, 1e9)
    if plan.line.is_closed and scenario.stops and not couples(scenario):
        for halt in plan.halts:
            ahead = halt.station + plan.way * plan.line.length
            stretches.append(Stretch(makeup, 0, station, ahead, leg.is_reverse))
            makeup, station = makeup.loaded(halt.stop.load), ahead
    elif not plan.halts or plan.repeats or plan.line.length == math.inf:
        stretches.append(Stretch(makeup, 0, station, onward, leg.is_reverse))
    return stretches


def planned_trains(scenario: Scenario) -> list[tuple[Makeup, Scenario]]:
    """Each train that drives, once; the first is the scenario's own."""
    makeups = [stretch.makeup for stretch in planned_stretches(scenario)] if scenario.stops else []
    return [
        (m, with_makeup(scenario, m)) for m in dict.fromkeys([first_makeup(scenario), *makeups])
    ]


def _first_eyes(scenario: Scenario) -> Iterator[tuple[int, complex]]:
    first = len(first_makeup(scenario).trailers) + 1
    for number, parked in enumerate(parked_one_by_one(scenario), first):
        yield number, complex(parked.x, parked.y) + cmath.rect(parked.trailer.length, parked.yaw)


def _span(trailer: Trailer) -> float:
    return trailer.length + trailer.hitch_offset


def _after(
    scenario: Scenario, makeup: Makeup, eyes: dict[int, complex], halt: Halt, plan: Itinerary
) -> Makeup:
    """`eyes` follows the parked trailers' eyes, roughly: the train is taken as straight."""
    stop, fleet, trailers = halt.stop, all_trailers(scenario), [*makeup.trailers]
    if stop.drop or stop.pick_up:
        where = f"stops[{(halt.number or 0) - 1}]"
        if stop.drop > len(trailers):
            raise InputError(f"{where}.drop is {stop.drop}, but the train then has {len(trailers)}")
        if stop.pick_up > len(eyes):
            raise InputError(f"{where}.pick_up is {stop.pick_up}, but {len(eyes)} are then parked")
        (x, y, heading), leg, way = plan.pose_of(halt), plan.legs[halt.leg], plan.way
        backward = cmath.rect(way if leg.is_reverse else -way, heading)
        to_frame = 0.0 if leg.is_reverse else to_last_frame(with_makeup(scenario, makeup))
        last = fleet[trailers[-1] - 1] if trailers else scenario.tractor
        pin = complex(x, y) + (to_frame + last.hitch_offset) * backward
        for _ in range(stop.drop):
            pin -= _span(fleet[trailers[-1] - 1]) * backward
            eyes[trailers.pop()] = pin
        for _ in range(stop.pick_up):
            trailers.append(min(eyes, key=lambda number: abs(eyes[number] - pin)))
            pin = eyes.pop(trailers[-1]) + _span(fleet[trailers[-1] - 1]) * backward
    return makeup._replace(trailers=tuple(trailers)).loaded(stop.load)


def as_one_train(scenario: Scenario) -> Scenario:
    """For limits that hold anywhere: each load that a stop sets becomes a declared range."""
    if couples(scenario):
        raise InputError(
            "this is for one train, and the stops drop or pick up trailers; give each train a "
            "scenario of its own, or `check` the tour"
        )
    units = [[t.tractor, *all_trailers(replace(t, parked=()))] for _, t in planned_trains(scenario)]
    tractor, *trailers = (_ranging(versions) for versions in zip(*units, strict=True))
    ranged = replace(scenario, tractor=tractor, trailers=tuple(trailers), stops=(), parked=())
    if len(units) == 1:
        return replace(scenario, stops=(), parked=())
    ranged = replace(ranged, controller=without_derived(scenario))
    return replace(ranged, controller=tuned_controller(ranged))


def _ranging(versions: tuple[Any, ...]) -> Any:
    packages = []
    for own in zip(*(version.packages for version in versions), strict=True):
        low, high = min(lowest(p.mass) for p in own), max(highest(p.mass) for p in own)
        packages.append(
            replace(own[0], mass=Table(points=((0.0, high), (1.0, low))) if low < high else high)
        )
    return replace(versions[0], packages=tuple(packages))
