"""Where on its line a train comes to rest: at each stop, and at the end of each leg."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError, error_prefix
from ...inputs.fields import show
from ..files import places_named
from ..guide_line import GuideLine, LegLine, Pose, build_guide_line, has_legs, passes_by
from ..schema.path import GraphPath
from ..schema.root import Scenario, wanted_speed
from ..schema.schedule import only_reverses
from ..schema.tour import Stop
from ..turning import to_last_frame

NEAR = 0.5  # m from a stop's place to the line
SAME, CLEARLY_FARTHER = 0.02, 0.1  # m


class Halt(NamedTuple):
    leg: int
    station: float  # of the guided point; on a loop it counts on
    stop: Stop
    number: int | None  # among `stops`, from 1; None for a mere end


class Itinerary(NamedTuple):
    line: GuideLine
    legs: tuple[LegLine, ...]  # a plain line is one
    start: float  # the guided point's station
    way: int  # 1 if stations rise as it drives, else -1
    halts: list[Halt]
    repeats: bool  # lap after lap

    def pose_of(self, halt: Halt) -> Pose:
        station = halt.station % self.line.length if self.line.is_closed else halt.station
        pieces = self.legs[halt.leg].pieces
        piece = next(one for one in reversed(pieces) if one.station + one.start <= station)
        return piece.pose_at(station - piece.station)

    def halt(self, index: int) -> Halt | None:
        laps, index = divmod(index, len(self.halts)) if self.repeats else (0, index)
        if index >= len(self.halts):
            return None
        halt = self.halts[index]
        return (
            halt._replace(station=halt.station + self.way * laps * self.line.length)
            if laps
            else halt
        )


def is_tour(scenario: Scenario) -> bool:
    return bool(scenario.stops) or has_legs(scenario)


def itinerary_of(scenario: Scenario) -> Itinerary:
    line, backs = build_guide_line(scenario), only_reverses(wanted_speed(scenario))
    legs = line.legs or (LegLine(line.pieces, 0.0, line.length, backs),)
    start, way = _beginning(scenario, legs[0]) if is_tour(scenario) else (0.0, 1)
    plan = Itinerary(line, legs, start, 1 if line.legs else way, [], False)
    if not is_tour(scenario):
        return plan
    halts = _in_order([_places(scenario, plan, i) for i in range(len(scenario.stops))], plan.way)
    repeats = line.is_closed and not scenario.stop_at_end
    if line.length < math.inf and not repeats:
        for index in range(len(legs)):
            if not any(halt.leg == index and _is_end(plan, halt) for halt in halts):
                halts.append(Halt(index, _end(plan, index), Stop(at=""), None))
    halts.sort(key=lambda halt: (halt.leg, plan.way * halt.station))
    return plan._replace(halts=halts, repeats=repeats)


def _beginning(scenario: Scenario, leg: LegLine) -> tuple[float, int]:
    start, behind = scenario.start, to_last_frame(scenario) * leg.is_reverse
    near = passes_by(leg.pieces, start.x, start.y, scenario.sensors.guide_width + NEAR)
    found = near or passes_by(leg.pieces, start.x, start.y, math.inf)
    along = (one for one in found if abs(math.cos(one.heading - start.yaw)) > 0.9)
    station, _, heading = next(along, found[0])
    way = 1 if (math.cos(heading - start.yaw) > 0) != leg.is_reverse else -1
    return station + way * behind, way


def _end(plan: Itinerary, leg: int) -> float:
    if plan.line.is_closed:
        return plan.start + plan.way * plan.line.length
    return plan.legs[leg].last if plan.way > 0 else plan.legs[leg].first


def _is_end(plan: Itinerary, halt: Halt) -> bool:
    return abs(halt.station - _end(plan, halt.leg)) < SAME


def _places(scenario: Scenario, plan: Itinerary, index: int) -> list[Halt]:
    """Those that a stop may mean, the likeliest first: nearest, a leg's end, earliest."""
    stop, where = scenario.stops[index], f"stops[{index}]"
    if not isinstance(stop.at, str):
        points = [stop.at]
    elif isinstance(scenario.path, GraphPath):
        with error_prefix(f"{where}.at"):
            points = places_named(scenario.path, stop.at)
    else:
        raise InputError(f"{where}.at is {show(stop.at)}; only a `graph` has names, so give [x, y]")
    if stop.leg and stop.leg > len(plan.legs):
        raise InputError(f"{where}.leg is {stop.leg}; the path has only {len(plan.legs)}")
    legs = [stop.leg - 1] if stop.leg else range(len(plan.legs))
    passes = [(n, at, away) for n in legs for p in points for at, away in _passes(plan, n, p)]
    nearest = min((away for _, _, away in passes), default=0.0)
    farther = {(n, at) for n, at, away in passes if away > nearest + CLEARLY_FARTHER}
    found = [Halt(n, at, stop, index + 1) for n, at, _ in passes]
    if stop.pick_up and any(plan.legs[halt.leg].is_reverse for halt in found):
        found = [halt for halt in found if plan.legs[halt.leg].is_reverse]
    if not found:
        raise InputError(
            f"{where}.at is {list(stop.at) if points == [stop.at] else show(stop.at)}, but the "
            f"train does not come within {NEAR:g} m of it; move the stop onto the line ahead"
        )
    return sorted(
        found, key=lambda h: (h[:2] in farther, not _is_end(plan, h), h.leg, plan.way * h.station)
    )


def _passes(
    plan: Itinerary, number: int, point: tuple[float, float]
) -> Iterator[tuple[float, float]]:
    """Each station abreast of the point, and its distance."""
    leg, length = plan.legs[number], plan.line.length
    for station, away, _ in passes_by(leg.pieces, *point, NEAR):
        ahead = plan.way * (station - plan.start)
        if plan.line.is_closed:
            ahead = (ahead + SAME) % length - SAME
            laps = (0, 1) if ahead < SAME else (0,)
            yield from ((plan.start + plan.way * (ahead + lap * length), away) for lap in laps)
        elif length == math.inf:
            yield from [(station, away)] * (ahead > -SAME)
        elif leg.first - NEAR <= station <= leg.last + NEAR and (number or ahead > -SAME):
            yield min(max(station, leg.first), leg.last), away


def _in_order(choices: list[list[Halt]], way: int) -> list[Halt]:
    """For each stop its likeliest place that leaves one for each later stop."""

    def rank(halt: Halt) -> tuple[float, float]:
        return halt.leg, round(way * halt.station, 3)

    possible, latest = [], (math.inf, math.inf)
    for index, places in reversed([*enumerate(choices)]):
        if not (places := [halt for halt in places if rank(halt) <= latest]):
            raise InputError(
                f"the train comes to stops[{index + 1}] before stops[{index}]; list them as driven"
            )
        possible.append(places)
        latest = max(map(rank, places))
    chosen: list[Halt] = []
    for places in reversed(possible):
        chosen.append(next(halt for halt in places if not chosen or rank(halt) >= rank(chosen[-1])))
    return chosen
