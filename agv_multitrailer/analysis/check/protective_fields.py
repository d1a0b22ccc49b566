"""How much floor a safety scanner must watch, for each band of speed. See docs/check.md."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...scenario.schema.root import Scenario
from ..envelope import Places, on_floor
from ..safety.drives import Drive, drive
from ..safety.load_cases import LoadCase
from ..safety.stops.emergency_stops import Stopper
from ..safety.stops.floor_edges import BRAKED_SPACING
from ..safety.stops.lane import Stop
from .verdict import Judgement

BAND, MOST_BANDS = 0.5, 8  # m/s
WORST_PLACES = 3  # for the length of a stop, and as many for its swing
STANDING = 0.02  # m/s


class ProtectiveField(NamedTuple):
    speed: float  # the band's highest
    response_distance: float
    stopping_distance: float  # inf if worn brakes cannot stop it
    swing: float  # of any corner, from where it would drive
    length: float
    width: float  # on a straight
    curve_width: float  # where the train sweeps most widely
    x: float  # where the longest stop begins
    y: float


def protective_fields(judgement: Judgement, swept_width: float) -> list[ProtectiveField]:
    safety, evidence = judgement.scenario.safety, judgement.evidence
    tops = _bands(judgement)
    stops: dict[float, list[Stop]] = defaultdict(list)
    for one, tried in evidence.stops.items():
        if not tried:
            continue
        load = LoadCase(one.name, _with_worn_brakes(one.engine.scenario))
        # The controller holds a speed with its drive, so it gets to each place at the same time.
        worn = drive(load, one.course, one.engine.speed_limits)
        wanted: dict[float, list[float]] = defaultdict(list)
        stoppers = [*map(Stopper, (worn, one))]  # new brakes swing a train more
        # The worst place at a patch's edge moves with the speed, so each of them is tried.
        at_edges = {
            stop.t
            for stop in tried
            if stoppers[1].spacing_for_floor(stop.entry, stop.distance) <= BRAKED_SPACING
        }
        for low, top in zip([STANDING, *tops], tops, strict=False):
            # A reverse leg's own top speed is no reason to try it from that of the next band.
            fast = [
                stop for stop in tried if abs(stop.speed) > low * (1.05 if stop.speed < 0 else 1)
            ]
            for time in {stop.t for stop in _worst(fast)} | {s.t for s in fast if s.t in at_edges}:
                wanted[time].append(top)
        for stopper in stoppers:
            for time in stopper.at_times([*wanted]):
                # A stop from between two places ends before that from the second.
                between = BRAKED_SPACING * (time in at_edges)
                for top, side in product(wanted[time], (1, -1)):
                    stop = stopper.stop_pivot(top, side)
                    stops[top].append(replace(stop, distance=stop.distance + between))
    body = widest_unit(judgement.drives[0])
    fields, so_far = [], list[Stop]()
    for top in filter(stops.get, tops):
        so_far += stops[top]
        longest = max(so_far, key=lambda stop: stop.distance)
        distance, swing = longest.distance, max(stop.departure for stop in so_far)
        response, beside = top * safety.response_time, 2 * (swing + safety.field_allowance)
        sizes = (response + distance + safety.field_allowance, body + beside, swept_width + beside)
        fields.append(ProtectiveField(top, response, distance, swing, *sizes, longest.x, longest.y))
    return fields


def widest_unit(one: Drive) -> float:
    shapes = [shape for link in one.engine.links for shape in link.footprint()]
    return max(2 * abs(shape.y) + shape.width for shape in shapes)


def field_outline(judgement: Judgement, field: ProtectiveField) -> Places:
    """Ahead of the train as it stands at its start; behind it, if it reverses."""
    one, course = judgement.drives[0], judgement.course
    links, way = one.engine.links, course.way * course.samples.direction
    way = -1 if one.engine.itinerary.legs[0].is_reverse else way
    if way > 0:
        body, edge = 1, max(links[1].outline.front, links[1].length + links[0].outline.front)
    else:
        body = one.engine.stages[0].bodies[-1]
        edge = -links[body].outline.rear
    corners = edge + way * np.array([0, 1, 1, 0]) * field.length
    return on_floor(one.log, body, corners + way * np.array([-1j, -1j, 1j, 1j]) * field.width / 2)[
        0
    ]


def _bands(judgement: Judgement) -> list[float]:
    """The highest speed of each; the last is the fastest driven or stopped from."""
    evidence = judgement.evidence
    speeds = [abs(stop.speed) for stops in evidence.stops.values() for stop in stops]
    fastest = max([*speeds, *(abs(one.lap["speed"][:, 0]).max() for one in evidence.drives)])
    fastest = math.ceil(100 * fastest - 0.01) / 100
    band = BAND * max(math.ceil(fastest / BAND / MOST_BANDS), 1)
    return [*np.arange(band, fastest - band / 5, band).tolist(), fastest]


def _worst(stops: list[Stop]) -> set[Stop]:
    """Where the floor brakes least, and where the train swings most."""
    measures = (lambda s: s.distance / s.speed**2, lambda s: s.distance, lambda s: s.departure)
    return {stop for key in measures for stop in sorted(stops, key=key)[-WORST_PLACES:]}


def _with_worn_brakes(scenario: Scenario) -> Scenario:
    def worn(part: Any) -> Any:
        return replace(part, brake_force=(1 - scenario.safety.brake_wear) * part.brake_force)

    tractor = replace(scenario.tractor, drive_unit=worn(scenario.tractor.drive_unit))
    return replace(scenario, tractor=tractor, trailers=tuple(map(worn, scenario.trailers)))
